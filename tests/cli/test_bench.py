import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WORKLOADS = ["idle", "redraw", "pan", "zoom", "drag", "animate"]
COUNTERS = {
    *("submits", "buffer_creates", "texture_creates", "bind_group_creates", "path_encodes", "buffer_writes"),
    *("buffer_write_bytes", "texture_write_bytes", "draw_calls", "dispatches", "pipeline_switches"),
    *("heap_allocations", "incomplete_frames"),
}
SQUARE = '<rect x="19" y="9" width="2" height="2"/>'
QUICK = ["--size", 80, "--warmup", 2, "--frames", 2, "--repeats", 2]


def pixels(path):
    return np.asarray(Image.open(path))


def ink(path):
    """Return the centre and the area of what is drawn."""
    alpha = pixels(path)[..., 3] / 255
    y, x = np.indices(alpha.shape) + 0.5
    return np.average(x, weights=alpha), np.average(y, weights=alpha), alpha.sum()


def test_report_has_every_workload_and_counter(druse, svg, backend):
    report = json.loads(druse("bench", svg(SQUARE), *QUICK, "--json", "--backend", backend).stdout)
    [scene] = report["scenes"]
    assert (report["format"], scene["file"], list(scene["workloads"])) == (1, "in.svg", WORKLOADS)
    assert report["startup_ms"] > 0
    assert min(scene[key] for key in ("parse_ms", "first_frame_ms", "snapshot_ms", "resident_bytes")) > 0
    for name, workload in scene["workloads"].items():
        assert 0 < workload["ms"] <= workload["p90_ms"]
        draws = name != "idle"
        assert ("shade" in workload["stages"]) == (workload["counters"]["damaged_pixels"] > 0) == draws
        assert workload["gpu_ms"] is None if backend == "cpu" else (workload["gpu_ms"] > 0) == draws
        assert workload["counters"].keys() >= COUNTERS
        assert workload["counters"]["submits"] == (draws and backend != "cpu")


def test_dumps_show_each_motion_and_match_a_new_renderer(druse, svg, backend):
    options = ["--size", 80, "--warmup", 0, "--frames", 4, "--repeats", 1, "--backend", backend]
    druse("bench", svg(SQUARE), *options, "--dump", "out")
    for name in WORKLOADS:
        assert np.array_equal(pixels(f"out/in.{name}.png"), pixels(f"out/in.{name}.fresh.png"))
    assert ink("out/in.redraw.png") == (40, 20, 16)
    assert ink("out/in.pan.png") == pytest.approx((40 + 4 * 0.37, 20 + 4 * 0.23, 16), abs=0.05)
    assert ink("out/in.zoom.png") == (40, 20, 16 * 64)
    assert ink("out/in.drag.png") == (40 + 4 * 3, 20, 16)


def test_table_has_only_the_chosen_workloads_and_survives_a_bad_file(druse, svg):
    result = druse(
        "bench", "absent.svg", "--workload", "pan", "--workload", "idle", svg(SQUARE), *QUICK, status=1
    )
    assert "absent.svg" in result.stderr
    assert [line.split()[0] for line in result.stdout.splitlines()[-3:]] == ["workload", "idle", "pan"]
    idle, pan = (line.split() for line in result.stdout.splitlines()[-2:])
    assert (idle[3], float(pan[3])) == ("-", pytest.approx(1000 / float(pan[1]), rel=0.5))


def test_memory_counts_scratch_and_the_target_and_does_not_carry_over_between_files(druse, svg, backend):
    hatch = '<path fill="none" stroke="red" stroke-width="0.01" d="M0 0' + "L40 20L0 0.5" * 20_000 + '"/>'
    # Edges take no more working memory on the CPU, but filters do.
    hatch += '<rect width="40" height="20" filter="blur(1px)"/>' if backend == "cpu" else ""
    files = [svg(SQUARE), svg(hatch, name="dense.svg"), "in.svg"]
    options = ["--size", 320, "--workload", "idle", "--warmup", 0, "--frames", 1, "--repeats", 1, "--json"]
    first, dense, again = json.loads(druse("bench", *files, *options, "--backend", backend).stdout)["scenes"]
    assert dense["scratch_bytes"] > first["scratch_bytes"] == again["scratch_bytes"] > 0
    assert first["peak_gpu_bytes"] == first["resident_bytes"] + first["scratch_bytes"] + 320 * 160 * 4
    assert first["load_ms"] == pytest.approx(first["parse_ms"] + first["first_frame_ms"])


def test_dive_aims_at_the_nearest_vertex_and_replaces_the_workloads(druse, svg, backend):
    shapes = '<path d="M1 1H30V19z"/><g transform="translate(10)"><path d="M0 0L13 8V0z"/></g>'
    result = druse("bench", svg(shapes), "--size", 80, "--dive", 4, "--json", "--backend", backend)
    [scene] = json.loads(result.stdout)["scenes"]
    dive = scene["dive"]
    assert (dive["frames"], dive["aim_x"], dive["aim_y"], dive["incomplete_frames"]) == (4, 46, 16, 0)
    assert 0 < dive["median_ms"] <= dive["p99_ms"] <= dive["worst_ms"]
    assert round(dive["worst_zoom"]) in (10, 100, 1000, 10_000)
    assert scene["workloads"] == {}
    druse("bench", "in.svg", "--dive", 4, "--workload", "pan", status=2)


def test_contract_searches_folders_and_gives_no_credit_for_blank_or_refused_files(druse, svg, backend):
    svg(SQUARE, name="set/deep/square.svg")
    svg("", name="set/blank.svg")
    svg("<g>", name="set/malformed.svg")
    Path("set/notes.txt").write_text("not a drawing")
    result = druse("contract", "set", "--backend", backend)
    assert result.stdout.endswith("contract: 1 passed, 0 failed, 2 skipped\n")
    assert json.loads(druse("contract", "set", "--strict", "--json", status=1).stdout)["failed"] == 2
    assert "no file drew" in druse("contract", "set/blank.svg", status=1).stderr
