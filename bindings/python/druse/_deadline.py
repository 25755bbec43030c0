"""Time limits and cancellation."""

import math

from druse import _checks, _core


class Deadline:
    """Ends calls early: `seconds` from now, or when any thread cancels it.

    Pass it as `timeout`, to one call or to several that share the time.
    """

    def __init__(self, seconds: float | None = None) -> None:
        limit = math.inf if seconds is None else _checks.finite("the timeout", seconds, 0)
        self._core = _core.Deadline.after(limit)

    def cancel(self) -> None:
        """Make the calls that have this deadline, now or later, raise CancelledError."""
        self._core.cancel()


Timeout = float | Deadline | None


def deadline_of(timeout: Timeout) -> _core.Deadline:
    return (timeout if isinstance(timeout, Deadline) else Deadline(timeout))._core
