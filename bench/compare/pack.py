"""Packs the benchmark as one file, for a machine that has a GPU driver, Python and nothing else."""

import sys
import tempfile
import zipfile
from pathlib import Path

import PIL

from .engines import SKIA_DRIVER
from .install import SKIA, run
from .session import svg_files
from .unpack import PYTHON

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE.parent.parent
COMPRESSED = (".xz", ".whl", ".svgz")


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


def pack(output: Path, peers_dir: Path, scenes_dir: Path | None) -> None:
    """Take the peers that are installed, and the SVG files of `scenes_dir`."""
    run(ROOT / "dev", "bundle")
    members = {"__main__.py": PACKAGE / "unpack.py", "druse.tar.xz": ROOT / "build/druse.tar.xz"}
    members |= {str(file.relative_to(ROOT)): file for file in [*PACKAGE.glob("*.py"), SKIA_DRIVER]}
    for file in [*peers_dir.glob("bin/*"), *peers_dir.glob("lib/*")]:
        members[f"peers/{file.relative_to(peers_dir)}"] = file
    if scenes_dir:
        members |= {f"scenes/{file.relative_to(scenes_dir)}": file for file in svg_files(scenes_dir)}
    requirements = [f"pillow=={PIL.__version__}", *([SKIA] if any(peers_dir.glob("site/skia*")) else [])]

    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent) as work:
        members |= {f"wheels/{wheel.name}": wheel for wheel in download_wheels(requirements, Path(work))}
        unfinished = Path(work, "packed")
        with zipfile.ZipFile(unfinished, "w", strict_timestamps=False) as archive:
            for name, file in members.items():
                # Python runs __main__.py in place, and cannot read LZMA there.
                stored = file.suffix in COMPRESSED or name == "__main__.py"
                archive.write(file, name, zipfile.ZIP_STORED if stored else zipfile.ZIP_LZMA)
        unfinished.replace(output)
    print(f"Wrote {output} ({output.stat().st_size / 2**20:.1f} MiB). Run it with Python {PYTHON}.")
