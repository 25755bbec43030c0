"""Packs the benchmark as one file, for a machine that has Python, perhaps a GPU driver, and nothing else."""

import sys
import tempfile
import zipfile
from pathlib import Path

import PIL

from .engines import SKIA_DRIVER, peer_files
from .install import SKIA, run
from .session import svg_files
from .unpack import PYTHON

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parent.parent
COMPRESSED = (".xz", ".svgz")


def download_wheels(requirements: list[str], folder: Path) -> list[Path]:
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--platform=manylinux_2_28_x86_64"]
    run(
        sys.executable,
        "-m",
        "pip",
        "download",
        *options,
        f"--python-version={PYTHON}",
        "--dest",
        folder,
        *requirements,
    )
    return sorted(folder.glob("*.whl"))


def pack(output: Path, peers: list[str], peers_dir: Path, folders: dict[str, Path | None]) -> None:
    """Take those of the peers that are installed, and the SVG files of each folder under its name."""
    run(ROOT / "dev", "bundle")
    members = {"__main__.py": PACKAGE / "unpack.py", "druse.tar.xz": ROOT / "build/druse.tar.xz"}
    members |= {str(file.relative_to(ROOT)): file for file in [*PACKAGE.glob("*.py"), SKIA_DRIVER]}
    installed = {peer: files for peer in peers if (files := peer_files(peer, peers_dir))}
    programs = [file for peer, files in installed.items() if peer != "Skia" for file in files]
    members |= {
        f"peers/{file.relative_to(peers_dir)}": file for file in [*programs, *peers_dir.glob("lib/*")]
    }
    for name, folder in folders.items():
        members |= (
            {f"{name}/{file.relative_to(folder)}": file for file in svg_files(folder)} if folder else {}
        )
    requirements = [f"pillow=={PIL.__version__}", *([SKIA] if "Skia" in installed else [])]

    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as work:
        # What is in the wheels is a quarter smaller in LZMA.
        site = Path(work, "site")
        for wheel in download_wheels(requirements, Path(work)):
            with zipfile.ZipFile(wheel) as package:
                package.extractall(site)
        members |= {
            f"peers/site/{file.relative_to(site)}": file for file in site.rglob("*") if file.is_file()
        }
        unfinished = Path(work, "packed")
        with zipfile.ZipFile(unfinished, "w", strict_timestamps=False) as archive:
            for name, file in members.items():
                # Python runs __main__.py in place, and cannot read LZMA there.
                stored = file.suffix in COMPRESSED or name == "__main__.py"
                archive.write(file, name, zipfile.ZIP_STORED if stored else zipfile.ZIP_LZMA)
        unfinished.replace(output)
    print(f"Wrote {output} ({output.stat().st_size / 2**20:.1f} MiB). Run it with Python {PYTHON}.")
