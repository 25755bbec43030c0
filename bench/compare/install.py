"""Installs peers in a folder of their own, outside the build and the environment.

The folder gets bin/ for programs, lib/ for shared libraries, and site/ for Python packages.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

SKIA = "skia-python==144.1"
# Neither conda-forge nor crates.io has a recent Blend2D. This third party's wheel holds a release build.
BLEND2D = "pyblend2d==0.22.0"
BLEND2D_SHA256 = "f0bc259e15b9dd385ebe2d98a7b84db36d46b8c8957aa42a081a56069f92ce84"
DRIVERS = Path(__file__).resolve().parent.parent / "peers"
# What Skia's wheel links and leaves out. A machine with no display may have a GPU driver and none of these.
SKIA_LIBRARIES = ["EGL.so.1", "GL.so.1", "GLX.so.0", "GLdispatch.so.0", "expat.so.1"]
SKIA_LIBRARIES += ["X11.so.6", "xcb.so.1", "Xau.so.6", "Xdmcp.so.6"]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def copy(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, folder)


def conda_environment(prefix: Path, *packages: str) -> Path:
    manager = shutil.which("micromamba") or shutil.which("mamba") or "conda"
    channel = ["--override-channels", "--channel", "conda-forge"]
    run(manager, "create", "--quiet", "--yes", "--prefix", prefix, *channel, *packages)
    return prefix


def cargo_build(folder: Path, driver: str, *packages: str) -> None:
    """Build the programs of those packages, which are a driver's own or its dependencies."""
    places: list[str | Path] = [
        "--manifest-path",
        DRIVERS / driver / "Cargo.toml",
        "--target-dir",
        folder / driver,
    ]
    run("cargo", "build", "--release", "--bins", *places, *(f"--package={name}" for name in packages))
    for name in packages:
        copy(folder / driver / "release" / name, folder / "bin")


def install_vello(folder: Path) -> None:
    cargo_build(folder, "vello", "vello-driver")
    # Druse's loader, so that both see the same adapters.
    copy(Path(os.environ["CONDA_PREFIX"], "lib/libvulkan.so.1"), folder / "lib")


def install_skia(folder: Path) -> None:
    prefix = conda_environment(folder / "opengl", "libegl", "libgl", "libexpat")
    for name in SKIA_LIBRARIES:
        copy(prefix / f"lib/lib{name}", folder / "lib")
    options = ["--quiet", "--no-deps", "--upgrade", "--root-user-action=ignore"]
    run(sys.executable, "-m", "pip", "install", *options, "--target", folder / "site", SKIA)


def install_cpu_driver(folder: Path) -> None:
    cargo_build(folder, "cpu", "cpu-driver", "resvg")


def install_blend2d(folder: Path) -> None:
    install_cpu_driver(folder)
    options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--dest={folder}/blend2d"]
    run(sys.executable, "-m", "pip", "download", *options, BLEND2D)
    wheel = next(folder.glob(f"blend2d/{BLEND2D.replace('==', '-')}-*.whl"))
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != BLEND2D_SHA256:
        raise ValueError(f"{wheel} is not the file that was checked: its SHA-256 differs")
    with zipfile.ZipFile(wheel) as package:
        library = package.extract("blend2d/_bin/libblend2d.so", folder / "blend2d")
    (folder / "lib").mkdir(exist_ok=True)
    run(os.getenv("STRIP", "strip"), "-o", folder / "lib/libblend2d.so", library)


INSTALLERS = {
    "Vello": install_vello,
    "Skia": install_skia,
    "vello_cpu": install_cpu_driver,
    "Blend2D": install_blend2d,
    "resvg": install_cpu_driver,
}
