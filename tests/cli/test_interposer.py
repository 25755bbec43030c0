"""What each change of a trial does to a replayed frame's pixels. The tests stand in for `druse weigh`."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


class Probe:
    def __init__(self, stream):
        self.stream = stream
        self.survey = json.loads(self.ask('{"survey": {}}'))

    def ask(self, request):
        self.stream.write(f"{request}\n".encode())
        self.stream.flush()
        return self.stream.readline()

    def run(self, **trial):
        reply = json.loads(self.ask(json.dumps({"run": {"frames": [{}], **trial}})))
        assert "error" not in reply
        return reply["frames"]

    def picture(self, **trial):
        self.run(**trial)
        width, height = map(int, self.ask("picture").split())
        return np.frombuffer(self.stream.read(4 * width * height), np.uint8).reshape(height, width, 4)[
            ..., :3
        ]


@pytest.fixture(scope="module")
def probe(program):
    """In engine.py's last frame: an indirect draw of 48 red instances, over a bundle of 32 green draws."""
    [library] = Path(program).parents[1].glob("lib*/druse/druse_interposer.so")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("")
        listener.listen()
        listener.settimeout(120)
        variables = {"LD_PRELOAD": str(library), "DRUSE_WEIGH_SOCKET": listener.getsockname()[1:].decode()}
        command = [sys.executable, Path(__file__).with_name("programs") / "engine.py"]
        with subprocess.Popen(
            command, env=os.environ | variables, stdout=subprocess.PIPE, text=True
        ) as engine:
            while True:
                with listener.accept()[0] as connection, connection.makefile("rwb") as stream:
                    if stream.readline() == b"last frame\n":
                        yield Probe(stream)
                        break
            assert "state 10\n" in engine.stdout.read()
    assert engine.returncode == 0


def blue_with(*rectangles):
    picture = np.full((64, 64, 3), BLUE, np.uint8)
    for color, rows, columns in rectangles:
        picture[rows, columns] = color
    return picture


TOP, BOTTOM, ALL = slice(32), slice(32, 64), slice(64)


def test_the_survey_lists_pipelines_with_their_draws(probe):
    elements = [(entry["label"], entry["pass"], entry["draws"]) for entry in probe.survey["elements"]]
    assert elements == [
        ("simulate", 0, 1),
        ("red", 1, 1),
        ("green", 2, 32),
        ("red", 2, 1),
        ("tone map", 3, 1),
    ]
    source = probe.survey["passes"][0]["source"]
    assert "@compute" in source["lines"][source["line"] - source["first_line"]]


@pytest.mark.parametrize(
    ("trial", "rectangles"),
    [
        ({}, [(RED, TOP, ALL), (GREEN, BOTTOM, ALL)]),
        ({"draw_factor": 3}, [(RED, TOP, ALL), (GREEN, BOTTOM, ALL)]),
        ({"scale": 0.5}, [(RED, slice(16), slice(32)), (GREEN, slice(16, 32), slice(32))]),
        ({"window": {"left": 0.25, "right": 0.5, "top": 0.75}}, [(GREEN, slice(48, 64), slice(16, 32))]),
        ({"window": {"right": 0, "bottom": 0}}, []),
        ({"density": 0.25}, [(RED, TOP, slice(24)), (GREEN, BOTTOM, np.arange(64) % 8 < 2)]),
        ({"elements_off": [2]}, [(RED, TOP, ALL)]),
        ({"elements_off": [3]}, [(GREEN, BOTTOM, ALL)]),
        ({"passes_off": [2]}, []),
    ],
)
def test_a_trial_changes_the_picture_as_it_says(probe, trial, rectangles):
    assert (probe.picture(**trial) == blue_with(*rectangles)).all()


def test_layers_are_counted_where_density_thins(probe):
    assert [entry["layers_per_pixel"] for entry in probe.survey["elements"]] == [0, 0, 1, 48 / 32, 0]


def test_frames_are_timed_as_asked(probe):
    frames = probe.run(frames=[{"kind": kind} for kind in ("passes", "off", "whole")] * 110)
    assert [[stamps["index"] for stamps in frame["stamps"]] for frame in frames] == [
        [0, 1, 2, 3],
        [],
        [0],
    ] * 110
