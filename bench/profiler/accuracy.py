"""Measure how often the profiler is right about what was planted for it. Run it on an idle machine."""

import argparse
import json
import random
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import scenes
from harness import Trial, causes, run_checks, score

SLOWDOWN = 1.3
BASELINE_VEILS = 100
# When a pass with this share of the frame doubles, the real load stays within what a baseline allows.
PASS_SHARE = 0.08


def common_flags(trial: Trial) -> list[str]:
    return ["--size", str(trial.arguments.size), "--backend", trial.arguments.backend, "--json", "--quiet"]


def profile(trial: Trial, svg: Path, *flags: str | Path) -> tuple[Any, str]:
    seconds = ["--seconds", str(trial.arguments.seconds)] if trial.arguments.seconds else []
    return trial.run("druse", "profile", svg, *common_flags(trial), *seconds, *flags)


def real_load(report: Any) -> float:
    return float(report["real_load"]["median_ms"])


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


def check_trust(trial: Trial) -> bool:
    outcomes = []
    for _ in trial.runs(10):
        timers = trial.run("profile_map", "3000-draws", "--json")[0]["timers"]
        outcomes.append(timers["verdict"] == "trusted")
        if not outcomes[-1]:
            print(f"  {timers['verdict']}: {'; '.join(timers['reasons'])}")
    return score("Honest timers are trusted on a frame of 3,000 draws", outcomes, 10, of=10)


def check_bounds(trial: Trial) -> bool:
    outcomes = []
    for bound, generate in scenes.BOUND_BY.items():
        report, _ = profile(trial, trial.write(f"{bound}.svg", generate(random.Random(0))))
        print(f"  {bound}: {report['bound']} on {report['adapter']}, {causes(report)}")
        outcomes.append(report["bound"] == bound)
    return score("An SVG's cause is named", outcomes, 3)


def describe(name: str, cost: Any, report: Any) -> str:
    return (
        f"{name}: {cost['cost_ms']:.3f} ({cost['low_ms']:.3f} to {cost['high_ms']:.3f}) "
        f"of {real_load(report):.3f} ms{'' if cost['significant'] else ', not significant'}"
    )


def check_elements(trial: Trial) -> bool:
    outcomes = []
    for seed in trial.runs(10):
        text, lines = scenes.one_costly_group(seed)
        report, _ = profile(trial, trial.write("groups.svg", text))
        first = report["elements"][0]
        outcomes.append(first["line"] in lines and first["significant"])
        print(f"  {describe(first['selector'], first, report)}, {'right' if outcomes[-1] else 'wrong'}")
    return score("The costly group of twenty comes first", outcomes, 9, of=10)


def check_shared(trial: Trial) -> bool:
    svg = trial.write("shared-filter.svg", scenes.cards(with_shadows=True))
    outcomes = []
    for _ in trial.runs(10):
        report, _ = profile(trial, svg)
        first = report["shared"][0]
        is_planted = (first["kind"], first["name"], first["users"]) == ("filter", "#shadow", 67)
        outcomes.append(is_planted and first["significant"] and "#shadow" in report["advice"])
        print(f"  {describe(first['name'], first, report)}")
    return score("The shared filter comes first", outcomes, 10, of=10)


def check_identical(trial: Trial) -> bool:
    svg = trial.write("identical-cards.svg", scenes.cards(with_shadows=False))
    outcomes = []
    evenly = []
    for _ in trial.runs(40):
        report, _ = profile(trial, svg)
        findings = [cost for cost in report["elements"] + report["shared"] if cost["significant"]]
        for cost in findings:
            print(f"  {describe(cost.get('selector') or cost['name'], cost, report)}")
        outcomes.append(not findings)
        evenly.append(report["spread_evenly"])
    print(f"  the cost is said to be spread evenly in {sum(evenly)} of {len(evenly)}")
    return score("Identical cards give no false finding", outcomes, 39, of=40)


def write_veils(trial: Trial, count: int) -> Path:
    return trial.write(f"veils-{count}.svg", scenes.document(scenes.veils(random.Random(0), count)))


