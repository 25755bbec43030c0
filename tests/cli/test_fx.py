import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

FFMPEG = shutil.which("ffmpeg")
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


@pytest.fixture
def fake_ffmpeg(inputs):
    program = Path("ffmpeg").resolve()
    program.write_text(f"#!{sys.executable}\n" + Path(__file__).with_name("fake_ffmpeg.py").read_text())
    program.chmod(0o755)
    return program


def test_with_no_effect_every_visible_pixel_comes_back(fx):
    pixels = np.random.default_rng(1).integers(1, 256, (33, 67, 4), dtype=np.uint8)
    Image.fromarray(pixels).save("noise.png")
    assert (fx("noise.png") == pixels).all()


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
        ("in.svg -o out.png -w 9000", 1, "limit of 8192"),
        ("in.mp4 -o out.mp4 --ffmpeg ./absent", 1, "video needs the ffmpeg program"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(druse, svg, arguments, status, cause):
    svg()
    Path("bad.wgsl").write_text(HEAD + "return nothing; }")
    before = sorted(Path().iterdir())
    assert cause in druse("fx", *shlex.split(arguments), status=status).stderr
    assert sorted(Path().iterdir()) == before


def test_video_frames_keep_their_order_and_shaders_see_the_time_and_the_frame_before(druse, fake_ffmpeg):
    frames = np.full((9, 2, 4, 4), 255, np.uint8)
    frames[..., 0] = np.arange(9).reshape(9, 1, 1) * 20
    name = "-in; $(touch x).raw"
    Path(name).write_bytes(frames.tobytes())
    color = "textureLoad(input1, vec2i(), 0).r, clock.time * 25 / 255, textureLoad(input2, vec2i(), 0).r"
    Path("echo.wgsl").write_text(HEAD + f"return vec4f({color}, 1); }}")
    flags = [
        "-o",
        "out.raw",
        "--filter",
        "invert(1)",
        "--shader",
        "echo.wgsl",
        "--ffmpeg",
        fake_ffmpeg,
        "--json",
    ]
    report = json.loads(druse("fx", *flags, "--", name).stdout)
    assert (report["frames"], report["frame_rate"], report["width"]) == (9, 25, 4)
    result = np.frombuffer(Path("out.raw").read_bytes(), np.uint8).reshape(frames.shape)
    assert result[:, 1, 3].tolist() == [[20 * i, i, 20 * max(i - 1, 0), 255] for i in range(9)]


@pytest.mark.parametrize(
    ("size", "flags", "cause"),
    [(64, ["--encoder-options=-refuse"], "no such encoder"), (70, [], "cannot decode")],
)
def test_a_video_that_fails_leaves_the_old_output_whole(druse, fake_ffmpeg, size, flags, cause):
    Path("in.raw").write_bytes(bytes(size))
    Path("out.raw").write_text("old")
    assert cause in druse("fx", "in.raw", "-o", "out.raw", "--ffmpeg", fake_ffmpeg, *flags, status=1).stderr
    assert Path("out.raw").read_text() == "old"
    assert not list(Path().glob(".druse*"))


@pytest.mark.skipif(FFMPEG is None, reason="ffmpeg is optional, and is not on the PATH")
@pytest.mark.parametrize("output", ["out.mp4", "out.mkv"])
def test_a_real_video_keeps_its_rate_and_its_sound(druse, output):
    def ffmpeg(arguments):
        return subprocess.run([FFMPEG, *arguments.split()], capture_output=True, check=True)

    ffmpeg("-f lavfi -i color=0xC86432:64x48:r=30000/1001 -f lavfi -i sine -t 1 in.mp4")
    druse("fx", "in.mp4", "-o", output, "--filter", "invert(1)", "--ffmpeg", FFMPEG)
    decoded = ffmpeg(f"-i {output} -fps_mode passthrough -pix_fmt rgb24 -f rawvideo -")
    frames = np.frombuffer(decoded.stdout, np.uint8).reshape(-1, 48, 64, 3)
    assert len(frames) == 30
    assert np.abs(frames.astype(int) - [55, 155, 205]).max() <= 4
    assert b"29.97 fps" in decoded.stderr
    assert b"Audio:" in decoded.stderr
    if output.endswith(".mp4"):
        assert ffmpeg("-i out.mp4 -vn -f md5 -").stdout == ffmpeg("-i in.mp4 -vn -f md5 -").stdout
