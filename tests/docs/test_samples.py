"""Runs the manual's samples, in a folder that holds the files which they name.

A block marked `sh manual` needs a window, a GPU or minutes, so only its commands and flags are checked.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from samples import PAGES, ROOT, samples

# It is narrow so that frames of 1600 px are quick on a software driver.
MAP = """<svg xmlns="http://www.w3.org/2000/svg" width="200" height="4">
<path class="road" d="M0 1H200" stroke="gray"/><path id="route" d="M0 3L200 2" stroke="blue"/>
</svg>"""
SPINNER = """<svg xmlns="http://www.w3.org/2000/svg" width="180" height="2">
<rect width="2" height="2"><animate attributeName="x" to="178" dur="0.1s"/></rect>
</svg>"""
# The tests run after a build and inside the environment.
DEV = '#!/bin/sh\n[ "$1" = build ] || { [ "$1" = run ] && shift && exec "$@"; }\n'


def each(*languages, where=lambda sample: True):
    chosen = list(filter(where, samples(*languages)))
    return pytest.mark.parametrize("sample", chosen, ids=[sample.name for sample in chosen])


@pytest.fixture
def build(program):
    return Path(program).parents[1]


@pytest.fixture
def run(build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("fonts", "icons", "drawings"):
        Path(folder).mkdir()
    for name in ("map", "icon", "upload", "diagram", "icons/a", "drawings/a"):
        Path(f"{name}.svg").write_text(MAP)
    Path("spinner.svg").write_text(SPINNER)
    shutil.copy(ROOT / "tests/cli/clips/hlg.mp4", "clip.mp4")
    Path("warm.wgsl").write_text(samples("wgsl")[0].code)
    Path("dev").write_text(DEV)
    Path("dev").chmod(0o755)
    for folder in (ROOT / "assets", ROOT / "examples"):
        shutil.copytree(folder, folder.name)
    Path("build").symlink_to(build)
    monkeypatch.setenv("PATH", str(build / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(build / "python"))

    def output_of(*command):
        result = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert result.returncode == 0, result.stdout + result.stderr
        for picture in Path().glob("*.png"):
            assert Image.open(picture).convert("RGBA").getbbox(), f"{picture} is blank"
        return result.stdout

    return output_of


def test_every_sample_is_of_a_kind_that_is_tested():
    # The package checks build the CMake samples, tests/web runs those for the web, and `text` is output.
    known = {"c", "cpp", "python", "wgsl", "json", "sh", "sh manual", "cmake", "js", "html", "text"}
    assert [sample.name for sample in samples() if sample.language not in known] == []
    assert [page.name for page in PAGES if "\n\n    " in re.sub(r"(?s)```.*?```", "", page.read_text())] == []


@each("c", "cpp", where=lambda sample: sample.is_program)
def test_a_whole_program_runs(run, build, sample):
    run(build / "tests" / f"doc_{sample.name}")


@each("python")
def test_python_runs(run, sample):
    Path("sample.py").write_text(sample.code)
    run(sys.executable, "sample.py")


@each("wgsl")
def test_a_shader_runs(run, sample):
    Path("sample.wgsl").write_text(sample.code)
    run("druse", "fx", "map.svg", "-o", "out.png", "--shader", "sample.wgsl")


@each("json")
def test_json_has_the_keys_of_the_real_output(run, sample):
    real = json.loads(run("druse", "render", "map.svg", "-o", "map.png", "--json"))
    assert json.loads(sample.code).keys() == real["files"][0].keys()


@each("sh")
def test_commands_run(run, sample):
    if re.search(r"\.(apng|gif|mkv|mov|mp4|webm)\b", sample.code) and not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is optional, and is not on the PATH")
    run("bash", "-euo", "pipefail", "-c", sample.code)


@each("sh", "sh manual")
def test_commands_name_only_what_exists(run, build, sample):
    run("bash", "-n", "-c", sample.code)
    for command, arguments in re.findall(r"(?:^|bin/|& )druse (\w+)([^#&|\n]*)", sample.code, re.MULTILINE):
        flags = re.compile(r"(?<![\w-])--?[a-z][\w-]*")
        assert set(flags.findall(arguments)) <= set(flags.findall(run("druse", command, "--help")))
    for command, arguments in re.findall(r"\./dev (\S+)([\w ]*)", sample.code):
        assert f"\n  {command} " in run(ROOT / "dev", "help")
        if command == "build" and arguments.strip():
            run("ninja", "-C", build, "-t", "query", *arguments.split())
    for file in re.findall(r"(?<![\w/])(?:assets|bench|examples|scripts|tests)/[\w./]+", sample.code):
        assert (ROOT / file).exists()
