import gzip
import io
import json
import math
import os
import pty
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 128, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
LEFT_HALF = '<rect width="20" height="20" fill="red"/>'
TWO_SHAPES = """<g id="moved" transform="translate(4 2)">
  <rect id="box" x="2" y="2" width="8" height="4" fill="red" stroke="red" stroke-width="2"/></g>
  <rect id="edge" x="30" y="10" width="20.25" height="5" fill="blue"/>"""
MISSING_IMAGE = '<image href="missing.png" width="5" height="5"/>'


@pytest.fixture
def picture(druse, backend):
    def render(*arguments):
        druse("render", *arguments, "-o", "out.png", "--backend", backend)
        return Image.open(io.BytesIO(Path("out.png").read_bytes()))

    return render


def test_output_is_transparent_with_straight_alpha(picture, svg):
    image = picture(svg('<rect width="20" height="20" fill="red" opacity=".2"/>'))
    assert (image.mode, image.size) == ("RGBA", (40, 20))
    assert (image.getpixel((19, 10)), image.getpixel((20, 10))) == ((255, 0, 0, 51), CLEAR)


def test_seamless_lets_nothing_through_between_shapes_or_in_a_pattern(picture, svg):
    cells = '<path d="M0 0h5.5v9H0z" fill="red"/><path d="M5.5 0H9v9H5.5z" fill="red"/>'
    drawing = svg(
        f'{cells}<pattern id="p" width="10" height="10" patternUnits="userSpaceOnUse">{cells}</pattern>'
        '<rect x="20" width="10" height="10" fill="url(#p)"/>'
    )
    for flags, alpha in [([], 191), (["--seamless"], 255)]:
        image = picture(drawing, *flags)
        assert [image.getpixel((x, 5))[3] for x in (5, 25)] == [alpha, alpha]


# The sizes that resvg 0.47 gives.
@pytest.mark.parametrize(
    ("flags", "size"),
    [
        ("", (100, 34)),
        ("-w 333", (333, 114)),
        ("-h 100", (295, 100)),
        ("--width 200 --height 50", (148, 50)),
        ("-w 200 -h 500", (200, 68)),
        ("-z 2.51", (251, 85)),
        ("-w 200 --zoom 3", (200, 68)),
    ],
)
def test_sizes_are_rounded_as_in_resvg(picture, svg, flags, size):
    assert picture(svg(LEFT_HALF, 'width="100.4" height="33.6"'), *flags.split()).size == size


def test_scaling_scales_the_drawing(picture, svg):
    assert picture(svg(LEFT_HALF), "-w", 120).getbbox() == (0, 0, 60, 60)


def test_dpi_converts_physical_units(picture, svg):
    assert picture(svg(LEFT_HALF, 'width="1in" height="36pt"'), "--dpi", 200).size == (200, 100)


def test_background_is_any_css_colour(picture, svg):
    image = picture(svg(LEFT_HALF), "--background", "hsl(240 100% 50%)")
    assert (image.getpixel((5, 5)), image.getpixel((30, 5))) == (RED, BLUE)


def test_view_box_is_in_user_space_and_sets_the_aspect_ratio(picture, svg):
    file = svg(
        '<rect x="-4" y="101" width="1" height="2" fill="red"/>', 'width="400" viewBox="-10 100 20 10"'
    )
    image = picture(file, "--view-box", "-5 100 2,4", "-w", 20)
    assert (image.size, image.getbbox()) == ((20, 40), (10, 10, 20, 30))


def test_curved_edge_is_in_place_at_a_million_times(picture, svg):
    x, y, side = 500 + 400 * math.cos(0.3), 500 + 400 * math.sin(0.3), 64e-6
    file = svg('<circle cx="500" cy="500" r="400"/>', 'viewBox="0 0 1000 1000"')
    image = picture(file, "--view-box", f"{x - side / 2!r} {y - side / 2!r} {side} {side}", "-w", 64)
    edge_px = np.asarray(image)[..., 3].sum(axis=1) / 255
    assert np.abs(edge_px - (32 - (np.arange(64) + 0.5 - 32) * math.tan(0.3))).max() < 0.25


@pytest.mark.parametrize(
    ("flags", "size", "ink"),
    [
        ("--export-id box", (10, 6), (0, 0, 10, 6)),
        ("--export-id box -w 50", (50, 30), (0, 0, 50, 30)),
        ("--export-id box --export-area-page", (40, 20), (5, 3, 15, 9)),
        ("--export-area-drawing", (35, 12), (0, 0, 35, 12)),
        ("--export-area-drawing -z 2", (70, 24), (0, 0, 70, 24)),
    ],
)
def test_export_flags_choose_the_area(picture, svg, flags, size, ink):
    image = picture(svg(TWO_SHAPES), *flags.split())
    assert (image.size, image.getbbox()) == (size, ink)


