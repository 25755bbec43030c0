"""Which back end draws, what the CPU's does without, and that threads change nothing."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image

SQUARE = '<rect x="10" y="5" width="20" height="10" fill="red"/>'
COMMANDS = [
    "render -o out.png",
    "animate --duration 0.1 --out-dir out",
    "bench --size 40 --workload pan --warmup 1 --frames 1 --repeats 1",
    "profile --size 40 --seconds 0.02",
    "contract --size 40",
]


@pytest.fixture
def bare(program, tmp_path, monkeypatch):
    """Run with no Vulkan driver. Return the JSON and the names of the libraries that were loaded."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        environment = {"VK_DRIVER_FILES": "/dev/null", "LD_DEBUG": "libs", "HOME": os.environ["HOME"]}
        command = [program, *arguments, "--json"]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
        assert result.returncode == 0, result.stderr[-2000:]
        libraries = set(re.findall(r"calling init: .*/lib([\w+]+)", result.stderr))
        assert "c" in libraries
        return json.loads(result.stdout), libraries

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_draws_with_no_driver(bare, svg, command):
    name, *options = command.split()
    assert bare(name, svg(SQUARE), *options)[0]["backend"] == "cpu"
    report, libraries = bare(name, "in.svg", *options, "--backend", "cpu", "--threads", "2")
    assert report["backend"] == "cpu"
    assert not libraries & {"vulkan", "wgpu_native"}


def test_a_one_off_picture_loads_nothing_for_a_gpu_a_window_or_fonts(bare, svg):
    for _ in "new", "replaced":
        report, libraries = bare(svg(SQUARE), "out.png")
        assert (report["backend"], report["adapter"]) == ("cpu", None)
        assert not libraries & {"vulkan", "wgpu_native", "glfw", "xcb", "fontconfig", "harfbuzz"}
        assert Image.open("out.png").getbbox() == (10, 5, 30, 15)
    assert "fontconfig" in bare(svg('<text y="15">a</text>'), "out.png")[1]


def test_adapters_lists_the_cpu_even_with_no_driver(bare, druse):
    listing, _ = bare("adapters")
    assert (listing["backend"], listing["adapter"], listing["adapters"]) == ("cpu", None, [])
    assert listing["cpu"]["threads"] >= 1
    assert listing["cpu"]["name"] in druse("adapters").stdout


def test_auto_never_takes_a_software_driver_unless_it_is_named(druse, svg):
    listing = json.loads(druse("adapters", "--json").stdout)
    [best] = [adapter for adapter in listing["adapters"] if adapter["name"] == listing["adapter"]][:1]

    def used(command, *flags):
        name, *options = command.split()
        report = json.loads(druse(name, svg(SQUARE), *options, *flags, "--json").stdout)
        return report["backend"], report["adapter"]

    render, _, bench, *_ = COMMANDS
    assert used(render) == used(render, "--backend", "cpu", "--adapter", best["name"]) == ("cpu", None)
    assert used(render, "--adapter", best["name"]) == ("tile", best["name"])
    assert used(render, "--backend", "slug") == ("slug", best["name"])
    assert used(bench) == (("cpu", None) if best["kind"] == "software" else ("tile", best["name"]))
    assert used(bench)[0] == listing["backend"]


def test_threads_change_no_pixel_and_no_message_of_a_batch(druse, svg):
    def body(index):
        circles = "".join(
            f'<circle cx="{at * 7 % 300}" cy="{at * 13 % 200}" r="{index + 2.3}" opacity=".4"/>'
            for at in range(2000 if index % 5 == 0 else 9)
        )
        return "<g>" if index % 7 == 3 else f'{circles}<image href="missing-{index}.png"/>'

    files = [svg(body(index), 'width="300" height="200"', f"{index}.svg") for index in range(20)]

    def draw(threads):
        result = druse("render", *files, "--out-dir", "out", "--threads", threads, "--json", status=1)
        assert [entry["file"] for entry in json.loads(result.stdout)["files"]] == files
        return result.stderr, {path.name: Image.open(path).tobytes() for path in Path("out").iterdir()}

    messages, pictures = draw(4)
    assert [line.split(":")[0] for line in messages.splitlines()] == files
    assert len(pictures) == 17
    # These replace the pictures, which takes another way.
    for threads in 1, 7:
        assert draw(threads) == (messages, pictures)
    druse("0.svg", "alone.png", "--threads", 3)
    assert Image.open("alone.png").tobytes() == pictures["0.png"]


def test_pictures_too_large_to_draw_side_by_side_are_whole(druse, svg):
    files = [svg(SQUARE, name=f"{index}.svg") for index in range(3)]
    files += [svg(SQUARE, 'width="40" height="2"', f"thin-{index}.svg") for index in range(13)]
    druse("render", *files, "--out-dir", "out", "-w", 3000, "--threads", 16, "--quiet")
    assert {Image.open(f"out/{index}.png").getbbox() for index in range(3)} == {(750, 375, 2250, 1125)}
