"""Checks of arguments. Each returns the value in the form that the extension module takes."""

import math
import operator
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from druse._errors import ArgumentError, FileError

StrPath = str | os.PathLike[str]
_T = TypeVar("_T")

LARGEST_COUNT = 2**64 - 1


def whole(name: str, value: int, least: int = 0, most: int = LARGEST_COUNT) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise ArgumentError(f"{name} must be from {least} to {most}, not {number}")
    return number


def side(name: str, value: int) -> int:
    return whole(name, value, 1, 2**32 - 1)


def quality(value: int | None) -> int | None:
    return None if value is None else whole("quality", value, 1, 100)


def finite(name: str, value: float, least: float = -math.inf) -> float:
    if not math.isfinite(value) or value < least:
        bound = "" if least == -math.inf else f" of {least} or more"
        raise ArgumentError(f"{name} must be a finite number{bound}, not {value!r}")
    return float(value)


def positive(name: str, value: float) -> float:
    if finite(name, value) <= 0:
        raise ArgumentError(f"{name} must be above 0, not {value!r}")
    return float(value)


def numbers(name: str, values: Iterable[float], count: int) -> list[float]:
    checked = [finite(f"each number of {name}", value) for value in values]
    if len(checked) != count:
        raise ArgumentError(f"{name} must be {count} numbers, not {len(checked)}")
    return checked


def area(value: Iterable[float] | None) -> list[float] | None:
    box = None if value is None else numbers("area", value, 4)
    if box is not None:
        positive("the width and height of area", min(box[2:]))
    return box


def choice(name: str, value: str, choices: Sequence[str]) -> int:
    """Return the value's index among the choices."""
    if value not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def several(name: str, values: Iterable[_T]) -> list[_T]:
    """Refuse one string, which would be taken as its letters."""
    if isinstance(values, str):
        raise TypeError(f"{name} must be a list, such as [{values!r}]")
    return list(values)


def existing(name: str, path: StrPath, *, folder: bool) -> Path:
    """Return an absolute path, since the working folder may change before it is read."""
    found = Path(path)
    if not (found.is_dir() if folder else found.is_file()):
        raise FileError(f"{name}: there is no such {'folder' if folder else 'file'}", str(found))
    return found.absolute()


def read(path: StrPath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise FileError(f"cannot read the file: {error.strerror}", os.fspath(path)) from error


def printable(name: str) -> str:
    """Return a file's name without the surrogates that stand for bytes which are not UTF-8."""
    return name.encode(errors="backslashreplace").decode()
