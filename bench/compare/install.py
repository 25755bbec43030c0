"""Installs peers in a folder of their own, outside the build and the environment.

The folder gets bin/ for programs, lib/ for the Vulkan and OpenGL loaders, and site/ for Python packages.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

SKIA = "skia-python==144.1"
RESVG = "resvg=0.47.0"
VELLO_MANIFEST = Path(__file__).resolve().parent.parent / "peers/vello/Cargo.toml"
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


def install_vello(folder: Path) -> None:
    run("cargo", "build", "--release", "--manifest-path", VELLO_MANIFEST, "--target-dir", folder / "vello")
    copy(folder / "vello/release/vello-driver", folder / "bin")
    # Druse's loader, so that both see the same adapters.
    copy(Path(os.environ["CONDA_PREFIX"], "lib/libvulkan.so.1"), folder / "lib")


def install_skia(folder: Path) -> None:
    prefix = conda_environment(folder / "opengl", "libegl", "libgl", "libexpat")
    for name in SKIA_LIBRARIES:
        copy(prefix / f"lib/lib{name}", folder / "lib")
    options = ["--quiet", "--no-deps", "--upgrade", "--root-user-action=ignore"]
    run(sys.executable, "-m", "pip", "install", *options, "--target", folder / "site", SKIA)


def install_resvg(folder: Path) -> None:
    copy(conda_environment(folder / "resvg", RESVG) / "bin/resvg", folder / "bin")


INSTALLERS = {"Vello": install_vello, "Skia": install_skia, "resvg": install_resvg}
