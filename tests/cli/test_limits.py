from pathlib import Path

import pytest

THREE_ELEMENTS = '<rect width="9" height="9"/><circle r="5"/>'


@pytest.mark.parametrize(
    "command",
    [
        "render -o out.png",
        "animate --duration 1 --out-dir out",
        "fx --filter blur(1px) -o out.png",
        "bench",
        "profile",
    ],
)
@pytest.mark.parametrize("flag", ["--max-elements 2", "--max-drawing-work 1000", "--timeout 0.000001"])
def test_each_command_refuses_a_file_past_a_limit_and_names_the_flag(druse, svg, command, flag):
    name, *options = command.split()
    stderr = druse(name, svg(THREE_ELEMENTS), *options, *flag.split(), status=1).stderr
    assert "in.svg" in stderr
    assert f"(raise it with {flag.split()[0]})" in stderr


def test_a_file_at_the_limit_is_loaded(druse, svg):
    druse("render", svg(THREE_ELEMENTS), "--query-all", "--max-elements", 3)


@pytest.mark.parametrize("name", ["-", "/dev/zero"])
def test_endless_input_is_refused(druse, name):
    with Path("/dev/zero").open() as zeros:
        result = druse("render", name, "--query-all", "--max-bytes", 100_000, stdin=zeros, status=1)
    assert "--max-bytes" in result.stderr


def test_fx_holds_its_own_filters_to_the_limit(druse, svg):
    command = ["fx", svg(THREE_ELEMENTS), "--filter", "blur(2px)", "-o", "out.png", "--max-filter-work"]
    druse(*command, 10_000_000)
    assert "--max-filter-work" in druse(*command, 1000, status=1).stderr


@pytest.mark.parametrize(
    ("at", "past"), [("--duration 1000000", "--duration 1000001"), ("-w 8192", "-w 8193")]
)
def test_an_animation_has_a_most_frames_and_pixels(druse, svg, at, past):
    # The missing adapter ends the command once its plan has been accepted.
    command = [
        "animate",
        svg("", 'width="9" height="9"'),
        "--out-dir",
        "out",
        "--fps",
        1,
        "--adapter",
        "none",
    ]
    length = [] if "--duration" in at else ["--duration", 1]
    assert "adapter" in druse(*command, *length, *at.split(), status=1).stderr
    assert (
        f"with {'--width' if length else '--duration'})"
        in druse(*command, *length, *past.split(), status=1).stderr
    )
