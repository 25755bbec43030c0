"""Checks the tilted-map example against a pinhole camera that is worked out here on its own."""

import math
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

Output = tuple[np.ndarray, str]

TILT = math.radians(55)
SKY, PAPER, POND = 26, 0xF2, 0x5A  # Their red channels.


@pytest.fixture(scope="module")
def output(tmp_path_factory: pytest.TempPathFactory) -> Output:
    picture = tmp_path_factory.mktemp("tilted") / "map.png"
    program = Path(os.environ["DRUSE_PROGRAM"]).with_name("tilted_map")
    run = subprocess.run([program, picture], capture_output=True, text=True, check=True)
    return np.asarray(Image.open(picture).convert("RGB")).astype(float), run.stdout


def project(x: float, y: float, height: float = 0) -> tuple[float, float]:
    eye = np.array([500, 600 + 1100 * math.sin(TILT), 1100 * math.cos(TILT)])
    forward = np.array([0, -math.sin(TILT), -math.cos(TILT)])
    down = np.array([0, math.cos(TILT), -math.sin(TILT)])
    ray = np.array([x, y, height]) - eye
    return 450 + 720 * ray[0] / (ray @ forward), 250 + 720 * (ray @ down) / (ray @ forward)


def map_y(row: int) -> float:
    """The map's y in the middle of a row of pixels."""
    slope = (row + 0.5 - 250) / 720
    return 600 + 1100 * slope / (math.cos(TILT) + slope * math.sin(TILT))


def edge(line: np.ndarray, near: float, before: int, after: int) -> float:
    """Where a line of pixels passes from one level to another, from the coverage around that place."""
    first = int(near) - 4
    return first + float(((line[first : first + 9] - after) / (before - after)).sum())


def test_the_edges_of_the_sheet_are_where_the_camera_puts_them(output: Output) -> None:
    red = output[0][..., 0]
    for row in range(140, 470, 10):
        left, right = project(0, map_y(row))[0], project(1000, map_y(row))[0]
        if left > 5:
            assert edge(red[row], left, SKY, PAPER) == pytest.approx(left, abs=0.15)
            assert edge(red[row], right, PAPER, SKY) == pytest.approx(right, abs=0.15)
    for x in (100, 450, 950):
        column, far = project(x, 0)
        assert edge(red[:, int(column)], far, SKY, PAPER) == pytest.approx(far, abs=0.15)
    for x in (300, 700):
        column, near = project(x, 1000)
        assert edge(red[:, int(column)], near, PAPER, SKY) == pytest.approx(near, abs=0.15)


def test_a_circle_becomes_the_right_ellipse(output: Output) -> None:
    red = output[0][..., 0]
    for row in range(int(project(780, 865)[1]), int(project(780, 925)[1]), 3):
        half_chord = math.sqrt(60**2 - (map_y(row) - 895) ** 2)
        left, right = (project(780 + side * half_chord, map_y(row))[0] for side in (-1, 1))
        assert edge(red[row], left, PAPER, POND) == pytest.approx(left, abs=0.15)
        assert edge(red[row], right, POND, PAPER) == pytest.approx(right, abs=0.15)


def test_the_tower_hides_the_map_and_a_part_of_a_label(output: Output) -> None:
    picture = output[0]
    left, bottom = project(635, 590, 5)
    right, top = project(725, 590, 5)[0], project(635, 590, 215)[1]
    left = max(left, project(635, 590, 215)[0])
    wall = picture[int(top) : int(bottom), int(left) : int(right)]
    assert np.abs(wall - np.array([0.8, 0.3, 0.25]) * 0.8 * 255).max() <= 1

    # The label lies behind the tower, and sticks out on both sides.
    rows = slice(int(project(0, 395)[1]), int(project(0, 430)[1]))
    assert top < rows.start < rows.stop < bottom
    for low, high in ((540, 620), (800, 860)):
        assert picture[rows, int(project(low, 415)[0]) : int(project(high, 415)[0]), 0].min() < 80


def test_each_pass_is_timed_and_a_steady_frame_only_draws(output: Output) -> None:
    for label in ("tower", "map", "labels"):
        assert re.search(rf"^{label} +\d+\.\d+ ms$", output[1], re.MULTILINE)
    assert "2 draw calls, 0 buffer writes, 0 objects created" in output[1]
