"""The formats that commands write, and the files that they never replace."""

import io
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageCms

HALF = '<rect width="20" height="20" fill="red"/>'
FONT = Path(sys.prefix) / "fonts/DejaVuSans.ttf"


def linking(url, more=""):
    return f'<image href="{url}" width="40" height="20" {more}/>'


@pytest.fixture
def photo(tmp_path):
    """Write photo.png, and check at the end that it is unchanged."""
    file = tmp_path / "photo.png"
    Image.new("RGB", (4, 2), "blue").save(file)
    before = file.read_bytes()
    yield file
    assert file.read_bytes() == before
    assert not list(tmp_path.glob("**/.druse-*"))


@pytest.mark.parametrize(
    ("flags", "file", "kind"),
    [
        ("-o out.jpg", "out.jpg", "JPEG"),
        ("-o out.WEBP --quality 90", "out.WEBP", "WEBP"),
        ("-o out.tmp", "out.tmp", "PNG"),
        ("--out-dir out --format jpeg", "out/in.jpg", "JPEG"),
        ("-o - --format webp", "", "WEBP"),
    ],
)
def test_a_picture_has_the_format_that_is_named_and_says_that_it_is_srgb(druse, svg, flags, file, kind):
    result = druse("render", svg(HALF), *flags.split(), text=False)
    image = Image.open(io.BytesIO(result.stdout or Path(file).read_bytes()))
    assert image.format == kind
    assert image.convert("RGBA").getpixel((5, 5)) == pytest.approx((255, 0, 0, 255), abs=2)
    assert image.getpixel((39, 5))[-1] == (255 if kind == "JPEG" else 0)
    if kind == "PNG":
        assert "srgb" in image.info
    else:
        assert "sRGB" in ImageCms.getProfileDescription(io.BytesIO(image.info["icc_profile"]))


def test_a_jpeg_of_many_bands_is_whole(druse, svg):
    tall = svg('<rect y="5000" width="600" height="4000" fill="blue"/>', 'width="600" height="9000"')
    druse("render", tall, "-o", "out.jpg", "--max-memory", 16)
    image = Image.open("out.jpg")
    assert image.getpixel((9, 4990)) == (255, 255, 255)
    assert image.getpixel((599, 8999)) == pytest.approx((0, 0, 255), abs=2)


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("render in.svg -o out.pdf", 2, "cannot be written as .pdf"),
        ("render -o first.svg in.svg", 2, "cannot be written as .svg"),
        ("render -o first.svg in.svg in.svg", 2, "cannot be written as .svg"),
        ("profile --html first.svg in.svg", 2, "name it .html"),
        ("profile --trace first.svg in.svg", 2, "name it .json"),
        ("render in.svg -o out.png --format jpeg", 2, "the name says PNG"),
        ("render in.svg -o out.png --quality 50", 2, "PNG is lossless"),
        ("render in.svg -o out.jpg --quality 0", 2, "--quality"),
        ("render in.svg -o out.webp -w 16384", 1, "16383 px a side"),
        ("render in.svg -o out.webp -w 4000 --max-memory 64", 1, "raise --max-memory"),
    ],
)
def test_what_cannot_be_written_is_refused(druse, svg, command, status, words):
    svg(HALF)
    Path("first.svg").write_text("old")
    assert words in druse(*command.split(), status=status).stderr
    assert sorted(file.name for file in Path().iterdir()) == ["first.svg", "in.svg"]
    assert Path("first.svg").read_text() == "old"


@pytest.mark.parametrize(
    ("body", "flags"),
    [
        (linking("photo.png"), []),
        (linking("absent/../ph%6Fto.png#part"), []),
        (linking("photo.png", 'display="none"'), []),
        (linking("photo.png"), ["--no-external"]),
        ('<use href="parts.svg#part"/>', []),
        ("<style>@import 'photo.png';</style>", []),
        ("<style>@font-face{font-family:a;src:url(photo.png)}</style><text font-family='a'>a</text>", []),
    ],
)
def test_a_file_that_the_document_links_to_is_not_replaced(druse, svg, photo, body, flags):
    svg(linking("photo.png", 'id="part"'), name="parts.svg")
    result = druse("render", svg(body, name="photo.svg"), "--out-dir", ".", "--quiet", *flags, status=1)
    assert f"would replace the input {photo}" in result.stderr


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("target", "flags", "status"),
    [
        ("in.svg", [], 2),
        ("photo.png", [], 1),
        ("user.css", ["--stylesheet", "user.css"], 2),
        ("fonts/a.ttf", ["--use-font-file", "fonts/a.ttf"], 2),
        ("fonts/a.ttf", ["--use-fonts-dir", "fonts"], 1),
    ],
)
def test_no_input_is_replaced_through_another_name(druse, svg, photo, link, target, flags, status):
    svg(linking("photo.png") + '<text y="9">a</text>')
    Path("user.css").write_text("text { fill: red }")
    Path("fonts").mkdir()
    shutil.copyfile(FONT, "fonts/a.ttf")
    before = Path(target).read_bytes()
    link(target, "out.png")
    assert (
        "would replace the input" in druse("render", "in.svg", "-o", "out.png", *flags, status=status).stderr
    )
    assert Path(target).read_bytes() == before


