"""What binutils and patchelf read from ELF files. NM, READELF and the like name the programs to use."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path


def tool(name: str, *arguments: str | Path) -> str:
    program = os.environ.get(name.upper(), name)
    environment = os.environ | {"LC_ALL": "C"}
    return subprocess.run(
        [program, *arguments], check=True, stdout=subprocess.PIPE, text=True, env=environment
    ).stdout


def dynamic_entries(file: Path, tag: str) -> list[str]:
    return re.findall(rf"\({tag}\) .*\[(.*)\]", tool("readelf", "--dynamic", file))


def needed(file: Path) -> list[str]:
    return dynamic_entries(file, "NEEDED")


def soname(library: Path) -> str:
    """Return the name that programs ask the loader for."""
    return next(iter(dynamic_entries(library, "SONAME")), library.name)


def exports(library: Path) -> dict[str, str]:
    """Return nm's letter for each symbol that a library defines: T for a function, for example."""
    rows = map(str.split, tool("nm", "--dynamic", "--defined-only", "--portability", library).splitlines())
    return {row[0].partition("@")[0]: row[1] for row in rows}


def imports(file: Path) -> dict[str, str]:
    """Return the symbols that a program or a library needs, each with its version or ""."""
    rows = map(str.split, tool("nm", "--dynamic", "--undefined-only", "--portability", file).splitlines())
    return dict(row[0].partition("@")[::2] for row in rows if row[1] == "U")


def undefined(objects: Iterable[Path]) -> set[str]:
    """Return the symbols that object files and archives refer to."""
    rows = map(str.split, tool("nm", "--undefined-only", "--portability", "--quiet", *objects).splitlines())
    return {row[0] for row in rows if row[1:2] == ["U"]}
