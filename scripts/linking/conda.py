"""The conda environment that the libraries come from: their licences, and the paths baked into them."""

import json
import re
import shutil
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

# Files of the packages whose code or data is compiled into Druse.
BUILT_IN = (
    "fonts/DejaVuSans.ttf",
    "include/CLI/CLI.hpp",
    "include/entt/entt.hpp",
    "include/hwy/highway.h",
    "include/nlohmann/json.hpp",
    "include/webgpu.h",
    "lib/libstdc++.so.6",
)
# These packages leave their licence's text to another, where it has this name.
TEXTS_IN = {"libfreetype6": ("freetype", "*"), "libstdcxx": ("binutils_impl_linux-64", "COPYING3")}


class Environment:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix

    @cached_property
    def packages(self) -> dict[str, Any]:
        records = (json.loads(file.read_text()) for file in self.prefix.glob("conda-meta/*.json"))
        return {record["name"]: record for record in records}

    def without_prefix(self, binary: bytes) -> bytes:
        """Point the paths that conda wrote into a library at the host's /etc, /var and /usr.

        Fontconfig and the Vulkan loader then look where a distribution's builds of them do.
        """
        prefix = re.escape(bytes(self.prefix))

        def moved(string: re.Match[bytes]) -> bytes:
            text = re.sub(prefix + rb"(?=/(etc|var)\b)", b"", string[0])
            return re.sub(prefix, b"/usr", text).ljust(len(string[0]), b"\0")

        return re.sub(prefix + rb"[^\0]*", moved, binary)

    def copy_licenses(self, libraries: Iterable[str], folder: Path) -> None:
        """Write a folder for the package of each library, and for each package that is built in."""
        self.copy_licenses_of([*BUILT_IN, *(f"lib/{name}" for name in libraries)], folder)

    def copy_licenses_of(self, files: Iterable[str], folder: Path) -> None:
        """Write a folder for each package that holds one of `files`."""
        wanted = set(files)
        for name, package in self.packages.items():
            if wanted.isdisjoint(package["files"]):
                continue
            holder, pattern = TEXTS_IN.get(name, (name, "*"))
            texts = Path(self.packages[holder]["extracted_package_dir"], "info/licenses")
            if not texts.is_dir():
                raise SystemExit(f"{texts} is missing: make the environment again, to fill the package cache")
            (folder / name).mkdir(parents=True, exist_ok=True)
            for text in filter(Path.is_file, texts.rglob(pattern)):
                shutil.copy(text, folder / name / "-".join(text.relative_to(texts).parts))
            for file in package["files"]:
                if file.startswith("share/licenses/"):
                    shutil.copy(self.prefix / file, folder / name)
            about = f"{name} {package['version']}, as conda-forge builds it ({package['build']})"
            (folder / name / "SPDX").write_text(f"{package['license']}\n{about}\n")