@pytest.mark.parametrize("order", ["photo a b c user", "user photo a b c", "a b c user photo"])
def test_a_batch_spares_what_any_input_links_to_and_replaces_the_rest(druse, svg, photo, backend, order):
    stems = order.split()
    files = [svg(linking("photo.png") if stem == "user" else HALF, name=f"{stem}.svg") for stem in stems]
    for stem in "a", "c", "user":
        Path(f"{stem}.png").write_text("old")
    result = druse("render", *files, "--out-dir", ".", "--json", "--backend", backend, status=1)
    results = json.loads(result.stdout)["files"]
    assert [(result["file"], result["output"]) for result in results] == [
        (f"{stem}.svg", None if stem == "photo" else f"./{stem}.png") for stem in stems
    ]
    assert Image.open("user.png").getpixel((5, 5)) == (0, 0, 255, 255)
    assert all(Image.open(f"{stem}.png").getpixel((5, 5)) == (255, 0, 0, 255) for stem in "abc")


def test_a_read_only_file_is_not_replaced(druse, svg, photo):
    photo.chmod(0o444)
    files = [svg(HALF, name="photo.svg"), svg(HALF)]
    assert "read-only" in druse("render", files[0], "-o", photo, status=1).stderr
    assert "read-only" in druse("render", *files, "--out-dir", ".", status=1).stderr


def test_profile_and_bench_spare_linked_files(druse, svg, photo):
    Path("report.html").symlink_to(photo)
    svg(linking("photo.png"))
    assert "would replace the input" in druse("profile", "in.svg", "--html", "report.html", status=1).stderr
    Path("first.idle.png").symlink_to(photo)
    quick = ["--workload", "idle", "--size", 16, "--warmup", 0, "--frames", 1, "--repeats", 1]
    result = druse("bench", svg(HALF, name="first.svg"), "in.svg", "--dump", ".", *quick, status=1)
    assert "would replace the input" in result.stderr


def test_fx_and_animate_write_each_format(druse, svg, photo):
    druse("fx", photo, "--filter", "invert(1)", "-o", "out.jpg", "--quality", 95)
    assert Image.open("out.jpg", formats=["JPEG"]).getpixel((0, 0)) == pytest.approx((255, 255, 0), abs=2)
    druse("fx", photo, "-o", "out.webp")
    assert Image.open("out.webp", formats=["WEBP"]).getpixel((0, 0)) == (0, 0, 255)
    druse("animate", svg(HALF), "--duration", 0.01, "--out-dir", ".", "--format", "webp")
    assert Image.open("in-0000.webp", formats=["WEBP"]).getpixel((0, 0)) == (255, 0, 0, 255)
    assert "written as .png" in druse("fx", photo, "-o", "out.tiff", status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        "fx in.svg -o photo.png",
        "fx plain.svg --filter url(in.svg#f) -o photo.png",
        "animate in.svg --duration 1 --out-dir .",
        "animate in.svg --duration 1 -o alias.gif",
    ],
)
def test_fx_and_animate_spare_linked_files(druse, svg, photo, command):
    svg('<filter id="f"><feImage href="photo.png"/></filter>')
    svg(HALF, name="plain.svg")
    for alias in "in-0000.png", "alias.gif":
        Path(alias).symlink_to(photo)
    assert "would replace the input" in druse(*command.split(), status=1).stderr


def test_a_cut_image_draws_what_it_has_and_fails_strict(druse, svg):
    Image.new("RGB", (40, 20), "blue").save("cut.png", compress_level=0)
    os.truncate("cut.png", 1300)
    warning = 'part of image "cut.png" not drawn: the PNG image is damaged: its data ends early'
    assert warning in druse("render", svg(linking("cut.png")), "-o", "out.png").stderr
    assert [Image.open("out.png").getpixel((5, y)) for y in (5, 15)] == [(0, 0, 255, 255), (0, 0, 0, 0)]
    assert warning in druse("render", "in.svg", "-o", "out.png", "--strict", status=1).stderr


def test_setting_up_a_colour_transform_counts_as_pixels(druse, svg):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.new("RGB", (1, 1)).save("dot.png", icc_profile=profile)
    command = ["render", svg(linking("dot.png")), "--query-all", "--max-image-pixels"]
    druse(*command, 128 * 128 + 1)
    assert "pixels of images" in druse(*command, 128 * 128, status=1).stderr
