"""The program loads a shared library only when it has work for it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ["DRUSE_PROGRAM"])
# The last three are empty, and some of conda's libraries still name them.
C_RUNTIME = {"ld-linux-x86-64", "libc", "libm", "libgcc_s", "libdl", "libpthread", "librt"}


def libraries_loaded(*arguments, cwd=None):
    command = [PROGRAM, *arguments]
    result = subprocess.run(command, cwd=cwd, env={"LD_DEBUG": "files"}, capture_output=True, check=True)
    files = re.findall(r"calling init: (\S+)", result.stderr.decode(errors="replace"))
    return {Path(file).name.partition(".so")[0] for file in files}


def without(library, folder):
    """A copy of the program whose stubs name a library that does not exist."""
    copy = shutil.copy(PROGRAM, folder)
    mark = b"druse-delay-load:lib"
    assert mark + library.encode() in PROGRAM.read_bytes()
    Path(copy).write_bytes(
        PROGRAM.read_bytes().replace(mark + library.encode(), mark + library.upper().encode())
    )
    return copy


def test_the_program_starts_with_the_c_runtime_alone():
    assert {"libc"} <= libraries_loaded("--version") <= C_RUNTIME


def test_a_picture_loads_only_the_libraries_that_its_content_needs(tmp_path):
    def loaded_for(content):
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">{content}</svg>'
        (tmp_path / "in.svg").write_text(f'<?xml version="1.0" encoding="UTF-8"?>{svg}')
        return libraries_loaded("in.svg", "out.png", cwd=tmp_path) - C_RUNTIME

    assert loaded_for('<circle r="4"/>') == {"libxml2", "libhwy", "libdruse_stand_in", "libisal"}
    with_text = loaded_for('<text y="8">a</text>')
    assert {"libfontconfig", "libharfbuzz"} <= with_text
    assert not with_text & {"libwgpu_native", "libvulkan", "libstdc++", "libicuuc"}


@pytest.mark.parametrize(
    ("library", "arguments"),
    [("wgpu_native", ["render", "--backend=tile", "-o", "out.png"]), ("xml2", ["render", "-o", "out.png"])],
)
def test_a_missing_library_is_named_in_an_error(tmp_path, library, arguments):
    (tmp_path / "in.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>')
    command = [without(library, tmp_path), *arguments, "in.svg"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode > 0
    assert f"cannot load a library that Druse needs for this: lib{library.upper()}.so" in result.stderr
    assert not (tmp_path / "out.png").exists()
