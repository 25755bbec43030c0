"""Gather the licence of everything that a package holds."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from linking.conda import Environment

from web import toolchain
from web.sources import Source
from web.steps import ROOT

# Emscripten's runtime, and the system libraries that it links.
SYSTEM = {
    "emscripten": "LICENSE",
    "musl": "system/lib/libc/musl/COPYRIGHT",
    "libcxx": "system/lib/libcxx/LICENSE.TXT",
    "libcxxabi": "system/lib/libcxxabi/LICENSE.TXT",
    "libunwind": "system/lib/libunwind/LICENSE.TXT",
    "compiler-rt": "system/lib/compiler-rt/LICENSE.TXT",
}


def copy_licenses(package: Path, shared_files: Sequence[str], sources: Sequence[Source]) -> None:
    """`shared_files` stand for the conda packages that they come from."""
    for file in ROOT.glob("LICENSE-*"):
        shutil.copy(file, package)
    folder = package / "licenses"
    Environment(toolchain.environment()).copy_licenses_of(shared_files, folder)
    for source in sources:
        own = folder / source.name
        own.mkdir()
        for name in source.licenses:
            shutil.copy(toolchain.SOURCES / source.name / name, own / name.replace("/", "-"))
        origin = f"{source.name} {source.version}, unmodified\nIn Debian's archive: {source.path}"
        (own / "SOURCE").write_text(f"{origin}\nSHA-256: {source.sha256}\n")
    for name, path in SYSTEM.items():
        (folder / name).mkdir()
        shutil.copy(toolchain.emscripten_folder() / path, folder / name)