def compare_twenty_times(
    trial: Trial, old: Path, new: Path, figure: Callable[[Any], float] = real_load
) -> list[str]:
    """Return the complaints of each run. Every fifth gets a new baseline, since a baseline has noise too."""
    complaints = []
    changes = []
    for run in trial.runs(20):
        if run % 5 == 0:
            baseline, _ = profile(trial, old)
            baseline_file = trial.write("baseline.json", json.dumps(baseline))
        report, complaint = profile(trial, new, "--baseline", baseline_file)
        complaints.append(complaint)
        changes.append(figure(report) / figure(baseline) - 1)
    print(
        f"  changes from {min(changes):+.1%} to {max(changes):+.1%}, median {statistics.median(changes):+.1%}"
    )
    return complaints


def check_steady(trial: Trial) -> bool:
    svg = write_veils(trial, BASELINE_VEILS)
    complaints = compare_twenty_times(trial, svg, svg)
    return score("A run passes its own baseline", [not text for text in complaints], 20, of=20)


def check_slowdown(trial: Trial) -> bool:
    # Part of a frame's cost is fixed, so `druse bench` finds how many more layers make it 30% slower.
    old = write_veils(trial, BASELINE_VEILS)
    count = round(BASELINE_VEILS * SLOWDOWN)
    for _ in range(2):
        flags = ("--workload", "redraw", "--warmup", "5", "--frames", "10", "--repeats", "9")
        report, _ = trial.run("druse", "bench", old, write_veils(trial, count), *flags, *common_flags(trial))
        old_ms, new_ms = (scene["workloads"]["redraw"]["ms"] for scene in report["scenes"])
        count = BASELINE_VEILS + round(
            (count - BASELINE_VEILS) * (SLOWDOWN - 1) / max(new_ms / old_ms - 1, 0.1)
        )
    complaints = compare_twenty_times(trial, old, write_veils(trial, count))
    outcomes = ["regression: the real load" in text for text in complaints]
    return score("A 30% slowdown is caught", outcomes, 19, of=20)


def filter_ms(report: Any) -> float:
    return float(next(stage["median_ms"] for stage in report["passes"] if stage["label"] == "filter"))


def filter_share(report: Any) -> float:
    """Return its share of the passes, which were timed in the same frames, and so in the same noise."""
    return filter_ms(report) / float(sum(stage["median_ms"] for stage in report["passes"]))


def write_grain(trial: Trial, area: float) -> Path:
    """Write veils, and a filter over this share of the page. The counters are the same for any share."""
    veils = scenes.veils(random.Random(0), 3 * BASELINE_VEILS)
    return trial.write(f"grain-{area}.svg", scenes.document(veils, scenes.grain(1000 * area**0.5)))


def check_pass(trial: Trial) -> bool:
    # What a filter costs beside the veils depends on the machine, so the two areas are found by trial.
    old_area = 0.05
    report, _ = profile(trial, write_grain(trial, old_area))
    for _ in range(2):
        old_area = min(old_area * PASS_SHARE / filter_share(report), 0.25)
        report, _ = profile(trial, write_grain(trial, old_area))
    new_area = 2 * old_area
    for _ in range(2):
        growth = filter_ms(profile(trial, write_grain(trial, new_area))[0]) / filter_ms(report) - 1
        new_area = min(old_area + (new_area - old_area) / max(growth, 0.25), 1)

    print(f"  the filter pass is {filter_share(report):.0%} of the frame")
    complaints = compare_twenty_times(
        trial, write_grain(trial, old_area), write_grain(trial, new_area), filter_ms
    )
    by_total = sum("regression: the real load" in text for text in complaints)
    by_counters = sum(" rose from " in text for text in complaints)
    print(f"  the real load catches it in {by_total} runs, and the counters in {by_counters}")
    outcomes = ['regression: pass "filter" went from' in text for text in complaints]
    return score("A pass that doubles is caught", outcomes, 19, of=20)


CHECKS = {
    "example": check_example,
    "trust": check_trust,
    "bounds": check_bounds,
    "elements": check_elements,
    "shared": check_shared,
    "identical": check_identical,
    "steady": check_steady,
    "slowdown": check_slowdown,
    "pass": check_pass,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1600, help="400 suits a software driver")
    parser.add_argument("--backend", choices=("auto", "cpu", "tile", "slug"), default="auto")
    parser.add_argument(
        "--seconds", type=float, default=3, help="for each profile of an SVG; 0 leaves it to druse"
    )
    return run_checks(parser, CHECKS)


if __name__ == "__main__":
    sys.exit(main())
