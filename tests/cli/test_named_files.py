"""A picture replaces no file that a document names, whether or not that is drawn."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from PIL import Image

type Druse = Callable[..., subprocess.CompletedProcess[str]]

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
HTML = 'xmlns="http://www.w3.org/1999/xhtml"'


def write(name: str, content: str) -> None:
    Path(name).write_text(f'<svg {NAMESPACES} width="8" height="8">{content}</svg>')


@pytest.fixture
def photo() -> bytes:
    Image.new("RGB", (2, 2), "red").save("in.png")
    return Path("in.png").read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        f'<foreignObject><img {HTML} style="display:none" src="in.png"/></foreignObject>',
        f'<switch><g/><foreignObject><img {HTML} srcset="a.png 1x, in.png 2x"/></foreignObject></switch>',
        '<rect display="none" style="mask-image: URL( in.png )"/>',
        "<style>@media print { svg { background: url(#a), url('in.png') } }</style>",
        '<style>p { background: image-set(url(a.png) 1x, "in.png" 2x) }</style>',
        '<image><set attributeName="href" to="in.png" begin="1s" dur="1s"/></image>',
        '<image><animate attributeName="xlink:href" values="a.png; in.png" begin="click" dur="1s"/></image>',
        '<image href="a.png" xlink:href="in.png"/>',
    ],
)
def test_a_file_that_is_named_and_not_drawn_is_kept(druse: Druse, photo: bytes, content: str) -> None:
    write("in.svg", content)
    assert "would replace the input" in druse("render", "in.svg", "--out-dir", ".", status=1).stderr
    assert Path("in.png").read_bytes() == photo


@pytest.mark.parametrize(
    "content",
    [
        '<image width="8" height="8" href="sub/lib.svg"/>',
        '<use href="sub/lib.svg#a"/>',
        '<style>@import "sub/lib.css";</style>',
    ],
)
def test_a_file_that_a_linked_file_names_is_kept(druse: Druse, photo: bytes, content: str) -> None:
    Path("sub").mkdir()
    write("sub/lib.svg", '<g id="a"><image display="none" href="../in.png"/></g>')
    Path("sub/lib.css").write_text("p { background: url(../in.png) }")
    write("in.svg", content)
    assert "would replace the input" in druse("render", "in.svg", "--out-dir", ".", status=1).stderr
    assert Path("in.png").read_bytes() == photo


def test_a_mention_or_a_hyperlink_is_no_input(druse: Druse, photo: bytes) -> None:
    write("in.svg", '<title>in.png</title><a href="in.png" id="in.png" export-filename="in.png"/>')
    druse("render", "in.svg", "--out-dir", ".")
    assert Path("in.png").read_bytes() != photo
