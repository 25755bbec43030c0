"""Timers for the passes of a program written with wgpu-py, whose objects have no types to name here."""

import importlib
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import SimpleNamespace
from typing import Any, Unpack

from druse import _checks, _core
from druse._errors import ArgumentError, UnsupportedError, warn
from druse._profile import PassTimes, Profile
from druse._subject import Hooks, Subject
from druse._timed_encoder import Stage, TimedEncoder

_COPY_SRC_USAGE = 4


def _shared_ffi(device: Any) -> Any:
    """Return wgpu-py's `ffi`, once it is sure that its handles mean the same to Druse."""
    if not any(kind.__name__ == "GPUDevice" for kind in type(device).__mro__):
        raise TypeError(f"device must be a wgpu.GPUDevice, not {device!r}")
    native = importlib.import_module("wgpu.backends.wgpu_native._ffi")
    theirs = int(native.ffi.cast("uintptr_t", native.ffi.addressof(native.lib, "wgpuDeviceAddRef")))
    ours, file = _core.wgpu_library()
    if theirs != ours:
        raise UnsupportedError(
            "wgpu-py has loaded this copy of wgpu-native and Druse another, so they cannot share a device"
            f" (set WGPU_LIB_PATH to {file})",
            native.lib_path,
        )
    return native.ffi


class PassTimers:
    """Times the passes of a wgpu-py device, which needs the feature "timestamp-query".

    `max_passes` are timed in each frame, and none is ever stalled. Threads take turns, a frame at a time.
    """

    def __init__(self, device: Any, *, max_passes: int = 64) -> None:
        self._ffi = _shared_ffi(device)
        self._device = device
        self._core = _core.HostTimers(
            device,
            self._address(device),
            self._address(device.adapter),
            _checks.whole("max_passes", max_passes, 1, 2048),
        )
        self._lock = threading.RLock()
        self._in_frame = False
        # wgpu-py takes nothing but the handle from a query set.
        self._queries = SimpleNamespace(_internal=self._ffi.cast("WGPUQuerySet", self._core.queries()))
        if not self._core.queries():
            warn(
                RuntimeWarning('passes are not timed: request the device with the feature "timestamp-query"')
            )

    @contextmanager
    def frame(self) -> Iterator[Any]:
        """Give a command encoder that times each pass under its `label`, and submit it at the end.

        If the block raises, nothing is submitted.
        """
        with self._lock:
            self._require_no_frame()
            self._in_frame = True
            try:
                encoder = self._device.create_command_encoder()
                self._core.begin_frame()
                timed = TimedEncoder(encoder, self._timestamp_writes)
                try:
                    yield timed
                finally:
                    timed._timestamp_writes = _refuse_late_pass
                # A GPU would wait for ever for the timestamps of a pass that was never opened.
                if timed._unopened_passes:
                    self._core.forget_slots()
                self._check_stages(timed._stages)
                self._core.resolve(self._address(encoder))
                self._device.queue.submit([encoder.finish()])
                self._core.end_frame()
            finally:
                self._in_frame = False

    def passes(self) -> list[PassTimes]:
        """Wait for the frames so far, and return the figures of each pass in them, costliest first."""
        with self._between_frames() as core:
            core.flush()
            passes = [PassTimes(*fields) for fields in core.passes()]
        return sorted(passes, key=lambda times: -times.median_ms)

    def reset(self) -> None:
        """Forget the frames so far, such as those of a warm-up."""
        with self._between_frames() as core:
            core.flush()
            core.clear()

    def warnings(self) -> list[str]:
        """Return the passes so far that cleared a target which an earlier one drew and none had read.

        A pass is taken to read every target but its own, unless it was begun with `reads`.
        """
        with self._lock:
            return self._core.warnings()

    def subject(self, draw: Callable[[], object], **hooks: Unpack[Hooks]) -> Subject:
        """Return the Subject of `draw`, which makes one frame() and does not wait for it.

        Its experiments forget the figures of earlier frames.
        """
        marker = self._device.create_buffer(size=4, usage=_COPY_SRC_USAGE)
        # A copy is submitted behind the frames, so reading it waits for them.
        return _TimedSubject(self, draw, lambda: self._device.queue.read_buffer(marker), hooks)

    def profile(
        self,
        draw: Callable[[], object],
        *,
        name: str = "",
        seconds: float = 10,
        **hooks: Unpack[Hooks],
    ) -> Profile:
        """Call `draw` for about this long, check the timers against the wall clock, and find the cause.

        It is short for subject(draw, **hooks).profile().
        """
        return self.subject(draw, **hooks).profile(name=name, seconds=seconds)

    @contextmanager
    def _between_frames(self) -> Iterator[_core.HostTimers]:
        with self._lock:
            self._require_no_frame()
            yield self._core

    def _check_stages(self, stages: list[Stage]) -> None:
        # Nothing can be lost unless a target is drawn twice, and then only its readers matter.
        seen: set[Any] = set()
        redrawn: set[Any] = set()
        for color in (color for stage in stages for color in stage.colors):
            if color.clears and color.view in seen:
                redrawn.add(color.view)
            seen |= {color.view, color.resolve_target}
        if not redrawn:
            return
        address = self._address
        self._core.check_stages(
            [
                (
                    stage.label,
                    [
                        (address(c.view), address(c.resolve_target) if c.resolve_target else 0, c.clears)
                        for c in stage.colors
                    ],
                    [address(view) for view in redrawn if stage.may_read(view)],
                )
                for stage in stages
            ]
        )

    def _address(self, wgpu_object: Any) -> int:
        return int(self._ffi.cast("uintptr_t", wgpu_object._internal))

    def _require_no_frame(self) -> None:
        if self._in_frame:
            raise ArgumentError("these timers are in a frame, which must end first")

    def _timestamp_writes(self, label: str) -> dict[str, Any] | None:
        names = ("beginning_of_pass_write_index", "end_of_pass_write_index")
        indices = {
            name: index
            for name, index in zip(names, self._core.slot(label), strict=True)
            if index is not None
        }
        return {"query_set": self._queries, **indices} if indices else None


class _TimedSubject(Subject):
    def __init__(
        self, timers: PassTimers, draw: Callable[[], object], read_pixel: Callable[[], object], hooks: Hooks
    ) -> None:
        super().__init__(draw, read_pixel, **hooks)
        own_warnings = self._hooks.get("warnings", list)
        self._hooks["warnings"] = lambda: [*own_warnings(), *timers.warnings()]
        self._owner = timers

    def _timers(self) -> AbstractContextManager[_core.HostTimers]:
        return self._owner._between_frames()


def _refuse_late_pass(_label: str) -> None:
    raise ArgumentError("the frame of this encoder has ended")
