"""Measure how often the profiler is right about what was planted for it. Run it on an idle machine."""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import scenes

SLOWDOWN = 1.3
BASELINE_VEILS = 100


class Trial:
    """The programs under test, and a folder for their input."""

    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.programs: Path = arguments.bin
        self.flags: list[str] = ["--size", str(arguments.size), "--json", "--quiet"]
        self.folder = folder

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def run(self, program: str, *arguments: str | Path) -> tuple[Any, str]:
        """Return the JSON that it prints, and its messages if it exits with 1."""
        done = subprocess.run([self.programs / program, *arguments], capture_output=True, text=True)
        if not done.stdout:
            sys.exit(done.stderr)
        return json.loads(done.stdout), done.stderr if done.returncode != 0 else ""

    def profile(self, svg: Path, *flags: str | Path) -> tuple[Any, str]:
        return self.run("druse", "profile", svg, *self.flags, *flags)


def score(claim: str, outcomes: list[bool], least: int) -> bool:
    print(f"{claim}: {sum(outcomes)} of {len(outcomes)}; {least} needed", flush=True)
    return sum(outcomes) >= least


def causes(report: Any) -> str:
    parts = ", ".join(f"{key} {value:.3f}" for key, value in report["diagnosis"].items() if key != "bound")
    return f"{report['real_load']['median_ms']:.3f} ms ({parts}), timers {report['timers']['verdict']}"


def check_example(trial: Trial) -> bool:
    planted = {
        "overdraw": ("labels", "overdraw"),
        "fill": ("fill", "fill"),
        "draw-calls": ("lines", "submission"),
    }
    outcomes = []
    for plant, expected in planted.items():
        report, _ = trial.run("profile_map", plant, "--json")
        found = (report["hottest"], report["bound"])
        print(f"  {plant}: {found} on {report['adapter']}, {causes(report)}")
        outcomes.append(found == expected)
    return score("The example's planted pass and cause are named", outcomes, 3)


def check_bounds(trial: Trial) -> bool:
    outcomes = []
    for bound, generate in scenes.BOUND_BY.items():
        report, _ = trial.profile(trial.write(f"{bound}.svg", generate(random.Random(0))))
        print(f"  {bound}: {report['bound']} on {report['adapter']}, {causes(report)}")
        outcomes.append(report["bound"] == bound)
    return score("An SVG's cause is named", outcomes, 3)


def check_elements(trial: Trial) -> bool:
    outcomes = []
    for seed in range(10):
        text, lines = scenes.one_costly_group(seed)
        report, _ = trial.profile(trial.write("groups.svg", text))
        first = report["elements"][0]
        outcomes.append(first["line"] in lines)
        print(
            f"  {first['selector']}: {first['cost_ms']:.3f} of {report['real_load']['median_ms']:.3f} ms, "
            f"{'right' if outcomes[-1] else 'wrong'}"
        )
    return score("The costly group of twenty comes first", outcomes, 9)


def write_veils(trial: Trial, count: int) -> Path:
    return trial.write(f"veils-{count}.svg", scenes.document(scenes.veils(random.Random(0), count)))


def compare_twenty_times(trial: Trial, old: Path, new: Path) -> list[str]:
    """Return the complaints of each run. Every fifth gets a new baseline, since a baseline has noise too."""
    complaints = []
    changes = []
    for _ in range(4):
        baseline, _ = trial.profile(old)
        baseline_file = trial.write("baseline.json", json.dumps(baseline))
        for _ in range(5):
            report, complaint = trial.profile(new, "--baseline", baseline_file)
            complaints.append(complaint)
            changes.append(report["real_load"]["median_ms"] / baseline["real_load"]["median_ms"] - 1)
    print(
        f"  changes from {min(changes):+.1%} to {max(changes):+.1%}, median {statistics.median(changes):+.1%}"
    )
    return complaints


def check_steady(trial: Trial) -> bool:
    svg = write_veils(trial, BASELINE_VEILS)
    return score(
        "A run passes its own baseline", [not text for text in compare_twenty_times(trial, svg, svg)], 20
    )


def check_slowdown(trial: Trial) -> bool:
    # Part of a frame's cost is fixed, so `druse bench` finds how many more layers make it 30% slower.
    old = write_veils(trial, BASELINE_VEILS)
    count = round(BASELINE_VEILS * SLOWDOWN)
    for _ in range(2):
        flags = ("--workload", "redraw", "--warmup", "5", "--frames", "10", "--repeats", "9", *trial.flags)
        report, _ = trial.run("druse", "bench", old, write_veils(trial, count), *flags)
        old_ms, new_ms = (scene["workloads"]["redraw"]["ms"] for scene in report["scenes"])
        count = BASELINE_VEILS + round(
            (count - BASELINE_VEILS) * (SLOWDOWN - 1) / max(new_ms / old_ms - 1, 0.1)
        )
    complaints = compare_twenty_times(trial, old, write_veils(trial, count))
    return score("A 30% slowdown is caught", ["regression: the real load" in text for text in complaints], 19)


CHECKS = {
    "example": check_example,
    "bounds": check_bounds,
    "elements": check_elements,
    "steady": check_steady,
    "slowdown": check_slowdown,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="append", choices=CHECKS, help="all of them by default")
    parser.add_argument("--size", type=int, default=1600, help="400 suits a software driver")
    parser.add_argument(
        "--bin",
        type=Path,
        default=Path(__file__).parent / "../../build/bin",
        help="the folder of druse and profile_map",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(arguments, Path(folder))
        passed = [CHECKS[name](trial) for name in arguments.check or CHECKS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
