import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

# It moves 10 px a second, for 2 seconds.
MOVER = '<rect width="4" height="20" fill="red"><animate attributeName="x" to="20" dur="2s"/></rect>'


def left_of(pixels):
    row = np.asarray(pixels).astype(int)[10]
    return int(np.argmax((row[:, 0] > 200) & (row[:, 1] < 100)))


def test_render_draws_the_time_asked_for_or_warns(druse, svg):
    assert druse("render", svg(MOVER), "--time", 1.5, "-o", "out.png").stderr == ""
    assert left_of(Image.open("out.png")) == 15
    assert "animation is not played" in druse("render", "in.svg", "-o", "out.png").stderr
    assert left_of(Image.open("out.png")) == 0


def test_frames_run_from_the_start_time_to_the_end_of_the_animation(druse, svg):
    result = druse("animate", svg(MOVER), "--out-dir", "frames", "--fps", 2, "--time", 0.5, "--json")
    assert json.loads(result.stdout)["frames"] == 3
    frames = {file.name: left_of(Image.open(file)) for file in Path("frames").iterdir()}
    assert frames == {"in-0000.png": 5, "in-0001.png": 10, "in-0002.png": 15}


def test_a_video_gets_opaque_frames_of_an_even_size_and_replaces_no_file_unless_whole(druse, svg):
    ffmpeg = Path("ffmpeg").resolve()
    ffmpeg.write_text(f"#!{sys.executable}\n" + Path(__file__).with_name("fake_ffmpeg.py").read_text())
    ffmpeg.chmod(0o755)
    command = [
        "animate",
        svg(MOVER, 'width="39" height="20"'),
        "-o",
        "out.mp4",
        "--ffmpeg",
        ffmpeg,
        "--fps",
        4,
    ]
    druse(*command, "--duration", 0.5, "--time", 0.3)
    written = Path("out.mp4").read_bytes()
    frames = np.frombuffer(written, np.uint8).reshape(2, 20, 40, 4)
    assert left_of(frames[0]) == 3
    assert frames[1, 0, 39].tolist() == [255, 255, 255, 255]

    assert "no such encoder" in druse(*command, "--encoder-options=-refuse", status=1).stderr
    assert Path("out.mp4").read_bytes() == written


def test_a_video_keeps_a_link_its_permissions_and_a_pipe(druse, svg):
    ffmpeg = Path("ffmpeg").resolve()
    ffmpeg.write_text('#!/bin/sh\nfor last; do :; done\nexec /bin/cat >"${last#file:}"\n')
    ffmpeg.chmod(0o755)
    Path("real.mp4").touch(0o600)
    os.mkfifo("pipe")
    for name, target in ("link.mp4", "real.mp4"), ("piped.mp4", "pipe"):
        Path(name).symlink_to(target)
    command = ["animate", svg(MOVER), "--ffmpeg", ffmpeg, "--duration", 1, "--fps", 1, "-o"]
    druse(*command, "link.mp4")
    assert Path("link.mp4").is_symlink()
    assert Path("real.mp4").stat().st_mode & 0o777 == 0o600
    with ThreadPoolExecutor() as pool:
        piped = pool.submit(Path("pipe").read_bytes)
        druse(*command, "piped.mp4")
    assert piped.result() == Path("real.mp4").read_bytes() != b""


def test_an_interrupted_video_leaves_no_file(druse, svg):
    ffmpeg = Path("ffmpeg").resolve()
    ffmpeg.write_text('#!/bin/sh\nfor last; do :; done\nkill -INT $PPID\nexec /bin/cat >"${last#file:}"\n')
    ffmpeg.chmod(0o755)
    # That is more than the pipe holds, so the signal comes before the last frame.
    result = druse("animate", svg(MOVER), "-o", "out.mp4", "--ffmpeg", ffmpeg, "--duration", 100, status=1)
    assert "interrupted" in result.stderr
    assert sorted(file.name for file in Path().iterdir()) == ["ffmpeg", "in.svg"]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize("output", ["out.mp4", "out.gif"])
def test_ffmpeg_reads_back_the_frames(druse, svg, output):
    ffmpeg = shutil.which("ffmpeg")
    druse("animate", svg(MOVER), "-o", output, "--fps", 5, "--ffmpeg", ffmpeg)
    decode = [ffmpeg, "-i", output, "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    frames = np.frombuffer(subprocess.run(decode, capture_output=True, check=True).stdout, np.uint8)
    assert [left_of(frame) for frame in frames.reshape(-1, 20, 40, 4)] == list(range(0, 20, 2))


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
