"""What the scripts of the accuracy benchmark share. It needs only Python's standard library."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any


class Trial:
    """The programs under test, and a folder for their input."""

    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments = arguments
        self.programs: Path = arguments.bin
        self.folder = folder

    def runs(self, full_count: int) -> range:
        """Return the runs of a check, which --runs may make fewer."""
        return range(min(full_count, self.arguments.runs or full_count))

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def run(self, program: str, *arguments: str | Path) -> tuple[Any, str]:
        """Return the JSON that it prints, and its messages if it exits with 1."""
        done = subprocess.run([self.programs / program, *arguments], capture_output=True, text=True)
        if not done.stdout:
            sys.exit(done.stderr)
        return json.loads(done.stdout), done.stderr if done.returncode != 0 else ""


Check = Callable[[Trial], bool]


def score(claim: str, outcomes: list[bool], least: int, of: int | None = None) -> bool:
    """Print and return whether the claim holds in `least` runs `of` that many, or in that share of fewer."""
    needed = math.ceil(least * len(outcomes) / of) if of else least
    print(f"{claim}: {sum(outcomes)} of {len(outcomes)}; {needed} needed", flush=True)
    return sum(outcomes) >= needed


def causes(report: Any) -> str:
    times = {key: value for key, value in report["diagnosis"].items() if key.endswith("_ms")}
    parts = ", ".join(f"{key} {value:.3f}" for key, value in times.items())
    return f"{report['real_load']['median_ms']:.3f} ms ({parts}), timers {report['timers']['verdict']}"


def run_checks(parser: argparse.ArgumentParser, checks: Mapping[str, Check]) -> int:
    """Add the common flags to a script's own, run the checks that they name, and return the exit status."""
    parser.add_argument("--check", action="append", choices=checks, help="all of them by default")
    parser.add_argument("--runs", type=int, help="at most this many for each check, for a quick look")
    parser.add_argument(
        "--bin", type=Path, default=Path(__file__).parent / "../../build/bin", help="the folder of programs"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(arguments, Path(folder))
        passed = [checks[name](trial) for name in arguments.check or checks]
    return 0 if all(passed) else 1
