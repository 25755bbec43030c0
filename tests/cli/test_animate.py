import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

# It moves 10 px a second, for 2 seconds.
MOVER = '<rect width="4" height="20" fill="red"><animate attributeName="x" to="20" dur="2s"/></rect>'


def left_of(pixels):
    row = np.asarray(pixels).astype(int)[10]
    return int(np.argmax((row[:, 0] > 200) & (row[:, 1] < 100)))


def test_render_draws_the_time_asked_for_or_else_the_end(druse, svg):
    assert druse("render", svg(MOVER), "--time", 1.5, "-o", "out.png").stderr == ""
    assert left_of(Image.open("out.png")) == 15
    assert druse("render", "in.svg", "-o", "out.png").stderr == ""
    assert left_of(Image.open("out.png")) == 0


def test_frames_run_from_the_start_time_to_the_end_of_the_animation(druse, svg, backend):
    options = ["--fps", 2, "--time", 0.5, "--backend", backend, "--json"]
    result = druse("animate", svg(MOVER), "--out-dir", "frames", *options)
    assert json.loads(result.stdout)["frames"] == 3
    frames = {file.name: left_of(Image.open(file)) for file in Path("frames").iterdir()}
    assert frames == {"in-0000.png": 5, "in-0001.png": 10, "in-0002.png": 15}


@pytest.mark.parametrize(
    ("link", "mode", "cause"), [("in-0001.png", 0o644, "replace"), ("", 0o444, "read-only")]
)
def test_no_frame_is_written_if_one_may_not_be(druse, svg, link: str, mode: int, cause: str) -> None:
    Image.new("RGB", (2, 2)).save("in-0001.png")
    Path("in-0001.png").chmod(mode)
    source = svg(f'{MOVER}<image href="{link}"/>')
    assert cause in druse("animate", source, "--out-dir", ".", "--fps", 1, status=1).stderr
    assert [(file.name, Image.open(file).size) for file in Path().glob("*.png")] == [("in-0001.png", (2, 2))]


@pytest.mark.parametrize(
    ("body", "arguments", "status", "cause"),
    [
        (MOVER, "", 2, "say where the frames go"),
        (MOVER, "-o out.png", 2, "use --out-dir"),
        (MOVER, "--out-dir frames --duration 1e8", 1, "past the limit"),
        (MOVER, "-o out.mp4 --ffmpeg ./absent", 1, "ffmpeg"),
        ("<g/>", "--out-dir frames", 1, "lasts 0 s"),
    ],
)
def test_what_cannot_be_exported_names_its_cause_and_writes_nothing(
    druse, svg, body, arguments, status, cause
):
    assert cause in druse("animate", svg(body), *arguments.split(), status=status).stderr
    assert [file.name for file in Path().iterdir()] == ["in.svg"]
