"""What a profile found."""

import html
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from druse import _checks, _core
from druse._checks import StrPath
from druse._errors import ArgumentError, in_file
from druse._image import Image


@dataclass(frozen=True)
class Cost:
    """The real load with a switch on, less that with it off, with a 95% interval."""

    cost_ms: float
    low_ms: float
    high_ms: float
    #: The interval excludes zero.
    significant: bool


@dataclass(frozen=True)
class SharedCost(Cost):
    """What taking something from all its users saves in each frame."""

    #: "filter", "mask", "clip", "pattern", "marker", "class", "dashing" or "text".
    kind: str
    #: Such as "#blur" or ".card".
    name: str
    users: int
    line: int


@dataclass(frozen=True)
class PassTimes:
    """The time of one pass, over `count` frames. Passes that share a label in a frame are added up."""

    label: str
    count: int
    median_ms: float
    mean_ms: float
    p90_ms: float
    p99_ms: float
    max_ms: float
    #: Most readings were shorter than one step of the timer.
    below_resolution: bool
    #: In a Profile, its place in the frame, from 0.
    index: int | None = None
    #: In a Profile whose passes are ranked by their switches. The times above are then what it saved.
    ablation: Cost | None = None


@dataclass(frozen=True)
class ElementCost:
    """What hiding an element saves in each frame, with a 95% interval."""

    #: Finds this element alone.
    selector: str
    tag: str
    id: str
    line: int
    cost_ms: float
    low_ms: float
    high_ms: float
    #: The interval excludes zero.
    significant: bool


_Record = TypeVar("_Record", Cost, ElementCost, PassTimes, SharedCost)


def _record(kind: type[_Record], values: Mapping[str, Any]) -> _Record:
    return kind(**{field.name: values[field.name] for field in fields(kind)})


def _pass_times(values: Mapping[str, Any]) -> PassTimes:
    ablation = _record(Cost, values["ablation"]) if "ablation" in values else None
    return _record(PassTimes, {**values, "ablation": ablation})


class Profile:
    """The report of Document.profile() or Subject.profile(). Print it, or let Jupyter show it."""

    def __init__(self, report: _core.Report, inspection: _core.Inspection | None = None) -> None:
        self._report = report
        self._inspection = inspection
        found = json.loads(report.to_json())
        #: The median wall time of a frame. This is the figure to improve.
        self.real_load_ms: float = found["real_load"]["median_ms"]
        #: Whether the timers can be believed: "trusted", "coarse", "untrusted" or "unsupported".
        self.timers: str = found["timers"]["verdict"]
        #: Why not, if they cannot.
        self.timer_reasons: list[str] = found["timers"]["reasons"]
        #: Costliest first, as are the elements and the shared causes.
        self.passes = [_pass_times(values) for values in found["passes"]]
        self.elements = [_record(ElementCost, values) for values in found["elements"]]
        self.shared = [_record(SharedCost, values) for values in found["shared"]]
        #: The elements are many, and none stands out.
        self.spread_evenly: bool = found["spread_evenly"]
        #: None if no pass has a measurable cost.
        self.hottest: str | None = found["hottest"]
        #: "fill", "overdraw", "geometry", "submission" or "unclear".
        self.bound: str = found["bound"]
        self.advice: str = found["advice"]
        diagnosis = found["diagnosis"]
        #: The real load by "fill", "overdraw", "geometry", "submission", "other" and "undivided".
        self.causes_ms: dict[str, float] = {
            name.removesuffix("_ms"): cost for name, cost in diagnosis.items() if name.endswith("_ms")
        }
        #: The causes of the undivided cost, which no experiment told apart.
        self.undivided_causes: list[str] = diagnosis["undivided_causes"]
        #: The most of each in a steady frame.
        self.counters: dict[str, int] = found["counters"]
        #: Wasted work that was seen.
        self.warnings: list[str] = found["warnings"]
        #: What limits these results.
        self.notes: list[str] = found["notes"]

    def regressions(self, *, baseline: StrPath | None = None, budget_ms: float | None = None) -> list[str]:
        """Return what is worse than in a file of to_json(), or than a budget for the real load.

        Counters are compared on any machine, and times only for the same adapter and size. What was
        not compared is added to `notes`.
        """
        if baseline is None and budget_ms is None:
            raise ArgumentError("give a baseline, a budget_ms or both")
        comparisons = []
        if baseline is not None:
            comparisons.append(self._compare(baseline))
        if budget_ms is not None:
            comparisons.append(self._report.compare_with_budget(_checks.finite("budget_ms", budget_ms, 0)))
        self.notes += [note for comparison in comparisons for note in comparison.notes]
        return [regression for comparison in comparisons for regression in comparison.regressions]

    def to_json(self) -> str:
        """Return every figure, as `druse profile --json` prints them."""
        return self._report.to_json()

    def to_trace(self) -> str:
        """Return the worst and latest frames as a trace for Perfetto."""
        return self._report.to_trace()

    def to_html(self, *, baseline: StrPath | None = None, picture: Image | None = None) -> str:
        """Return a page that needs no other file, with the difference from a file of to_json() if given one.

        A document's has its own picture and heat maps. Any other shows `picture`.
        """
        comparison = None if baseline is None else self._compare(baseline)
        if self._inspection is not None:
            return self._inspection.to_html(comparison)
        return self._report.to_html(b"" if picture is None else picture.to_png(), comparison)

    def _compare(self, baseline: StrPath) -> _core.Comparison:
        with in_file(os.fspath(baseline)):
            return self._report.compare_with_baseline(_checks.read(baseline).decode(errors="replace"))

    def __str__(self) -> str:
        return self._report.to_text()

    def __repr__(self) -> str:
        return f"<druse.Profile: {self.real_load_ms:.3g} ms a frame, bound: {self.bound}>"

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and script apart from the notebook's.
        page = html.escape(self.to_html())
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