def test_query_all_prints_bounds(druse, svg):
    result = druse("render", svg(TWO_SHAPES), "--query-all")
    assert result.stdout.splitlines() == ["moved,5,3,10,6", "box,5,3,10,6", "edge,30,10,20.25,5"]


@pytest.mark.parametrize(
    ("body", "flags"),
    [
        ('<rect width="9" height="9"/>', ["--stylesheet", "user.css"]),
        ('<rect width="9" height="9" fill="green" systemLanguage="ru"/>', ["--languages", "de, ru"]),
        ('<rect width="9" height="9" style="fill: light-dark(red, green)"/>', ["--color-scheme", "dark"]),
        ('<rect width=".3em" height=".3em" fill="green"/>', ["--font-size", "30"]),
        ('<image href="green.png" width="9" height="9"/>', ["--resources-dir", "art"]),
        ('<image href="../art/green.png" width="9" height="9"/>', ["--allow-dir", "art"]),
    ],
)
def test_loading_flags_reach_the_document(picture, svg, body, flags):
    Path("user.css").write_text("rect { fill: green }")
    Path("art").mkdir()
    Image.new("RGBA", (1, 1), GREEN).save("art/green.png")
    file = svg(body, name="pages/in.svg")
    assert picture(file).getpixel((7, 7)) != GREEN
    assert picture(*flags, file).getpixel((7, 7)) == GREEN


def test_no_external_reads_no_files(picture, svg):
    Image.new("RGBA", (1, 1), GREEN).save("green.png")
    file = svg('<image href="green.png" width="9" height="9"/>')
    assert picture(file).getpixel((4, 4)) == GREEN
    assert picture(file, "--no-external").getpixel((4, 4)) == CLEAR


def test_pipes_carry_svgz_in_and_png_out(druse, svg):
    compressed = gzip.compress(Path(svg(LEFT_HALF)).read_bytes())
    result = druse("render", "-", "-o", "-", input=compressed, text=False)
    assert Image.open(io.BytesIO(result.stdout)).getpixel((5, 5)) == RED


def test_batch_goes_on_after_a_failure_and_reports_each_file(druse, svg, backend):
    files = [svg("<g>", name="bad.svg"), "absent.svg", svg(LEFT_HALF + MISSING_IMAGE, name="dir/good.svg")]
    result = druse("render", *files, "--out-dir", "new/out", "--json", "--backend", backend, status=1)
    assert [path.name for path in Path("new/out").iterdir()] == ["good.png"]
    assert result.stderr.startswith("bad.svg:3:")

    report = json.loads(result.stdout)
    bad, absent, good = report["files"]
    assert report["format"] == 1
    assert (report["backend"], bool(report["adapter"])) == (backend, backend != "cpu")
    assert (bad["backend"], good["backend"]) == (None, backend)
    assert (bad["status"], bad["error"]["code"], bad["error"]["line"]) == ("failed", "parse", 3)
    assert (absent["error"]["code"], absent["output"]) == ("io", None)
    assert (good["status"], good["error"], good["output"]) == ("ok", None, "new/out/good.png")
    assert [(warning["line"], warning["not_drawn"]) for warning in good["warnings"]] == [(2, True)]
    assert min(good["parse_ms"], good["render_ms"], good["write_ms"]) > 0


def test_json_survives_any_file_name(druse, svg):
    file = svg(LEFT_HALF, name='a"b\\\udcff.svg')
    report = json.loads(druse("render", file, "-o", "out.png", "--json").stdout)
    assert report["files"][0]["file"] == 'a"b\\\ufffd.svg'


@pytest.mark.parametrize(
    ("body", "flags", "cause"),
    [
        ("<g/>", [], "draws nothing"),
        ('<rect x="50" width="9" height="9"/>', ["--background", "#1238"], "outside the area shown"),
    ],
)
def test_blank_picture_gets_a_warning(druse, svg, body, flags, cause):
    result = druse("render", svg(body), "-o", "out.png", "--json", *flags)
    assert result.stderr.startswith("in.svg: warning: the picture is blank")
    assert cause in json.loads(result.stdout)["files"][0]["warnings"][0]["message"]


