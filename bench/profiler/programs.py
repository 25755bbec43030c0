"""Measure how often `druse weigh` names what is planted in a C program and in a wgpu-py one.

Beside this folder it needs `druse`, the built `webgpu_map`, and a Python that has wgpu.
"""

import argparse
import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from harness import Trial, causes, run_checks, score

PROGRAMS = Path(__file__).resolve().parent / "programs"


def plants(weight: int, size_px: int) -> dict[str, tuple[str, str, list[float | str]]]:
    """Return the pass, the cause, and the programs' octaves, draws, instances and sprite size."""
    # Half a pixel wide. A smaller one would snap to nothing when the viewport shrinks, and cost less.
    speck = 0.5 / size_px
    return {
        "fill": ("ground", "fill", [100 * weight, 1, 16, 0.02]),
        "mesh": ("ground", "fill", [100 * weight, 1, 16, 0.02, "tiled"]),
        "overdraw": ("sprites", "overdraw", [1, 1, 200 * weight, 0.7]),
        "geometry": ("sprites", "geometry", [1, 1, 30_000 * weight**3, speck]),
        "draw-calls": ("sprites", "submission", [1, 3000 * weight, 1, speck]),
    }


def c_program(trial: Trial) -> list[str | Path]:
    # A bundle has wgpu-native under a name of its own.
    libraries = trial.programs.resolve().parent / "lib"
    for library in libraries.glob("libwgpu_native-*.so"):
        (trial.folder / "libwgpu_native.so").symlink_to(library)
        search_path = [str(trial.folder), str(libraries), *filter(None, [os.getenv("LD_LIBRARY_PATH")])]
        return ["env", f"LD_LIBRARY_PATH={':'.join(search_path)}", trial.programs / "webgpu_map"]
    return [trial.programs / "webgpu_map"]


def check(language: str, trial: Trial) -> bool:
    program = c_program(trial) if language == "C" else [trial.arguments.python, PROGRAMS / "map.py"]
    output = trial.folder / "report.json"
    outcomes = []
    for plant, (hottest, bound, numbers) in plants(trial.arguments.weight, trial.arguments.size).items():
        for _ in trial.runs(3):
            output.unlink(missing_ok=True)
            arguments = [PROGRAMS / "map.wgsl", *map(str, [trial.arguments.size, 10, *numbers])]
            command = [trial.programs / "druse", "weigh", "--json", "-o", output, "--", *program, *arguments]
            done = subprocess.run(command, capture_output=True, text=True)
            if not output.exists():
                sys.exit(done.stderr)
            report = json.loads(output.read_text())
            found = (report["hottest"], report["bound"])
            print(f"  {plant}: {found} on {report['adapter']}, {causes(report)}", flush=True)
            outcomes.append(found == (hottest, bound))
    return score(f"The planted pass and cause of a program in {language} are named", outcomes, len(outcomes))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--size", type=int, default=1024, help="a multiple of 64; 256 suits a software driver"
    )
    parser.add_argument(
        "--weight", type=int, default=4, help="multiplies each plant; 1 suits a software driver"
    )
    parser.add_argument("--python", default=sys.executable, help="one that has wgpu")
    sys.exit(run_checks(parser, {"c": partial(check, "C"), "python": partial(check, "Python")}))
