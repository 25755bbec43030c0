"""`druse fx` and `druse animate` with the ffmpeg on the PATH. The ffprobe beside it is the oracle."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image, ImageSequence

FFMPEG = shutil.which("ffmpeg")
pytestmark = pytest.mark.skipif(FFMPEG is None, reason="ffmpeg is optional, and is not on the PATH")

type Druse = Callable[..., subprocess.CompletedProcess[str]]
type Run = Callable[..., str]

CLIPS = Path(__file__).with_name("clips")
ORANGE = "-f lavfi -i color=0xC86432:64x48:r=10:d=0.5"
# Its colours are well inside the gamut of RGB.
PATTERN = "-f lavfi -i testsrc2=64x48:r=10:d=0.3,eq=saturation=0.4:contrast=0.5"
TONE = "-f lavfi -i sine=d=0.5"
# It moves 10 px a second, for 2 seconds.
MOVER = '<rect width="4" height="20" fill="red"><animate attributeName="x" to="20" dur="2s"/></rect>'
COLOR_TAGS = ("color_range", "color_space", "color_primaries", "color_transfer")


def tool(name: str, arguments: str, data: bytes | None = None) -> bytes:
    command = [name, "-v", "error", *shlex.split(arguments)]
    result = subprocess.run(command, input=data, capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def ffmpeg(arguments: str, data: bytes | None = None) -> bytes:
    return tool("ffmpeg", f"-y {arguments}", data)


def probe(file: Path | str) -> dict[str, Any]:
    return json.loads(tool("ffprobe", f"-of json -show_streams -show_format -show_chapters {file}"))


def video_of(file: Path | str) -> dict[str, Any]:
    return next(stream for stream in probe(file)["streams"] if stream["codec_type"] == "video")


def codecs_of(file: Path | str) -> list[str]:
    return [stream["codec_name"] for stream in probe(file)["streams"]]


def times_of(file: Path | str, stream: str = "v:0") -> list[float]:
    text = tool("ffprobe", f"-of json -select_streams {stream} -show_entries packet=pts_time {file}")
    return sorted(float(packet["pts_time"]) for packet in json.loads(text)["packets"])


def samples_of(file: Path | str, pixels: str, decoder: str = "") -> NDArray[np.int_]:
    """Decode each frame once."""
    raw = ffmpeg(f"{decoder} -i {file} -vf settb=1,setpts=N -r 1 -pix_fmt {pixels} -f rawvideo -")
    return np.frombuffer(raw, np.uint16 if pixels.endswith("le") else np.uint8).astype(int)


def delays_of(file: str) -> list[float]:
    frames = ImageSequence.Iterator(Image.open(file))
    return [frame.convert("RGBA").info["duration"] for frame in frames]


@pytest.fixture
def fx(druse: Druse) -> Run:
    """Run a chain, by default one that changes nothing, and return its warnings."""

    def run(source: Path | str, output: str, *flags: str, options: str = "", status: int = 0) -> str:
        chain = flags or ("--filter", "brightness(1)")
        extra = [f"--encoder-options={options}"] if options else []
        log = druse("fx", source, "-o", output, "--ffmpeg", FFMPEG, *chain, *extra, status=status).stderr
        return "\n".join(line for line in log.splitlines() if "warning" in line or status != 0)

    return run


@pytest.fixture
def animate(druse: Druse, svg: Callable[..., str]) -> Run:
    def run(output: str, *flags: object, status: int = 0) -> str:
        source = svg(MOVER, 'width="39" height="20"')
        return druse("animate", source, "-o", output, "--ffmpeg", FFMPEG, *flags, status=status).stderr

    return run


def test_frames_keep_their_order_and_shaders_see_their_times_and_the_frame_before(druse: Druse) -> None:
    frames = np.full((9, 2, 4, 4), 255, np.uint8)
    frames[..., 0] = np.arange(9).reshape(9, 1, 1) * 20
    ffmpeg("-f rawvideo -pix_fmt rgba -s 4x2 -i - -vf setpts=N*N -c:v ffv1 in.mkv", frames.tobytes())
    name = Path("in.mkv").rename("-in; $(touch x).mkv")
    color = "textureLoad(input1, vec2i(), 0).r, clock.time * 25 / 255, textureLoad(input2, vec2i(), 0).r"
    Path("echo.wgsl").write_text(f"@fragment fn main() -> @location(0) vec4f {{ return vec4f({color}, 1); }}")
    flags = ["--filter", "invert(1)", "--shader", "echo.wgsl", "--ffmpeg", FFMPEG, "--json"]
    report = json.loads(
        druse("fx", "-o", "out.mkv", "--encoder-options=-c:v ffv1", *flags, "--", name).stdout
    )
    assert (report["frames"], report["width"]) == (9, 4)
    result = samples_of("out.mkv", "rgba").reshape(frames.shape)
    assert result[:, 1, 3].tolist() == [[20 * i, i * i, 20 * max(i - 1, 0), 255] for i in range(9)]


@pytest.mark.parametrize("output", ["out.webm", "out.mp4"])
def test_a_variable_frame_rate_is_kept(fx: Run, output: str) -> None:
    source = CLIPS / "browser-recording.webm"
    assert fx(source, output) == ""
    assert len(times_of(source)) == 72
    assert times_of(output) == pytest.approx(times_of(source), abs=1e-6)
    assert float(probe(output)["format"]["duration"]) == pytest.approx(2.444, abs=0.04)
    assert [video_of(output)[tag] for tag in COLOR_TAGS] == ["pc", "bt709", "bt709", "iec61966-2-1"]


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.gif", "out.apng", "out.webp"])
def test_a_long_last_frame_keeps_its_length_and_an_image_its_plays(fx: Run, output: str) -> None:
    first, *rest = (Image.new("RGB", (16, 16), color) for color in ("red", "lime", "blue"))
    first.save("in.gif", save_all=True, append_images=rest, duration=[100, 50, 2000], loop=2)
    assert fx("in.gif", output) == ""
    if output in ("out.mp4", "out.mkv"):
        assert times_of(output)[:3] == [0, 0.1, 0.15]
        assert float(probe(output)["format"]["duration"]) == pytest.approx(2.15, abs=0.011)
    else:
        assert delays_of(output) == pytest.approx([100, 50, 2000], abs=1)
        assert Image.open(output).info["loop"] == (2 if output == "out.gif" else 3)


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.avi"])
def test_a_constant_rate_and_the_sound_are_kept(fx: Run, output: str) -> None:
    ffmpeg("-f lavfi -i color=0xC86432:64x48:r=30000/1001 -f lavfi -i sine -t 1 in.mp4")
    fx("in.mp4", output, "--filter", "invert(1)")
    frames = samples_of(output, "rgb24").reshape(-1, 48, 64, 3)
    assert len(frames) == 30
    assert np.abs(frames - [55, 155, 205]).max() <= 4
    assert video_of(output)["r_frame_rate"] == "30000/1001"
    assert len(codecs_of(output)) == 2
    if output == "out.mp4":
        assert ffmpeg("-i out.mp4 -vn -f md5 -") == ffmpeg("-i in.mp4 -vn -f md5 -")


@pytest.mark.parametrize("source", ["in.mkv", "in.ts"])
def test_a_picture_that_starts_late_stays_in_step_with_its_sound(fx: Run, source: str) -> None:
    ffmpeg(f"{ORANGE} -c:v libx264 early.mkv")
    ffmpeg(f"-itsoffset 0.234 -i early.mkv {TONE} -c:v copy -c:a mp2 {source}")
    fx(source, "out.mkv")
    leads = [times_of(file)[0] - times_of(file, "a")[0] for file in (source, "out.mkv")]
    assert leads[0] > 0.2
    assert leads[1] == pytest.approx(leads[0], abs=0.002)


def test_a_format_without_timestamps_gets_a_constant_rate_and_a_warning(fx: Run) -> None:
    assert "frame rate is made constant" in fx(CLIPS / "browser-recording.webm", "out.y4m")
    assert times_of("out.y4m")[-1] == pytest.approx(2.44, abs=0.04)


@pytest.mark.parametrize(
    ("pixels", "tags"),
    [
        ("yuv420p", ""),
        ("yuv444p", "range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709"),
        ("yuv420p10le", "range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084"),
    ],
)
def test_a_lossless_encoder_gets_the_samples_of_the_source(fx: Run, pixels: str, tags: str) -> None:
    ffmpeg(f"{PATTERN} -vf format={pixels},setparams={tags or 'range=tv'} -qp 0 in.mp4")
    assert fx("in.mp4", "out.mp4", options="-qp 0") == ""
    difference = np.abs(samples_of("out.mp4", pixels) - samples_of("in.mp4", pixels))
    assert difference.max() <= 1
    assert difference.mean() < 0.01


def test_untagged_hd_is_bt709(fx: Run) -> None:
    source = CLIPS / "untagged-hd.mp4"
    assert fx(source, "out.mp4", options="-qp 0 -preset ultrafast") == ""
    assert video_of("out.mp4")["color_space"] == "bt709"
    assert np.abs(samples_of("out.mp4", "yuv420p") - samples_of(source, "yuv420p")).max() <= 1

    orange = "-f lavfi -i color=0xC86432:1280x16:d=0.1,format=rgb24"
    ffmpeg(f"{orange} -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p in.y4m")
    fx("in.y4m", "out.apng")
    assert np.abs(np.asarray(Image.open("out.apng"))[8, 8] - np.array([200, 100, 50, 255])).max() <= 1


@pytest.mark.parametrize("output", ["out.mp4", "out.webm"])
def test_hlg_keeps_its_tags_and_its_depth(fx: Run, output: str) -> None:
    assert fx(CLIPS / "hlg.mp4", output) == ""
    expected = ["yuv420p10le", "tv", "bt2020nc", "bt2020", "arib-std-b67"]
    assert [video_of(output)[tag] for tag in ("pix_fmt", *COLOR_TAGS)] == expected


def test_hdr10_keeps_its_codec_and_light_levels(fx: Run) -> None:
    display = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
    tags = "colorprim=bt2020:transfer=smpte2084:colormatrix=bt2020nc"
    encoder = f"-c:v libx265 -x265-params {tags}:master-display={display}:max-cll=900,400"
    ffmpeg(f"-f lavfi -i color=gray:64x64:d=0.1 -pix_fmt yuv420p10le {encoder} in.mkv")
    assert fx("in.mkv", "out.mkv") == ""
    assert (video_of("out.mkv")["codec_name"], video_of("out.mkv")["color_transfer"]) == ("hevc", "smpte2084")
    described = tool("ffprobe", "-show_streams -show_frames out.mkv").decode()
    assert "max_content=900" in described
    assert "max_luminance=1000" in described


def test_what_a_gif_cannot_hold_is_named(fx: Run) -> None:
    warnings = fx(CLIPS / "hlg.mp4", "out.gif")
    assert "arib-std-b67" in warnings
    assert "reduced from yuv420p10le" in warnings
    warnings = fx(CLIPS / "subtitled.mkv", "out.gif")
    assert "stream 1 (sound, aac) is left out" in warnings
    assert "stream 2 (subtitles, subrip) is left out" in warnings


@pytest.mark.parametrize("output", ["out.webm", "out.mkv", "out.mov", "out.apng"])
def test_transparency_is_kept(fx: Run, output: str) -> None:
    source = CLIPS / "transparent.webm"
    assert fx(source, output) == ""
    before = samples_of(source, "rgba", "-c:v libvpx-vp9")[3::4]
    after = samples_of(output, "rgba", "-c:v libvpx-vp9" if codecs_of(output) == ["vp9"] else "")[3::4]
    assert before.min() < 200
    assert np.abs(after - before).mean() < 1


def test_transparency_that_is_made_is_kept_or_else_flattened_with_a_warning(fx: Run, animate: Run) -> None:
    ffmpeg(f"{ORANGE} in.mp4")
    assert fx("in.mp4", "half.webm", "--filter", "opacity(0.5)") == ""
    assert np.abs(samples_of("half.webm", "rgba", "-c:v libvpx-vp9")[3::4] - 127.5).max() < 2
    assert "transparency is lost" in fx("half.webm", "out.mp4")
    assert np.abs(samples_of("out.mp4", "rgb24").reshape(-1, 3) - [100, 50, 25]).max() <= 4
    assert animate("out.webm", "--fps", 1, "--background", "transparent") == ""
    assert samples_of("out.webm", "rgba", "-c:v libvpx-vp9").reshape(2, 20, 40, 4)[0, 10, 30, 3] == 0


@pytest.mark.parametrize(
    ("output", "codecs", "converted"),
    [
        ("out.mkv", ["h264", "aac", "subrip"], 0),
        ("out.mp4", ["h264", "aac", "mov_text"], 1),
        ("out.webm", ["vp9", "opus", "webvtt"], 2),
    ],
)
def test_subtitles_are_kept(fx: Run, output: str, codecs: list[str], converted: int) -> None:
    warnings = fx(CLIPS / "subtitled.mkv", output)
    assert warnings.count("is converted") == len(warnings.splitlines()) == converted
    assert codecs_of(output) == codecs
    words = [ffmpeg(f"-i {file} -f srt -").splitlines()[2] for file in (CLIPS / "subtitled.mkv", output)]
    assert words[0] == words[1]


def test_every_track_and_the_chapters_tags_cover_and_aspect_are_kept(fx: Run) -> None:
    Path("tags").write_text(";FFMETADATA1\ntitle=Trip\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=4\ntitle=One\n")
    Image.new("RGB", (8, 8), "red").save("cover.png")
    tracks = "-map 0 -map 1 -map 1 -metadata:s:2 language=fra -metadata:s:0 language=deu -map_metadata 2"
    attached = (
        "-attach tags -metadata:s:3 mimetype=text/plain -attach cover.png -metadata:s:4 mimetype=image/png"
    )
    ffmpeg(f"{ORANGE} {TONE} -i tags {tracks} -c:a aac -vf setsar=4/3 {attached} in.mkv")
    assert fx("in.mkv", "out.mkv") == ""
    assert fx("in.mkv", "out.mp4").count("is left out") == 1
    assert fx("out.mp4", "again.mp4") == ""
    for output in ("out.mkv", "out.mp4", "again.mp4"):
        file = probe(output)
        assert file["format"]["tags"]["title"] == "Trip"
        assert [chapter["tags"]["title"] for chapter in file["chapters"]] == ["One"]
        assert [file["streams"][i]["tags"]["language"] for i in (0, 2)] == ["deu", "fra"]
        assert file["streams"][0]["sample_aspect_ratio"] == "4:3"
        assert sum(stream["disposition"]["attached_pic"] for stream in file["streams"]) == 1
        assert len(file["streams"]) == 5
    warnings = fx("in.mkv", "out.webp")
    assert all(lost in warnings for lost in ("chapters", "aspect ratio of 4/3", '"title"'))


def test_a_rotated_video_is_shown_the_same_way_up(fx: Run) -> None:
    ffmpeg(f"{PATTERN} -qp 0 in.mp4")
    data = bytearray(Path("in.mp4").read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = np.array([0, 1 << 16, 0, -1 << 16, 0], ">i4").tobytes()
    Path("in.mp4").write_bytes(data)
    assert fx("in.mp4", "out.mp4", options="-qp 0") == ""
    assert (video_of("out.mp4")["width"], video_of("out.mp4")["height"]) == (48, 64)
    assert np.abs(samples_of("out.mp4", "yuv420p") - samples_of("in.mp4", "yuv420p")).max() <= 1


def test_interlacing_is_kept(fx: Run) -> None:
    ffmpeg(f"{PATTERN} -vf setfield=tff -flags +ildct in.mp4")
    assert fx("in.mp4", "out.mp4") == ""
    assert b"interlaced_frame=1\ntop_field_first=1" in tool("ffprobe", "-show_frames out.mp4")


@pytest.mark.parametrize(
    ("options", "pixels", "matrix", "width"),
    [
        ("-crf 18", "yuv420p", "bt709", 40),
        ("-pix_fmt yuv444p", "yuv444p", "bt709", 40),
        ("-colorspace bt470bg -vf scale=80:40", "yuv420p", "bt470bg", 80),
    ],
)
def test_encoder_options_change_only_what_they_name(
    animate: Run, options: str, pixels: str, matrix: str, width: int
) -> None:
    assert animate("out.mp4", "--fps", 1, "--background", "#c86432", f"--encoder-options={options}") == ""
    assert [video_of("out.mp4")[tag] for tag in ("pix_fmt", "color_space", "width")] == [
        pixels,
        matrix,
        width,
    ]
    assert np.abs(samples_of("out.mp4", "rgb24")[-3:] - [200, 100, 50]).max() <= 4


def test_encoder_options_can_lower_the_rate(animate: Run) -> None:
    for options in ("-vf fps=5", "-r 5"):
        animate("out.gif", "--fps", 25, f"--encoder-options={options}")
        assert delays_of("out.gif")[:9] == [200] * 9


def test_encoder_options_can_cut_and_choose_the_sound(fx: Run) -> None:
    assert fx(CLIPS / "subtitled.mkv", "out.mkv", options="-c:a flac -sn -t 0.2") == ""
    assert (codecs_of("out.mkv"), len(times_of("out.mkv"))) == (["h264", "flac"], pytest.approx(5, abs=1))
    assert "nonesuch" in fx(CLIPS / "subtitled.mkv", "out.mkv", options="-c:a nonesuch", status=1)


@pytest.mark.parametrize(("output", "size"), [("out.mp4", [34, 18]), ("out.webm", [33, 17])])
def test_an_odd_size_is_tagged_420_and_padded_only_if_it_must_be(
    fx: Run, output: str, size: list[int]
) -> None:
    ffmpeg("-f lavfi -i color=0xC86432:64x48:d=0.1,format=rgb24,scale=33:17 -c:v ffv1 in.mkv")
    assert ("padded to 34 x 18" in fx("in.mkv", output)) == (output == "out.mp4")
    assert [video_of(output)[tag] for tag in ("pix_fmt", "color_space", "width", "height")] == [
        "yuv420p",
        "bt709",
        *size,
    ]
    assert np.abs(samples_of(output, "rgb24")[-3:] - [200, 100, 50]).max() <= 4


@pytest.mark.parametrize("output", ["out.mp4", "out.gif", "out.apng", "out.webp"])
def test_an_animation_has_its_frames_on_white_and_an_image_loops(animate: Run, output: str) -> None:
    assert animate(output, "--fps", 5) == ""
    if output == "out.mp4":
        frames = samples_of(output, "rgb24").reshape(-1, 20, 40, 3)
    else:
        assert (Image.open(output).info["loop"], delays_of(output)) == (0, [200] * 10)
        frames = np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(output))])
    assert np.argmax(frames[:, 10, :, 1] < 100, axis=1).tolist() == list(range(0, 20, 2))
    assert frames[:, 0, -1].min() >= 250


def test_a_gif_has_no_delay_under_20_ms_and_keeps_its_length(fx: Run, animate: Run) -> None:
    ffmpeg("-f lavfi -i testsrc2=32x32:r=60:d=1 in.mp4")
    assert "10 frames are left out" in fx("in.mp4", "fx.gif")
    assert "50 frames a second" in animate("drawn.gif", "--fps", 60, "--duration", 1)
    assert "-r 60 is left out" in fx("in.mp4", "asked.gif", options="-r 60")
    assert delays_of("fx.gif") == delays_of("drawn.gif") == delays_of("asked.gif") == [20] * 50


@pytest.mark.parametrize(
    ("output", "options", "status", "cause"),
    [
        ("out.mp4", "-c:v nonesuch", 1, "nonesuch"),
        ("out.mp4", "-f matroska", 2, "not the format that .mp4 names"),
        ("out.mp4", "-filter_complex [0:v]hflip[v] -map [v]", 1, "with -vf"),
        ("out.gif", "-filter_complex hflip", 1, "with -vf"),
        ("out.pdf", "", 1, "format for 'out.pdf'"),
        ("out.tiff", "", 1, "not that of one file of video"),
        ("out.m3u8", "", 1, "not that of one file of video"),
        ("read-only.mp4", "", 1, "read-only"),
    ],
)
def test_a_video_that_fails_leaves_the_old_output_whole(
    fx: Run, animate: Run, output: str, options: str, status: int, cause: str
) -> None:
    Path(output).write_text("old")
    Path(output).chmod(0o444 if cause == "read-only" else 0o644)
    assert cause in fx(CLIPS / "hlg.mp4", output, options=options, status=status)
    assert cause in animate(output, *([f"--encoder-options={options}"] if options else []), status=status)
    assert Path(output).read_text() == "old"
    assert sorted(file.name for file in Path().iterdir()) == ["in.svg", output]


def test_no_file_that_the_job_reads_is_replaced(fx: Run, druse: Druse, svg: Callable[..., str]) -> None:
    shutil.copy(CLIPS / "hlg.mp4", "part.mp4")
    Path("list.txt").write_text("ffconcat version 1.0\nfile 'part.mp4'\n")
    Image.new("RGB", (4, 4), "red").save("logo.gif")
    before = [Path(name).read_bytes() for name in ("part.mp4", "logo.gif")]
    svg(f'<filter id="f"><feImage href="logo.gif"/></filter><image href="logo.gif"/>{MOVER}')
    assert "replace" in fx("list.txt", "part.mp4", status=1)
    assert "replace" in fx("part.mp4", "logo.gif", "--filter", "url(in.svg#f)", status=1)
    assert "replace" in druse("animate", "in.svg", "-o", "logo.gif", "--ffmpeg", FFMPEG, status=1).stderr
    assert [Path(name).read_bytes() for name in ("part.mp4", "logo.gif")] == before


def test_no_part_of_a_nested_playlist_is_replaced(fx: Run) -> None:
    Path("h").mkdir()
    ffmpeg(f"{ORANGE} -master_pl_name master.m3u8 -b:v 100k h/v.m3u8")
    Path("h/inner.txt").write_text("ffconcat version 1.0\n  file v0.ts\n")
    Path("outer.txt").write_text("ffconcat version 1.0\nfile 'h/in'ner.txt\n")
    before = Path("h/v0.ts").read_bytes()
    for playlist in "h/master.m3u8", "outer.txt":
        assert "would replace the input" in fx(playlist, "h/v0.ts", status=1)
    assert Path("h/v0.ts").read_bytes() == before


def save_animation(name: str) -> None:
    first, *rest = (Image.new("RGB", (8, 8), color) for color in ("red", "lime", "blue"))
    first.save(name, save_all=True, append_images=rest, duration=100, loop=0)


@pytest.mark.parametrize("output", ["out.png", "out.webp"])
def test_an_apng_that_is_named_png_keeps_its_frames(fx: Run, output: str) -> None:
    save_animation("in.png")
    assert fx("in.png", output) == ""
    assert delays_of(output) == [100] * 3


def test_an_animated_webp_keeps_its_frames_or_is_refused(druse: Druse) -> None:
    save_animation("in.webp")
    reading = subprocess.run(shlex.split("ffmpeg -i in.webp -f framecrc -"), capture_output=True)
    is_readable = reading.stdout.count(b"\n0,") > 1
    flags = ["-o", "out.webp", "--filter", "invert(1)", "--ffmpeg", FFMPEG]
    log = druse("fx", "in.webp", *flags, status=0 if is_readable else 1).stderr
    if is_readable:
        assert delays_of("out.webp") == [100] * 3
    else:
        assert "cannot read its frames" in log
        assert not Path("out.webp").exists()


@pytest.mark.parametrize("source", ["in.png", "in.webp", "in.gif"])
def test_a_picture_of_an_animation_says_that_it_is_the_first_frame(fx: Run, source: str) -> None:
    save_animation(source)
    assert "only the first frame" in fx(source, "out.jpg")
    Image.new("RGB", (8, 8), "red").save(source)
    assert fx(source, "out.jpg") == ""


@pytest.mark.parametrize("flags", [["0", "0"], ["forced", "default"]])
def test_the_same_tracks_are_default_and_forced(fx: Run, flags: list[str]) -> None:
    tracks = f"-map 0:v -map 0:s -map 0:s -disposition:1 {flags[0]} -disposition:2 {flags[1]}"
    ffmpeg(f"-i {CLIPS / 'subtitled.mkv'} {tracks} -c copy -default_mode passthrough in.mkv")
    fx("in.mkv", "out.mkv")
    before, after = ([s["disposition"] for s in probe(file)["streams"]] for file in ("in.mkv", "out.mkv"))
    assert before == after


@pytest.mark.parametrize(("output", "least_ms"), [("out.gif", 20), ("out.apng", 11), ("out.webp", 11)])
def test_the_users_filters_make_no_delay_too_short(fx: Run, output: str, least_ms: int) -> None:
    ffmpeg("-f lavfi -i testsrc2=32x32:r=10:d=1 in.mp4")
    fx("in.mp4", output, options="-vf fps=120,noise=alls=20:allf=t")
    delays = delays_of(output)
    assert min(delays[:-1]) >= least_ms
    assert sum(delays) == pytest.approx(1000, abs=30)


def test_a_related_format_may_be_asked_for(fx: Run, animate: Run) -> None:
    ffmpeg(f"{ORANGE} in.mp4")
    fx("in.mp4", "out.webm", options="-f matroska -c:v ffv1")
    assert codecs_of("out.webm") == ["ffv1"]
    animate("out.mp4", "--fps", 2, "--encoder-options=-f ismv")
    assert (probe("out.mp4")["format"]["tags"]["major_brand"], len(times_of("out.mp4"))) == ("isml", 4)


def test_vp8_keeps_transparency(fx: Run) -> None:
    ffmpeg("-f lavfi -i color=red@0.5:16x16:r=10:d=0.3,format=rgba -c:v ffv1 in.mkv")
    assert fx("in.mkv", "out.webm", options="-c:v libvpx") == ""
    assert np.abs(samples_of("out.webm", "rgba", "-c:v libvpx")[3::4] - 127).max() <= 2


def test_a_filter_graph_may_work_on_the_sound(fx: Run) -> None:
    ffmpeg(f"{ORANGE} {TONE} in.mp4")
    fx("in.mp4", "out.mp4", options="-filter_complex [1:a]volume=2[a] -map 0:v -map [a]")
    assert codecs_of("out.mp4") == ["h264", "aac"]


def test_a_file_with_no_video_is_named(fx: Run) -> None:
    Path("in.mp4").write_text("not a video")
    assert "in.mp4: error: ffmpeg cannot read a video" in fx("in.mp4", "out.mp4", status=1)


def test_a_video_keeps_a_link_its_permissions_and_a_pipe(animate: Run) -> None:
    Path("real.y4m").touch(0o600)
    os.mkfifo("pipe")
    for name, target in ("link.y4m", "real.y4m"), ("piped.y4m", "pipe"):
        Path(name).symlink_to(target)
    animate("link.y4m", "--fps", 1)
    assert Path("link.y4m").is_symlink()
    assert Path("real.y4m").stat().st_mode & 0o777 == 0o600
    with ThreadPoolExecutor() as pool:
        piped = pool.submit(Path("pipe").read_bytes)
        animate("piped.y4m", "--fps", 1)
    assert piped.result() == Path("real.y4m").read_bytes() != b""


def test_an_interrupted_video_leaves_no_file(druse: Druse, svg: Callable[..., str]) -> None:
    wrapper = Path("ffmpeg").resolve()
    wrapper.write_text(f'#!/bin/sh\ncase "$*" in *.tmp) kill -INT $PPID;; esac\nexec {FFMPEG} "$@"\n')
    wrapper.chmod(0o755)
    # That is more than the pipe holds, so the signal comes before the last frame.
    result = druse("animate", svg(MOVER), "-o", "out.mp4", "--ffmpeg", wrapper, "--duration", 100, status=1)
    assert "interrupted" in result.stderr
    assert sorted(file.name for file in Path().iterdir()) == ["ffmpeg", "in.svg"]
