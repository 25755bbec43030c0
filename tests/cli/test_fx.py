import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

HEAD = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {\n"
TINT = "struct Parameters {\n gain: f32, // = 1\n add: vec3f,\n}\n"
TINT += HEAD + "let c = textureSample(input0, clamp_sampler, uv);\n"
TINT += "return vec4f(c.rgb * parameters.gain + parameters.add, c.a); }"


@pytest.fixture(autouse=True)
def inputs(druse):
    Image.new("RGBA", (30, 20), (200, 100, 50, 255)).save("in.png")
    Path("tint.wgsl").write_text(TINT)


@pytest.fixture
def fx(druse):
    def run(*arguments):
        druse("fx", *arguments, "-o", "out.png")
        return np.asarray(Image.open("out.png")).astype(int)

    return run


@pytest.mark.parametrize("backend", ["cpu", "tile"])
def test_with_no_effect_every_visible_pixel_comes_back(fx, backend):
    pixels = np.random.default_rng(1).integers(1, 256, (33, 67, 4), dtype=np.uint8)
    Image.fromarray(pixels).save("noise.png")
    assert (fx("noise.png", "--backend", backend) == pixels).all()


def test_only_a_shader_needs_a_device(druse, svg, monkeypatch):
    def used(*arguments):
        return json.loads(druse("fx", *arguments, "-o", "out.png", "--json").stdout)["backend"]

    assert used("in.png", "--shader", "tint.wgsl") == used("in.png", "--backend", "tile") == "tile"
    monkeypatch.setenv("VK_DRIVER_FILES", "/dev/null")
    assert used(svg(), "--filter", "blur(1px)") == used("in.png", "--filter", "invert(1)") == "cpu"
    assert Image.open("out.png").convert("RGB").getpixel((0, 0)) == (55, 155, 205)


def test_the_filter_runs_first_and_then_each_shader_with_its_settings(fx):
    flags = "--shader tint.wgsl --shader tint.wgsl --set gain=0.5 --set add=0,0.2,0"
    picture = fx("in.png", *flags.split(), "--filter", "invert(1) brightness(80%)")
    assert np.abs(picture - [11, 107.5, 41, 255]).max() <= 0.5


def test_an_svg_is_drawn_at_the_size_asked_for_and_then_filtered_in_pixels(fx, svg):
    picture = fx(
        svg('<rect width="10" height="10" fill="red"/>'), "-w", 80, "--filter", "drop-shadow(5px 0 blue)"
    )
    assert picture.shape == (40, 80, 4)
    assert picture[5, [19, 20, 24, 25]].tolist() == [[255, 0, 0, 255], *[[0, 0, 255, 255]] * 2, [0] * 4]


def test_a_filter_element_of_another_file_can_show_an_image(fx, svg, tmp_path, monkeypatch):
    body = """<defs><rect id="mark" width="5" height="5" fill="lime"/></defs>
      <filter id="f" x="0" y="0"><feImage href="#mark"/><feComposite in2="SourceGraphic"/></filter>"""
    svg(body, name="a&b/filters.svg")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    picture = fx("../in.png", "--filter", 'url("../a&b/filters.svg#f")')
    assert picture[4, [4, 5]].tolist() == [[0, 255, 0, 255], [200, 100, 50, 255]]


@pytest.mark.parametrize(("output", "kind"), [("out.jpg", "JPEG"), ("out.webp", "WEBP")])
def test_a_picture_has_the_format_that_its_name_says(druse, output: str, kind: str) -> None:
    druse("fx", "in.png", "-o", output, "--filter", "invert(1)", "--quality", 95)
    picture = Image.open(output)
    assert picture.format == kind
    assert np.abs(np.asarray(picture.convert("RGB"), int) - [55, 155, 205]).max() <= 3


def test_a_linked_picture_and_a_shader_are_not_replaced(druse, svg) -> None:
    Path("shader.png").symlink_to("tint.wgsl")
    before = Path("in.png").read_bytes()
    assert "replace" in druse("fx", svg('<image href="in.png"/>'), "-o", "in.png", status=1).stderr
    assert "replace" in druse("fx", "in.png", "-o", "shader.png", "--shader", "tint.wgsl", status=2).stderr
    assert (Path("in.png").read_bytes(), Path("tint.wgsl").read_text()) == (before, TINT)


def test_the_manuals_shaders_do_what_they_say(fx):
    manual = (Path(__file__).parents[2] / "docs/effects.md").read_text()
    colors = []
    for shader in re.findall(r"```wgsl\n(.*?)```", manual, re.DOTALL):
        Path("manual.wgsl").write_text(shader)
        colors.append(fx("in.png", "--shader", "manual.wgsl")[0, 0])
    assert np.abs(np.array(colors) - [[200, 94, 42.5, 255], [50, 100, 200, 255]]).max() <= 0.5


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("in.png", 2, "-o OUTPUT"),
        ("in.png -o in.png", 2, "replace the input"),
        ("in.png -o out.mp4", 2, "written as .png"),
        ("in.png -o out.png -w 5", 2, "for SVG input"),
        ("in.png -o out.png --filter 'blurr(1px)'", 2, "blurr(1px)"),
        ("in.png -o out.png --filter '\"/><x'", 2, "not a list"),
        ("in.png -o out.png --filter 'url(absent.svg#f) invert(1)'", 1, "absent.svg"),
        ("in.png -o out.png --set gain=1", 2, "no --shader"),
        ("in.png -o out.png --shader tint.wgsl --set gian=1", 2, "it has gain, add"),
        ("in.png -o out.png --shader tint.wgsl --set add=1", 2, "takes 3"),
        ("in.png -o out.png --shader tint.wgsl --set gain=much", 2, "NAME=NUMBER"),
        ("in.png -o out.png --shader absent.wgsl", 1, "absent.wgsl: error: cannot read"),
        ("in.png -o out.png --shader . ", 1, "directory"),
        ("in.png -o out.png --shader bad.wgsl --set gain=1", 1, "bad.wgsl:2:8: error:"),
        ("absent.png -o out.png", 1, "absent.png: error: cannot read"),
        ("tint.wgsl -o out.png", 1, "tint.wgsl: error:"),
        ("in.png -o out.png --shader tint.wgsl --backend cpu", 2, "needs a device"),
        ("in.svg -o out.png -w 9000 --backend tile", 1, "limit of 8192"),
        ("in.svg -o out.png -w 40000", 1, "limit of 32768"),
        ("in.mp4 -o out.mp4 --ffmpeg ./absent", 1, "video needs the ffmpeg program"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(druse, svg, arguments, status, cause):
    svg()
    Path("bad.wgsl").write_text(HEAD + "return nothing; }")
    before = sorted(Path().iterdir())
    assert cause in druse("fx", *shlex.split(arguments), status=status).stderr
    assert sorted(Path().iterdir()) == before
