"""Timers for the passes of a program written with wgpu-py, whose objects have no types to name here."""

import importlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from druse import _checks, _core
from druse._errors import ArgumentError, UnsupportedError, warn
from druse._profile import PassTimes, Profile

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


class _TimedEncoder:
    """A wgpu.GPUCommandEncoder whose passes are timed under their labels."""

    def __init__(self, encoder: Any, timestamp_writes: Callable[[str], dict[str, Any] | None]) -> None:
        self._encoder = encoder
        self._timestamp_writes = timestamp_writes
        self._unopened_passes = 0

    def begin_compute_pass(self, **descriptor: Any) -> Any:
        return self._begin(self._encoder.begin_compute_pass, descriptor)

    def begin_render_pass(self, **descriptor: Any) -> Any:
        return self._begin(self._encoder.begin_render_pass, descriptor)

    def finish(self, **_descriptor: Any) -> None:
        raise ArgumentError("a timed frame finishes and submits its encoder itself, at the end of `with`")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._encoder, name)

    def _begin(self, begin: Callable[..., Any], descriptor: dict[str, Any]) -> Any:
        if descriptor.get("timestamp_writes") is not None:
            raise ArgumentError("a pass of a timed frame cannot have timestamp_writes of its own")
        writes = self._timestamp_writes(descriptor.get("label") or "unlabelled")
        self._unopened_passes += 1
        opened = begin(**descriptor | {"timestamp_writes": writes})
        self._unopened_passes -= 1
        return opened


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
                timed = _TimedEncoder(encoder, self._timestamp_writes)
                try:
                    yield timed
                finally:
                    timed._timestamp_writes = _refuse_late_pass
                # A GPU would wait for ever for the timestamps of a pass that was never opened.
                if timed._unopened_passes:
                    self._core.forget_slots()
                self._core.resolve(self._address(encoder))
                self._device.queue.submit([encoder.finish()])
                self._core.end_frame()
            finally:
                self._in_frame = False

    def passes(self) -> list[PassTimes]:
        """Wait for the frames so far, and return the figures of each pass in them, costliest first."""
        with self._lock:
            self._require_no_frame()
            self._core.flush()
            passes = [PassTimes(*fields) for fields in self._core.passes()]
        return sorted(passes, key=lambda times: -times.median_ms)

    def reset(self) -> None:
        """Forget the frames so far, such as those of a warm-up."""
        with self._lock:
            self._require_no_frame()
            self._core.flush()
            self._core.clear()

    def profile(
        self,
        draw: Callable[[], object],
        *,
        name: str = "",
        seconds: float = 10,
        set_scale: Callable[[float], object] | None = None,
    ) -> Profile:
        """Call `draw` for about this long, and check the timers against the wall clock.

        `draw` makes one frame(), and does not wait for it. `set_scale` makes the frames after it this many
        times as wide and high, which lets the profiler tell the cost of pixels from the rest. The figures of
        earlier frames are forgotten.
        """
        budget_ms = 1000 * _checks.positive("seconds", seconds)
        marker = self._device.create_buffer(size=4, usage=_COPY_SRC_USAGE)
        with self._lock:
            self._require_no_frame()
            # A copy is submitted behind the frames, so reading it waits for them.
            report = self._core.measure(
                name, budget_ms, draw, lambda: self._device.queue.read_buffer(marker), set_scale
            )
        return Profile(report)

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


def _refuse_late_pass(_label: str) -> None:
    raise ArgumentError("the frame of this encoder has ended")
