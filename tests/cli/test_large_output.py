"""Pictures that are written in bands, and what is left when the writing fails."""

import io
import os
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

TALL = 'width="16" height="9000"'
STRIPE = '<rect x="4" width="8" height="9000" fill="red" filter="blur(1px)"/>'


@pytest.mark.parametrize("flags", ["-o out.png", "-o -", "-o out.png --max-memory 16"])
def test_a_picture_longer_than_a_texture_has_no_seams(druse, svg, flags):
    result = druse("render", svg(STRIPE, TALL), *flags.split(), text=False)
    pixels = np.asarray(Image.open(io.BytesIO(result.stdout or Path("out.png").read_bytes())))
    assert pixels.shape == (9000, 16, 4)
    assert tuple(pixels[100, 8]) == (255, 0, 0, 255)
    assert 0 < pixels[100, 3, 3] < 128
    assert (pixels[8:-8] == pixels[100]).all()
    assert result.stderr == b""


def test_only_a_picture_that_is_blank_in_every_band_gets_the_warning(druse, svg):
    assert "blank" in druse("render", svg("", TALL), "-o", "out.png").stderr
    assert druse("render", svg('<rect width="1" height="1"/>', TALL), "-o", "out.png").stderr == ""


@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_in_the_middle_leaves_the_old_file_whole(druse, svg, killed):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, 4_000_000))

    noise = '<filter id="f"><feTurbulence baseFrequency=".4"/></filter>'
    file = svg(noise + '<rect width="300" height="9000" filter="url(#f)"/>', 'width="300" height="9000"')
    Path("out.png").write_text("old")
    status = -signal.SIGXFSZ if killed else 1
    result = druse("render", file, "-o", "out.png", preexec_fn=limit_files, status=status)
    assert Path("out.png").read_text() == "old"
    if not killed:
        assert "out.png: error: cannot write the file" in result.stderr
        assert sorted(os.listdir()) == ["in.svg", "out.png"]
