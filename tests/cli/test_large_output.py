"""Pictures that are written in bands, and what is left when the writing fails."""

import io
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

TALL = 'width="16" height="9000"'
STRIPE = '<rect x="4" width="8" height="9000" fill="red" filter="blur(1px)"/>'


@pytest.mark.parametrize("flags", ["-o out.png", "-o -", "-o out.png --max-memory 16"])
def test_a_picture_longer_than_a_texture_has_no_seams(druse, svg, backend, flags):
    result = druse("render", svg(STRIPE, TALL), *flags.split(), "--backend", backend, text=False)
    pixels = np.asarray(Image.open(io.BytesIO(result.stdout or Path("out.png").read_bytes())))
    assert pixels.shape == (9000, 16, 4)
    assert tuple(pixels[100, 8]) == (255, 0, 0, 255)
    assert 0 < pixels[100, 3, 3] < 128
    assert (pixels[8:-8] == pixels[100]).all()
    assert result.stderr == b""


def test_only_a_picture_that_is_blank_in_every_band_gets_the_warning(druse, svg):
    assert "blank" in druse("render", svg("", TALL), "-o", "out.png").stderr
    assert druse("render", svg('<rect width="1" height="1"/>', TALL), "-o", "out.png").stderr == ""


def test_a_full_disk_is_an_error(druse, svg):
    assert "No space left" in druse("render", svg(STRIPE, TALL), "-o", "/dev/full", status=1).stderr


@pytest.mark.parametrize("flags", ["-c", "-c --max-memory 64", "-o out.png --max-memory 64"])
def test_a_picture_that_fails_after_its_first_bands_leaves_nothing(druse, svg, flags):
    edges = "".join(f"M{x} 7000L{2000 - x} 8000h1z" for x in range(2000))
    file = svg(f'<circle r="900"/><path d="{edges}"/>', 'width="2000" height="8000"')
    command = [file, *flags.split(), "--max-drawing-work", 1_000_000]
    result = druse(*command, status=1, text=False)
    assert (b"max-drawing-work" in result.stderr, result.stdout) == (True, b"")
    assert [path.name for path in Path().iterdir()] == ["in.svg"]
    druse(*command, "--view-box", "0 0 2000 6000", text=False)


def test_a_picture_too_large_to_hold_under_a_memory_limit_is_whole(druse, svg):
    noise = np.random.default_rng(1).integers(0, 256, (1000, 1000, 3), np.uint8)
    Image.fromarray(noise).save("noise.png")
    file = svg('<image href="noise.png"/>', 'width="1000" height="1000"')
    encoded = druse(file, "-c", "--max-memory", 32, text=False).stdout
    assert len(encoded) > 2**21
    assert (np.asarray(Image.open(io.BytesIO(encoded)))[..., :3] == noise).all()


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_a_signal_in_the_middle_leaves_the_old_file_whole(program, svg, tmp_path, sent):
    (tmp_path / "out.png").write_text("old")
    file = svg(STRIPE, 'width="2000" height="1000000"')
    with subprocess.Popen([program, "render", file, "-o", "out.png"], cwd=tmp_path) as process:
        while process.poll() is None and not list(tmp_path.glob(".druse-*.tmp")):
            time.sleep(0.02)
        process.send_signal(sent)
    killed = sent == signal.SIGKILL
    assert process.returncode == (-sent if killed else 1)
    assert len(list(tmp_path.glob(".druse-*"))) == killed
    assert (tmp_path / "out.png").read_text() == "old"


def test_an_interrupted_batch_leaves_only_whole_pictures(program, svg, tmp_path):
    files = [svg(STRIPE, 'width="2000" height="2000"', f"{index}.svg") for index in range(2000)]
    command = [program, "render", *files, "--out-dir", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob("out/*.png")):
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == "druse: error: interrupted\n"
    assert process.returncode == 1
    left = list((tmp_path / "out").iterdir())
    assert 0 < len(left) < len(files)
    assert {(file.suffix, Image.open(file).getpixel((8, 1990))[0]) for file in left} == {(".png", 255)}
