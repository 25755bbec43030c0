"""Small documents, and a way to run code in a Python of its own."""

import subprocess
import sys
import textwrap
from pathlib import Path

import druse

ROOT = Path(__file__).resolve().parents[2]
RED, BLUE, WHITE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [255] * 4, [0] * 4


def markup(body, root='width="40" height="20"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root}>\n{body}\n</svg>'


def parse(body, **options):
    return druse.parse(markup(body), **options)


# Its left half is red.
HALF = markup('<rect id="left" width="20" height="20" fill="red"/>')


def pixel(image, x, y):
    return image.pixels[y, x].tolist()


def run_python(*arguments, status=0, **options):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert result.returncode == status, f"{result.stdout}\n{result.stderr}"
    return result


def run_code(code, **options):
    """Run code that has `druse` and HALF, and whose crash would end the tests."""
    return run_python("-c", f"import druse\nHALF = {HALF!r}\n{textwrap.dedent(code)}", **options)
