"""Count the SVG files under a folder of resvg's test suite that Druse draws like the PNG beside them."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image

PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/druse"
# The settings that the suite's references were drawn with.
FLAGS = [
    *("--font-size", "12", "--skip-system-fonts", "--quiet"),
    *("--serif-family", "Noto Serif", "--sans-serif-family", "Noto Sans", "--monospace-family", "Noto Mono"),
    *("--cursive-family", "Yellowtail", "--fantasy-family", "Sedgwick Ave Display"),
]


def premultiplied(file: Path) -> npt.NDArray[np.int16]:
    return np.asarray(Image.open(file).convert("RGBA").convert("RGBa"), dtype=np.int16)


def mismatch(picture: Path, reference: Path) -> float:
    """Return the share of pixels that are off by more than 12 plus half the range around them."""
    if not picture.exists():
        return 1
    actual, expected = premultiplied(picture), premultiplied(reference)
    if abs(len(actual) - len(expected)) > 1 or actual.shape[1] != expected.shape[1]:
        return 1
    actual, expected = actual[: len(expected)], expected[: len(actual)]
    padded = np.pad(expected, ((1, 1), (1, 1), (0, 0)), "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3, 1))
    allowed = 12 + np.ptp(windows, axis=(3, 4, 5)).max(axis=2) / 2
    return float((np.abs(actual - expected).max(axis=2) > allowed).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="the folder that holds the suite's fonts and resources")
    parser.add_argument("folder", type=Path, help="the tests to run")
    parser.add_argument("--width", default="300", help="of the references")
    parser.add_argument("--share", type=float, default=0.0015, help="of pixels that may mismatch")
    parser.add_argument("--backend", choices=["cpu", "tile", "slug"], default="cpu")
    options = parser.parse_args()
    flags = [*FLAGS, "-w", options.width, "--backend", options.backend]
    flags += ["--allow-dir", options.suite, "--use-fonts-dir", options.suite / "fonts"]

    files = sorted(file for file in options.folder.rglob("*.svg") if file.with_suffix(".png").exists())
    if not files:
        parser.error(f"{options.folder} holds no SVG file with a PNG beside it")
    passed = 0
    for folder in sorted({file.parent for file in files}):
        batch = [file for file in files if file.parent == folder]
        with tempfile.TemporaryDirectory() as output:
            subprocess.run([PROGRAM, "render", *flags, "--out-dir", output, *batch], check=False)
            for file in batch:
                share = mismatch(Path(output, f"{file.stem}.png"), file.with_suffix(".png"))
                passed += share <= options.share
                if share > options.share:
                    print(f"{file}: {share:.2%} of pixels mismatch")
    print(f"{passed} of {len(files)} pass on {options.backend}")


if __name__ == "__main__":
    main()
