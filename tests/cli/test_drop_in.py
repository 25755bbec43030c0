"""The usage of resvg and rsvg-convert. Sizes are those that resvg 0.47 and rsvg-convert 2.62 give."""

import io
import json
import os
import pty
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
PAGE = 'width="100" height="50"'
LEFT_HALF = '<rect id="left" width="50" height="50" fill="red"/>'


@pytest.fixture
def picture(druse):
    def draw(*arguments):
        return Image.open(io.BytesIO(druse(*arguments, text=False).stdout))

    return draw


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("in.svg out.png", "out.png"),
        ("- out.png", "out.png"),
        ("-z 1 in.svg --quiet out.png", "out.png"),
        ("in.svg -o out.png", "out.png"),
        ("-u -oout.png", "out.png"),
        ("in.svg --out-dir=.", "in.png"),
        ("in.svg -c", ""),
        ("- -c", ""),
        ("in.svg -", ""),
        ("in.svg", ""),
        ("-f PNG", ""),
        ("render in.svg -c", ""),
    ],
)
def test_each_way_to_name_the_input_and_the_picture(druse, svg, arguments, output):
    with Path(svg(LEFT_HALF, PAGE)).open() as source:
        result = druse(*arguments.split(), stdin=source, text=False)
    assert {path.name for path in Path().iterdir()} == {"in.svg", output or "in.svg"}
    assert (bool(result.stdout), result.stderr) == (not output, b"")
    image = Image.open(output or io.BytesIO(result.stdout))
    assert (image.format, image.size, image.getbbox()) == ("PNG", (100, 50), (0, 0, 50, 50))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rendr in.svg", '"rendr" is neither'),
        ("--quiet render in.svg", '"render" is neither'),
        ("in.svg other.svg", "cannot be written as .svg"),
        ("in.svg other", "is no picture"),
        ("in.svg --query-bbox --query-all", "excludes"),
        ("in.svg other.svg out.png", "--out-dir"),
        ("in.svg out.png -c", "take one file"),
        ("in.svg -c -o out.png", "excludes"),
        ("in.svg --json", "say where"),
        ("render in.svg other", "say where"),
        ("in.svg -f pdf", "pdf"),
        ("in.svg -w 50%", "in, cm, mm"),
        ("in.svg -w 0mm", "not from 1"),
        ("in.svg -w nanpx", "not from 1"),
        ("in.svg -w 1e9in", "not from 1"),
        ("in.svg --left inf", "--left"),
        ("in.svg -w 9 --stretch", "needs both"),
        ("in.svg -w 9 -h 9 --stretch -a", "excludes"),
        ("in.svg -x 2 -z 2", "excludes"),
        ("in.svg -y 2 -w 9", "excludes"),
        ("in.svg -d 300 -p 200", "cannot differ"),
        ("in.svg --shape-rendering blurry", "crispEdges"),
    ],
)
def test_wrong_usage_names_its_cause_and_changes_no_file(druse, svg, arguments, cause):
    names = [svg(LEFT_HALF, name=name) for name in ("in.svg", "other", "other.svg")]
    result = druse(*shlex.split(arguments), status=2)
    assert (cause in result.stderr, result.stdout) == (True, "")
    assert {path.name: path.read_text()[:4] for path in Path().iterdir()} == dict.fromkeys(names, "<svg")


def test_a_name_that_says_no_format_replaces_a_picture_or_an_empty_file(druse, svg):
    Path("out").touch()
    for width in (10, 20):
        druse(svg(LEFT_HALF, PAGE), "out", "-w", width)
        assert Image.open("out").width == width


def test_query_bbox_includes_strokes_and_filter_regions(druse, svg):
    page = f'{PAGE} viewBox="0 0 200 100"'
    box = '<rect x="10" y="20" width="30" height="40" {}/>'
    assert (
        druse("--query-bbox", svg(box.format('stroke="red" stroke-width="4"'), page)).stdout == "4,9,17,22\n"
    )
    file = svg('<filter id="f"><feFlood/></filter>' + box.format('filter="url(#f)"'), page)
    bounds = json.loads(druse("--query-bbox", file, "--json").stdout)["files"][0]["bounds"]
    assert bounds == pytest.approx({"x": 3.5, "y": 8, "width": 18, "height": 24})
    assert "draws nothing" in druse("--query-bbox", svg("", page), status=1).stderr


