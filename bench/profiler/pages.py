"""Measure how often druse-weigh is right about what was planted in web pages. Run it on an idle machine.

The checks `libraries` and `effect` need `npm ci` in pages/libraries first.
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

from harness import Trial, causes, run_checks, score

PAGES = Path(__file__).parent / "pages"
APIS = ("webgl", "webgpu")
# The hottest pass, and the frame's cause.
PLANTS = {
    "fill": ("ground", "fill"),
    "mesh": ("ground", "fill"),
    "overdraw": ("sprites", "overdraw"),
    "geometry": ("sprites", "geometry"),
    "draw-calls": ("sprites", "submission"),
}
LIES = {"parts": "untrusted", "flat": "untrusted", "cheap": "untrusted"}


def weigh(trial: Trial, page: str, **query: str) -> Any:
    arguments = trial.arguments
    if page.startswith("libraries/") and not (PAGES / "libraries/node_modules").exists():
        sys.exit(f"{page} needs its libraries: run npm ci in {PAGES / 'libraries'}")
    flags = ["--json", "--quiet", "--root", str(PAGES), *(["--software"] if arguments.software else [])]
    flags += ["--seconds", arguments.seconds] if arguments.seconds else []
    name = f"{page}?" + "&".join(
        f"{key}={value}" for key, value in {**query, "weight": arguments.weight}.items()
    )
    start = time.monotonic()
    report, _ = trial.run("druse-weigh", f"{PAGES}/{name}", *flags)
    print(
        f"  {name}: {report['hottest']!r} of {len(report['passes'])} passes by {report['ranked_by']}, "
        f"{report['bound']}, {causes(report)}; took {time.monotonic() - start:.0f} s",
        flush=True,
    )
    return report


def check_libraries(trial: Trial) -> bool:
    pages: list[tuple[str, dict[str, str]]] = [
        ("three", {}),
        ("maplibre", {}),
        ("deck", {}),
        ("deck", {"api": "webgl"}),
    ]
    outcomes = []
    for page, query in pages:
        report = weigh(trial, f"libraries/{page}.html", **query)
        loads = {load["ratio"]: load["real_load"]["median_ms"] for load in report["pixel_ratios"]}
        outcomes.append(bool(report["passes"]) and loads.keys() == {1, 1.5} and min(loads.values()) > 0)
    return score("A library's page has its passes, and its real load at both ratios", outcomes, len(outcomes))


def check_effect(trial: Trial) -> bool:
    merged = weigh(trial, "libraries/three.html", plant="effect")
    own = weigh(trial, "libraries/three.html", plant="effect", composer="three")
    costliest = [cause["name"] for cause in merged["shared"][:1]]
    outcomes = [
        "RippleEffect" in (merged["hottest"] or "") and costliest == ["RippleEffect"],
        own["hottest"] == "ShaderPass (Ripple)",
    ]
    return score("The costly effect is named, in both of three.js's composers", outcomes, len(outcomes))


def check_causes(trial: Trial) -> bool:
    outcomes = []
    for api in trial.arguments.api or APIS:
        for plant, expected in PLANTS.items():
            report = weigh(trial, f"{api}.html", plant=plant)
            outcomes.append((report["hottest"], report["bound"]) == expected)
    return score("The planted pass and cause are named", outcomes, len(outcomes))


def check_timers(trial: Trial, claim: str, verdicts: dict[str, str]) -> bool:
    outcomes = []
    for api in trial.arguments.api or APIS:
        for timers, verdict in verdicts.items():
            report = weigh(trial, f"{api}.html", plant="fill", timers=timers)
            ranked = report["ranked_by"] == "ablation" or verdict == "coarse"
            found = (report["timers"]["verdict"], report["hottest"])
            outcomes.append(ranked and found == (verdict, PLANTS["fill"][0]))
    return score(f"{claim}, and the ranking is still right", outcomes, len(outcomes))


CHECKS = {
    "libraries": check_libraries,
    "effect": check_effect,
    "causes": check_causes,
    "lies": lambda trial: check_timers(trial, "Lying timers are untrusted", LIES),
    "quantised": lambda trial: check_timers(trial, "Quantised timers are coarse", {"quantised": "coarse"}),
    "removed": lambda trial: check_timers(trial, "Missing timers are reported", {"removed": "unsupported"}),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--software", action="store_true", help="draw on SwiftShader")
    parser.add_argument("--api", action="append", choices=APIS, help="of the plain pages; both by default")
    parser.add_argument("--weight", default="1", help="multiplies what is planted, for a real GPU")
    parser.add_argument("--seconds", help="for each page; by default druse-weigh chooses")
    return run_checks(parser, CHECKS)


if __name__ == "__main__":
    sys.exit(main())
