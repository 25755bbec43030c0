"""Frames of the caller's own to profile, on any graphics API."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from druse import _checks, _core
from druse._errors import ArgumentError
from druse._profile import Cost, Profile


@dataclass(frozen=True)
class Switch:
    """Turns some part of the frame on and off. `restore` is only needed if on is not the normal state."""

    label: str
    set: Callable[[bool], object]
    restore: Callable[[], object] | None = None


class Hooks(TypedDict, total=False):
    """What a Subject can offer beyond its frames. Each lets the profiler find out more."""

    #: Draws the same picture with this many times the width and height.
    set_scale: Callable[[float], object] | None
    #: Draws this share of the items (shapes, labels, particles), spread evenly. Backdrops stay.
    set_density: Callable[[float], object] | None
    #: Draws the same items with this many times the draw calls.
    set_draw_factor: Callable[[int], object] | None
    #: A switch for each pass, under the pass's label. They rank the passes if the timers cannot.
    stages: Iterable[Switch]
    #: Running totals, under any of the keys of Renderer.counters.
    counters: Callable[[], Mapping[str, int]] | None
    #: Wasted work that was seen, for the report.
    warnings: Callable[[], Iterable[str]] | None
    #: Both are switched off meanwhile, since a frame that skips or shrinks its work hides its cost.
    set_idle_skipping: Callable[[bool], object] | None
    set_dynamic_resolution: Callable[[bool], object] | None
    #: Told before each loop how many frames will follow its untimed first, so that animation can rewind.
    start_loop: Callable[[int], object] | None
    #: For frames drawn elsewhere, in place of `draw` and `read_pixel`. It runs a whole loop of this many
    #: frames, and returns the wall time of one and the part of that spent recording, in milliseconds.
    run_loop: Callable[[int], tuple[float, float]] | None
    #: Milliseconds since any fixed moment. The default is the steady clock.
    clock_ms: Callable[[], float] | None
    #: Told what is being measured before each loop.
    progress: Callable[[str], object] | None
    #: How many items cover a covered pixel, on average, if that is known.
    layers_per_pixel: float
    #: The density to try, 0.25 by default. 0 suits items of which no share stands for the rest.
    sparse_density: float
    #: Outlines cost by their length in pixels, as they do when shaders fill paths.
    outlines_cost_by_length: bool
    #: The number of draw calls is the same for any number of items.
    draw_calls_are_fixed: bool
    #: The scales at which the timers' total must follow the real load. By default there is one, 1.5.
    trust_scales: Iterable[float]
    #: 40 by default, or fewer if those would not fit the time.
    frames_per_loop: int


def _function(name: str, value: Any) -> object:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {value!r}")
    return value


def _switches(name: str, switches: Iterable[Switch]) -> list[tuple[str, object, object]]:
    def fields(switch: Switch) -> tuple[str, object, object]:
        if not isinstance(switch, Switch) or not isinstance(switch.label, str):
            raise TypeError(f"{name} must be of druse.Switch(label, set), not {switch!r}")
        restore = (
            None if switch.restore is None else _function(f"restore of {switch.label!r}", switch.restore)
        )
        return _checks.printable(switch.label), _function(f"set of {switch.label!r}", switch.set), restore

    return [fields(switch) for switch in _checks.several(name, switches)]


def _totals(name: str, totals: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(totals, Mapping):
        raise TypeError(f"{name} must be a dictionary, not {totals!r}")
    return {str(key): _checks.whole(f"{key} in {name}", count) for key, count in totals.items()}


def _texts(name: str, texts: Iterable[str]) -> list[str]:
    return [_checks.printable(str(text)) for text in _checks.several(name, texts)]


def _times(name: str, times_ms: Iterable[float]) -> list[float]:
    return [_checks.finite(name, time_ms, 0) for time_ms in _checks.numbers(name, times_ms, 2)]


def _returning(check: Callable[[str, Any], object]) -> Callable[[str, Any], object]:
    """Return the check of a hook that gives an answer, which is checked in its turn."""

    def checked(name: str, hook: Any) -> object:
        _function(name, hook)
        return lambda *arguments: check(f"the result of {name}", hook(*arguments))

    return checked


#: For the hooks that are more than a function which is told something.
_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "stages": _switches,
    "counters": _returning(_totals),
    "warnings": _returning(_texts),
    "run_loop": _returning(_times),
    "clock_ms": _returning(_checks.finite),
    "layers_per_pixel": _checks.finite,
    "sparse_density": _checks.finite,
    "outlines_cost_by_length": lambda _name, value: bool(value),
    "draw_calls_are_fixed": lambda _name, value: bool(value),
    "trust_scales": lambda name, scales: [_checks.finite(name, scale) for scale in scales],
    "frames_per_loop": _checks.side,
}


class Subject:
    """A frame to measure. For one of wgpu-py, PassTimers.subject() adds the timers.

    `draw` makes one frame, and does not wait for it. `read_pixel` waits for all frames, by reading one pixel
    of the last. An exception in any hook ends the experiments, and is raised once their changes are undone.
    """

    def __init__(
        self,
        draw: Callable[[], object] | None = None,
        read_pixel: Callable[[], object] | None = None,
        **hooks: Unpack[Hooks],
    ) -> None:
        if unknown := sorted(hooks.keys() - Hooks.__annotations__.keys()):
            raise TypeError(f"there is no hook {unknown[0]!r}; there are {', '.join(Hooks.__annotations__)}")
        if (draw is None or read_pixel is None) and hooks.get("run_loop") is None:
            raise ArgumentError("a subject needs draw and read_pixel, or else run_loop")
        given = {"draw": draw, "read_pixel": read_pixel, **hooks}
        self._hooks: dict[str, Any] = {"stages": []}
        for name, value in given.items():
            if value is not None:
                self._hooks[name] = _CHECKS[name](name, value) if name in _CHECKS else _function(name, value)

    def profile(
        self,
        *,
        name: str = "",
        seconds: float = 10,
        workload: str = "",
        adapter: str | None = None,
        size: tuple[int, int] = (0, 0),
        diagnose: bool = True,
    ) -> Profile:
        """Warm up, and run every experiment that the hooks allow, for about this long.

        `workload`, `adapter` and `size` say what was measured. A baseline must have the same workload, and
        its times are compared only for the same adapter and size.
        """
        budget_ms = 1000 * _checks.positive("seconds", seconds)
        width, height = (_checks.whole("size", side, 0, 2**32 - 1) for side in size)
        with self._timers() as timers:
            if adapter is None:
                adapter = timers.adapter() if timers else ""
            report = _core.profile_subject(
                self._hooks, timers, name, adapter, workload, width, height, budget_ms, diagnose
            )
        return Profile(report)

    def ablate(self, switch: Switch, *, seconds: float = 2) -> Cost:
        """Return the real load with the switch on, less that with it off."""
        return self.ablate_all([switch], seconds=seconds)[0]

    def ablate_all(self, switches: Iterable[Switch], *, seconds: float = 10) -> list[Cost]:
        """Return the cost of each switch, in the same order.

        Of many, up to 8 of the costliest are measured afresh, with intervals that hold together, and only
        they can be significant.
        """
        parts = _switches("switches", switches)
        budget_ms = 1000 * _checks.positive("seconds", seconds)
        with self._timers() as timers:
            return [Cost(*fields) for fields in _core.ablate(self._hooks, timers, parts, budget_ms)]

    def _timers(self) -> AbstractContextManager[_core.HostTimers | None]:
        return nullcontext()
