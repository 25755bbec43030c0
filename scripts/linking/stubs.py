"""Delay-load stubs: functions that load a shared library when first called, and then jump into it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

MACROS = Path(__file__).resolve().parents[2] / "src/delay_load/stubs_x86_64.s"
# What the macro LIBRARY leaves in a binary.
LIBRARY_NAME = re.compile(rb"(?<=druse-delay-load:)lib.{93}", re.DOTALL)
# nm's letters for plain, weak and indirect functions.
FUNCTION_KINDS = {"T", "W", "i"}


def assembly(functions: Mapping[str, Iterable[str]], *, exported: bool) -> str:
    """Return the source of stubs for the functions of each library, which is given by its SONAME."""
    lines = [MACROS.read_text()]
    for index, (library, names) in enumerate(functions.items()):
        lines.append(f'LIBRARY {index}, "{library}"')
        for name in sorted(names):
            lines += [f"FUNCTION {index}, {name}", *([] if exported else [f".hidden {name}"])]
    return "\n".join([*lines, "END_OF_FUNCTIONS", ""])


def libraries_in(binary: bytes) -> list[str]:
    """Return the names of the libraries that a binary's stubs load."""
    return [field.rstrip(b"\0").decode() for field in LIBRARY_NAME.findall(binary)]


def with_libraries_renamed(binary: bytes, names: Mapping[str, str]) -> bytes:
    def renamed(field: re.Match[bytes]) -> bytes:
        old = field[0].rstrip(b"\0").decode()
        return names.get(old, old).encode().ljust(len(field[0]), b"\0")

    return LIBRARY_NAME.sub(renamed, binary)
