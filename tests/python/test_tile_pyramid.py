import json
import random

import druse
import numpy as np
import pytest
from distributed import LocalCluster
from drawings import ROOT, markup, run_python

EXAMPLE = ROOT / "examples/tile_pyramid/tile_pyramid.py"
ROADS = 200
MAX_ZOOM = 3
# The page is five times as wide as it is high.
TILES = [(0, 1, 1), (1, 2, 1), (2, 4, 1), (3, 8, 2)]


@pytest.fixture
def street_map(tmp_path):
    numbers = random.Random(1)
    body = '<rect width="1000" height="200" fill="ivory"/>'
    for index in range(ROADS):
        steps = " ".join(f"{numbers.uniform(-9, 9):.2f}" for _ in range(120))
        start = f"{numbers.uniform(0, 1000):.2f} {numbers.uniform(0, 200):.2f}"
        body += f'<path d="M{start} l{steps}" fill="none" stroke="hsl({index} 80% 40%)"/>'
    (tmp_path / "map.svg").write_text(markup(body, 'width="1000" height="200"'))
    return tmp_path / "map.svg"


def premultiplied(pixels):
    alpha = pixels[..., 3:]
    return np.dstack([np.rint(pixels[..., :3] / 255 * alpha), alpha])


def check_pyramid(street_map, *flags):
    out = street_map.with_name("tiles")
    workers = json.loads(run_python(EXAMPLE, street_map, out, "--max-zoom", MAX_ZOOM, *flags).stdout)

    renderer = druse.Renderer()
    document = druse.load(street_map)
    document.render(width=256, renderer=renderer)
    once = renderer.counters
    assert once["path_encodes"] == ROADS + 1
    assert len(workers) == 2
    tiles = sum(columns * rows for _, columns, rows in TILES)
    assert sum(work["tiles"] for work in workers.values()) == tiles
    assert sum(file.is_file() for file in out.rglob("*")) == tiles
    # Five tasks on two workers: a map that was parsed or uploaded again would double these.
    for work in workers.values():
        if work["tiles"]:
            assert work["path_encodes"] == once["path_encodes"]
            assert work["buffer_write_bytes"] <= 1.1 * once["buffer_write_bytes"]

    for zoom, columns, rows in TILES:
        whole = document.render(area=(0, 0, 1000, 1000 * rows / columns), width=256 * columns).pixels
        lines = [[druse.Image.load(out / f"{zoom}/{x}/{y}.png") for x in range(columns)] for y in range(rows)]
        joined = np.vstack([np.hstack(line) for line in lines])
        assert np.abs(premultiplied(joined) - premultiplied(whole)).max() <= 1


def test_a_local_cluster_cuts_the_whole_picture_with_one_upload_for_each_worker(street_map):
    check_pyramid(street_map, "--workers", 2)


def test_a_given_scheduler_does_too_and_is_left_as_it_was_even_by_a_bad_map(street_map):
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2, processes=False, protocol="tcp://", host="127.0.0.1", scheduler_kwargs=no_dashboard
    ) as cluster:
        plugins = set(cluster.scheduler.worker_plugins)
        check_pyramid(street_map, "--scheduler", cluster.scheduler_address)

        street_map.write_text(markup("<g>"))
        out = street_map.with_name("none")
        result = run_python(EXAMPLE, street_map, out, "--scheduler", cluster.scheduler_address, status=1)
        assert result.stderr.splitlines()[-1].startswith("map.svg:3:")
        assert not out.exists()
        assert set(cluster.scheduler.worker_plugins) == plugins
