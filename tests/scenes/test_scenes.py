"""Our own scenes against their golden pictures, and against the frame contract.

To renew the goldens, run `build/bin/druse render tests/scenes/*.svg --skip-system-fonts --out-dir
tests/scenes`, then look at each one that changed beside a browser's picture of the same file.
"""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

FOLDER = Path(__file__).parent
PROJECT = FOLDER.parent.parent
GOLDENS = {scene: scene.with_suffix(".png") for scene in sorted(FOLDER.glob("*.svg"))}
GOLDENS[PROJECT / "assets/demo.svg"] = PROJECT / "docs/images/demo.png"


def premultiplied(path):
    return np.asarray(Image.open(path).convert("RGBA").convert("RGBa")).astype(int)


def local_range(image):
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(image, ((1, 1), (1, 1), (0, 0)), "edge"), (3, 3), (0, 1)
    )
    return np.ptp(windows, axis=(3, 4)).max(axis=2)


@pytest.mark.parametrize("scene", GOLDENS, ids=lambda scene: scene.stem)
def test_scene_matches_its_golden(druse, scene, backend):
    druse("render", scene, "--strict", "--skip-system-fonts", "-o", "actual.png", "--backend", backend)
    actual, golden = premultiplied("actual.png"), premultiplied(GOLDENS[scene])
    assert actual.shape == golden.shape
    # GPUs round differently, and may place an edge up to a quarter of a pixel apart.
    wrong = np.abs(actual - golden).max(axis=2) > 3 + local_range(golden) / 4
    assert not wrong.any(), f"{wrong.sum()} pixels differ, first at (y, x) = {np.argwhere(wrong)[0]}"


def test_the_slug_back_end_resembles_the_goldens(druse):
    druse("render", *GOLDENS, "--backend", "slug", "--strict", "--skip-system-fonts", "--out-dir", ".")
    for scene, path in GOLDENS.items():
        golden = premultiplied(path)
        # Two rays only estimate the area of a pixel that holds a corner or several edges.
        wrong = np.abs(premultiplied(f"{scene.stem}.png") - golden).max(axis=2) > 12 + local_range(golden) / 2
        assert wrong.mean() < 0.001, scene.name


@pytest.mark.parametrize("backend", ["cpu", "tile", "slug"])
def test_every_scene_keeps_the_frame_contract(druse, backend):
    result = druse("contract", FOLDER, PROJECT / "assets", "--strict", "--backend", backend)
    assert result.stdout == f"contract: {len(GOLDENS)} passed, 0 failed, 0 skipped\n"