def test_picture_of_one_colour_is_not_blank(druse, svg):
    assert druse("render", svg('<rect width="40" height="20"/>'), "-o", "out.png").stderr == ""


def test_document_without_a_size_sees_the_pictures_in_viewport_units(picture, svg):
    file = svg('<rect width="25vw" height="20" fill="red"/>', root='viewBox="0 0 40 20"')
    assert picture(file, "-w", 80).getbbox() == (0, 0, 40, 40)


def test_warnings_name_their_line_unless_quiet(druse, svg):
    file = svg(LEFT_HALF + MISSING_IMAGE)
    assert druse("render", file, "-o", "out.png").stderr.startswith("in.svg:2")
    assert druse("render", file, "-o", "out.png", "--quiet").stderr == ""


@pytest.mark.parametrize(
    ("body", "flags", "cause"),
    [
        ("<g>", "", "in.svg:3"),
        (MISSING_IMAGE, "--strict", "missing.png"),
        (LEFT_HALF, "--export-id nothing", '"nothing"'),
        ("", "--export-area-drawing", "nothing is drawn"),
        (LEFT_HALF, "--max-pixels 799", "--max-pixels"),
        (f'<path d="M0 0{"h1v1h-1v-1" * 100_000}"/>', "--max-memory 1", "--max-memory"),
        (LEFT_HALF, "--max-drawing-work 1000", "--max-drawing-work"),
        ('<rect width="9" height="9" filter="blur(1px)"/>', "--max-filter-work 1000", "--max-filter-work"),
        (LEFT_HALF, "--timeout 0.000001", "--timeout"),
        (LEFT_HALF, "-z 1e9", "longer than"),
        (LEFT_HALF, "--backend tile --adapter no-such-card", "no-such-card"),
    ],
    ids=lambda value: value[:40],
)
def test_failure_names_its_cause_and_keeps_the_old_output(druse, svg, backend, body, flags, cause):
    Path("out.png").write_text("old")
    flags += "" if "--backend" in flags else f" --backend {backend}"
    assert cause in druse("render", svg(body), "-o", "out.png", *flags.split(), status=1).stderr
    assert Path("out.png").read_text() == "old"


def test_picture_at_the_limits_is_drawn(picture, svg):
    image = picture(svg(LEFT_HALF), "--max-pixels", 800, "--max-memory", 64, "--timeout", 600)
    assert image.getpixel((5, 5)) == RED


def test_full_standard_output_is_a_failure(druse, svg):
    with Path("/dev/full").open("w") as full:
        assert "standard output" in druse("render", svg(LEFT_HALF), "-o", "-", stdout=full, status=1).stderr


def test_batch_shows_progress_only_on_a_terminal(druse, svg):
    arguments = ["render", svg(LEFT_HALF, name="a.svg"), svg(LEFT_HALF, name="b.svg"), "--out-dir", "out"]
    assert druse(*arguments).stderr == ""
    screen, terminal = pty.openpty()
    druse(*arguments, stderr=terminal)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert "2/2 b.svg" in shown
    assert shown.endswith("\r\x1b[K")


@pytest.mark.parametrize("backend", ["cpu", "tile", "slug"])
@pytest.mark.parametrize(
    ("page", "flags", "size"),
    [
        ((300, 200), "-w 256", (256, 171)),
        ((200, 300), "-h 256", (171, 256)),
        ((300, 200), "-w 256 -h 256", (256, 171)),
        ((30.6, 20.6), "", (31, 21)),
        ((30.6, 20.4), "-z 3.3", (102, 66)),
        ((30.6, 20.6), "-w 100", (100, 68)),
        ((300, 2), "-w 20", (20, 1)),
    ],
)
@pytest.mark.parametrize("style", ["", "filter: saturate(1)"])
def test_a_drawing_that_fills_its_page_fills_its_picture(picture, svg, page, flags, size, style):
    sides = 'width="{}" height="{}"'.format(*page)
    image = picture(svg(f'<rect {sides} fill="red" style="{style}"/>', sides), *flags.split())
    assert (image.size, image.getcolors()) == (size, [(size[0] * size[1], RED)])


def test_width_alone_scales_both_axes_alike(picture, svg):
    stripes = '<rect width="30" height="10"/><rect y="19" width="30" height="1"/>'
    image = picture(svg(stripes, 'width="30" height="20"'), "-w", 20)
    assert image.size == (20, 14)
    # The first stripe ends two thirds of the way into its row, and the second is two thirds of a pixel high.
    assert [image.getpixel((10, y))[3] for y in (6, 13)] == pytest.approx([170, 170], abs=1)
