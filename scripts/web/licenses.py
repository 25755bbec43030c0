"""Gather the licence of everything that the package holds."""

import shutil
from pathlib import Path

from linking.conda import Environment

from web import toolchain
from web.steps import ROOT

# From the conda environment.
SHARED_FILES = (
    "fonts/DejaVuSans.ttf",
    "include/entt/entt.hpp",
    "include/fmt/format.h",
    "include/hwy/highway.h",
    "include/nlohmann/json.hpp",
    "include/webgpu.h",
)
# Emscripten's runtime, and the system libraries that it links.
SYSTEM = {
    "emscripten": "LICENSE",
    "musl": "system/lib/libc/musl/COPYRIGHT",
    "libcxx": "system/lib/libcxx/LICENSE.TXT",
    "libcxxabi": "system/lib/libcxxabi/LICENSE.TXT",
    "libunwind": "system/lib/libunwind/LICENSE.TXT",
    "compiler-rt": "system/lib/compiler-rt/LICENSE.TXT",
}


def copy_licenses(package: Path) -> None:
    for file in ROOT.glob("LICENSE-*"):
        shutil.copy(file, package)
    folder = package / "licenses"
    Environment(toolchain.environment()).copy_licenses_of(SHARED_FILES, folder)
    for source in toolchain.PINS:
        own = folder / source.name
        own.mkdir()
        for name in source.licenses:
            shutil.copy(toolchain.SOURCES / source.name / name, own / name.replace("/", "-"))
        origin = f"{source.name} {source.version}, unmodified\nIn Debian's archive: {source.path}"
        (own / "SOURCE").write_text(f"{origin}\nSHA-256: {source.sha256}\n")
    for name, path in SYSTEM.items():
        (folder / name).mkdir()
        shutil.copy(toolchain.emscripten_folder() / path, folder / name)