def test_a_terminal_is_no_input_and_takes_no_picture(druse, svg):
    screen, terminal = pty.openpty()
    assert "name an SVG file" in druse("-w", 9, stdin=terminal, status=2).stderr
    assert "say where" in druse(svg(), stdout=terminal, status=2).stderr
    assert "terminal" in druse(svg(), "-c", stdout=terminal, status=2).stderr
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("flag", ["-V", "-v", "--version"])
def test_version(druse, flag):
    assert re.fullmatch(r"druse \d+\.\d+\.\d+\n", druse(flag).stdout)


@pytest.mark.parametrize(
    ("flags", "size", "ink"),
    [
        ("-w 1in", (96, 48), (0, 0, 48, 48)),
        ("-w 25.4mm -d 300 -p 300", (300, 150), (0, 0, 150, 150)),
        ("-h 36pt --dpi 200", (200, 100), (0, 0, 100, 100)),
        ("-w 10mm", (38, 19), (0, 0, 19, 19)),
        ("-w 5.08cm -h 3pc", (96, 48), (0, 0, 48, 48)),
        ("-aw40px -h40", (40, 20), (0, 0, 20, 20)),
        ("-w 40 -h 40 --stretch", (40, 40), (0, 0, 20, 40)),
        ("-x 2", (200, 50), (0, 0, 100, 50)),
        ("-x 2 -y 3", (200, 150), (0, 0, 100, 150)),
        ("--page-width 200 --page-height 200 --left 10 --top 1in", (200, 200), (10, 96, 60, 146)),
        ("--left -10", (100, 50), (0, 0, 40, 50)),
        ("-i #left -w 10 -h 30 --stretch", (10, 30), (0, 0, 10, 30)),
    ],
)
def test_sizes(picture, svg, flags, size, ink):
    image = picture(svg(LEFT_HALF, PAGE), *flags.split())
    assert (image.size, image.getbbox()) == (size, ink)


def test_short_flags_of_rsvg_convert(picture, svg):
    Path("user.css").write_text("rect { fill: red }")
    file = svg('<rect width="9" height="9" systemLanguage="ru"/>')
    image = picture(file, "-f", "webp", "-b", "blue", "-s", "user.css", "-l", "es,ru").convert("RGBA")
    assert (image.getpixel((4, 4)), image.getpixel((30, 4))) == (RED, BLUE)
    assert picture(file, "--background-color=none", "--accept-language=ru").getbbox() == (0, 0, 9, 9)


@pytest.mark.parametrize(
    ("element", "name", "rough", "smooth"),
    [
        ('<circle cx="9" cy="9" r="7" {}/>', "shape-rendering", "crispEdges", "geometricPrecision"),
        ('<text y="15" {}>Go</text>', "text-rendering", "optimizeSpeed", "optimizeLegibility"),
        ('<image href="two.png" width="40" height="20" {}/>', "image-rendering", "pixelated", "smooth"),
    ],
)
def test_a_rendering_flag_says_what_auto_means(picture, svg, element, name, rough, smooth):
    Image.frombytes("LA", (2, 1), bytes([0, 0, 0, 255])).save("two.png")

    def is_rough(own, flag):
        file = svg(element.format(f'{name}="{own}"' if own else ""))
        alpha = np.asarray(picture(file, "--skip-system-fonts", f"--{name}", flag))[..., 3]
        return set(np.unique(alpha)) == {0, 255}

    assert [is_rough(own, rough) for own in ("", "auto", smooth)] == [True, True, False]
    assert [is_rough(own, smooth) for own in ("", rough)] == [False, True]


def test_perf_prints_each_step_and_stays_out_of_the_picture(druse, svg):
    times = r"SVG Parsing: [\d.]+ms\nRendering: [\d.]+ms\nSaving: [\d.]+ms\n"
    assert re.fullmatch(times, druse("--perf", svg(LEFT_HALF), "out.png").stdout)
    result = druse("--perf", "in.svg", "-c", text=False)
    assert result.stdout == Path("out.png").read_bytes()
    assert re.fullmatch(times, result.stderr.decode())
