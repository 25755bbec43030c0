"""Copies Druse's binaries with all the shared libraries that they load, but for the host's C runtime."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Set
from pathlib import Path

from . import elf, stubs
from .conda import Environment

HOSTS = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|util|gcc_s))\.so\.\d+")
# Conda's libavif links three AV1 encoders, which would add a third to a package. Its lean copy only has stubs
# for them, and Druse only decodes.
NEVER_CALLED = re.compile(r"lib(aom|rav1e|SvtAv1Enc)\.so.*")
# wgpu opens the Vulkan loader by this name, so that a process has one. Nothing lists it as a dependency.
VULKAN_LOADER = "libvulkan.so.1"
# The last is what Highway's lean copy asks of the stand-in. auditwheel would take it for a need of the host.
PRIVATE_VERSIONS = {b"GLIBCXX_3.": b"DRUSECC_3.", b"CXXABI_1.": b"DRUSEA_1.", b"GCC_12.": b"DRU_12."}


def dependencies(binary: Path) -> list[str]:
    delayed = [name for name in stubs.libraries_in(binary.read_bytes()) if not NEVER_CALLED.fullmatch(name)]
    opened = [VULKAN_LOADER] if binary.name == "libwgpu_native.so" else []
    return [name for name in (*elf.needed(binary), *delayed, *opened) if not HOSTS.fullmatch(name)]


def private_name(name: str, library: Path) -> str:
    """Return a name that no other build of the library has, since the loader goes by names."""
    stem, _, version = name.partition(".so")
    return f"{stem}-{hashlib.sha256(library.read_bytes()).hexdigest()[:8]}.so{version}"


def with_private_cxx_versions(binary: bytes) -> bytes:
    """Rename the C++ runtime's symbol versions, so that nothing binds to a host's libstdc++ instead.

    A version's hash need only be the same where it is needed as where it is defined, so that stays.
    """
    for version, private in PRIVATE_VERSIONS.items():
        binary = binary.replace(b"\0" + version, b"\0" + private)
    return binary


class Libraries:
    """What some binaries load, from `lean_dir` where it has a copy and else from the environment."""

    def __init__(
        self,
        binaries: Iterable[Path],
        environment: Environment,
        lean_dir: Path,
        shared: Set[str] = frozenset(),
    ) -> None:
        """Those in `shared` keep their names, so that a host program's own copies take their place."""
        self.environment = environment
        self.files: dict[str, Path] = {}
        pending = list(binaries)
        while pending:
            for name in dependencies(pending.pop()):
                # Druse's own libraries are among the binaries.
                if name not in self.files and not re.match(r"libdruse(?!_stand_in)", name):
                    lean = lean_dir / name
                    self.files[name] = lean if lean.is_file() else environment.prefix / "lib" / name
                    pending.append(self.files[name])
        kept = {*shared, VULKAN_LOADER}
        self.names = {name: private_name(name, file) for name, file in self.files.items() if name not in kept}

    def copy_to(self, folder: Path) -> None:
        for name, file in self.files.items():
            # The lean copies are stripped already, and stripping can damage what patchelf has moved.
            is_original = file.parent == self.environment.prefix / "lib"
            copy = folder / self.names.get(name, name)
            self.copy_binary(file, copy, ["$ORIGIN"], strip=is_original, soname=self.names.get(name))

    def copy_licenses(self, folder: Path) -> None:
        self.environment.copy_licenses(self.files, folder)

    def copy_binary(
        self, source: Path, copy: Path, search_path: Iterable[str], *, strip: bool, soname: str | None = None
    ) -> None:
        """Copy a binary so that it finds these libraries along `search_path`, and only there."""
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.unlink(missing_ok=True)
        if strip:
            # The sysroot's start-up code marks each program as needing x86-64-v2, of which it uses nothing.
            elf.tool("strip", "--strip-unneeded", "--remove-section=.note.gnu.property", "-o", copy, source)
        else:
            shutil.copyfile(source, copy)
        copy.chmod(0o755)
        changes = ["--set-soname", soname] if soname else []
        for name in sorted(self.names.keys() & elf.needed(copy)):
            changes += ["--replace-needed", name, self.names[name]]
        if changes:
            elf.tool("patchelf", *changes, copy)
        elf.tool("patchelf", "--force-rpath", "--set-rpath", ":".join(search_path), copy)
        content = stubs.with_libraries_renamed(copy.read_bytes(), self.names)
        if "libstdc++.so.6" in self.names:
            content = with_private_cxx_versions(content)
        copy.write_bytes(self.environment.without_prefix(content))
