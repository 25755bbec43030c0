import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from using import (
    ENVIRONMENT,
    NO_DRIVER,
    RENDER,
    ROOT,
    assert_draws_the_map,
    assert_no_path_of_this_machine,
    assert_weighs_a_program,
    libraries_used,
    run,
    run_bare,
)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    run(ROOT / "dev", "bundle")
    run("tar", "--extract", "--file", ROOT / "build/druse.tar.xz", cwd=folder)
    return folder / "druse"


def test_it_draws_with_no_vulkan_and_no_library_of_the_environment(bundle, tmp_path):
    copy = shutil.copytree(bundle, tmp_path / "copy", ignore=shutil.ignore_patterns("libvulkan*", "libwgpu*"))
    assert_draws_the_map(copy / "bin/druse", *RENDER, **NO_DRIVER)
    others = {path for path in libraries_used(copy / "bin/druse", *RENDER) if not path.is_relative_to(copy)}
    assert {re.match(r"[a-z_]+", path.name)[0] for path in others} <= {
        "ld", "libc", "libm", "libdl", "libpthread", "librt", "libgcc_s",
    }  # fmt: skip


def test_it_draws_on_the_hosts_driver(bundle):
    assert_draws_the_map(bundle / "bin/druse", *RENDER, "--backend", "tile")


def test_it_weighs_a_program(bundle):
    assert_weighs_a_program(bundle / "bin/druse")


def test_it_holds_no_path_of_this_machine(bundle):
    assert_no_path_of_this_machine(bundle)


def test_it_decodes_avif_without_the_av1_encoders(bundle):
    assert not [file for file in bundle.glob("lib/*") if re.match("libaom|librav1e|libSvtAv1Enc", file.name)]
    assert all((bundle / "licenses" / name / "SPDX").is_file() for name in ("libavif16", "dav1d", "lcms2"))
    run_bare(bundle / "bin/druse", "fx", ROOT / "fuzz/findings/image/seed-alpha.avif", "-o", "avif.png")
    assert Image.open("avif.png").getpixel((0, 0)) == pytest.approx((200, 80, 70, 128), abs=2)


def test_it_reads_a_legacy_encoding_through_icu(bundle):
    # U+25A0, a black square, is 81 A1.
    text = Path("map.svg").read_text().replace("<rect", "<title>\u25a0</title><rect")
    Path("map.svg").write_bytes(f'<?xml version="1.0" encoding="Shift_JIS"?>{text}'.encode("shift_jis"))
    assert_draws_the_map(bundle / "bin/druse", *RENDER)


def test_font_rules_are_the_hosts_alone(bundle):
    rules = {file.resolve() for file in Path("/etc/fonts/conf.d").glob("[0-9]*.conf")}
    if not rules:
        pytest.skip("this machine has no Fontconfig settings")
    for program in (bundle / "bin/druse", ROOT / "build/bin/druse"):
        output = run_bare(program, *RENDER, FC_DEBUG="1024", HOME=str(Path.cwd()))
        loaded = {
            Path(file).resolve() for file in re.findall(r"Loading config file from (/\S+) done", output)
        }
        assert loaded - {Path("/etc/fonts/local.conf")} == rules


def test_built_in_rules_serve_a_machine_with_fonts_but_no_fontconfig(bundle, tmp_path):
    # Fontconfig takes this folder for the whole file system. Its rules know Inconsolata as a monospace font.
    fonts = tmp_path / "machine/usr/share/fonts"
    fonts.mkdir(parents=True)
    shutil.copy(ENVIRONMENT / "fonts/Inconsolata-Regular.ttf", fonts)
    environment = {"HOME": str(tmp_path), "FONTCONFIG_SYSROOT": str(tmp_path / "machine")}

    def picture(family):
        text = f'<text y="20" font-family="{family}">iiii</text>'
        Path("text.svg").write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="80" height="30">{text}</svg>'
        )
        command = [bundle / "bin/druse", "render", "text.svg", "-o", "text.png"]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (result.returncode, result.stderr) == (0, "")
        return Image.open("text.png").tobytes()

    assert picture("monospace") == picture("Inconsolata") != picture("DejaVu Sans")
