"""Exceptions and warnings, each with its place in an input."""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class _Placed(Exception):  # noqa: N818 - It is the base of warnings too.
    def __init__(
        self, message: str, file: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.message}" if place else self.message


class Error(_Placed):
    """Why a call failed. `file`, `line` and `column` are None where they are unknown."""

    #: A stable name for the cause, such as "parse".
    code = "invalid_argument"


class ArgumentError(Error, ValueError):
    """A value makes no sense, nothing matches a selector, or an element is gone."""


class FileError(Error, OSError):
    """A file could not be read or written."""

    code = "io"


class ParseError(Error, ValueError):
    """An input is malformed."""

    code = "parse"


class UnsupportedError(Error):
    """An input is valid, but asks for something that Druse does not do."""

    code = "unsupported"


class LimitError(Error):
    """An input is past a limit, which the message names, or the time is up."""

    code = "limit"


class CancelledError(Error):
    """Deadline.cancel() was called."""

    code = "cancelled"


class GpuError(Error):
    """There is no adapter, or the device reported an error, has no more memory or is lost."""

    code = "gpu"


def error_for(code: str, message: str, file: str, line: int, column: int) -> Error:
    """Return the exception for an error of the library. The extension module calls this."""
    kinds = (ArgumentError, FileError, ParseError, UnsupportedError, LimitError, CancelledError)
    kind = next((kind for kind in kinds if kind.code == code), GpuError)
    error = kind(message, file or None, line or None, column or None)
    error.code = code
    return error


@contextmanager
def in_file(file: str) -> Iterator[None]:
    """Give this file to errors that have none, unless they are about the call's arguments."""
    try:
        yield
    except Error as error:
        if not isinstance(error, ArgumentError):
            error.file = error.file or file or None
        raise


class SvgWarning(_Placed, UserWarning):
    """Something in an input that did not stop the call. It has a place, as Error does."""


class NotDrawnWarning(SvgWarning):
    """Content is missing from the picture."""


def warn(warning: Warning) -> None:
    """Issue a warning from the line that called into the package."""
    # Python 3.11 has no skip_file_prefixes.
    package, frame, level = f"{Path(__file__).parent}/", inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


def warn_of(found: Iterable[tuple[str, str, int, int, bool]]) -> None:
    """Issue the library's warnings."""
    for message, file, line, column, not_drawn in found:
        kind = NotDrawnWarning if not_drawn else SvgWarning
        warn(kind(message, file or None, line or None, column or None))
