"""Writes wheels: https://packaging.python.org/en/latest/specifications/binary-distribution-format/"""

import base64
import csv
import hashlib
import io
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from . import elf


def platform_tag(binaries: Iterable[Path]) -> str:
    """Return the manylinux tag (PEP 600) of the newest glibc that any of the binaries needs."""
    versions = "".join(elf.tool("readelf", "--version-info", binary) for binary in binaries)
    minor = max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", versions)))
    return f"manylinux_2_{minor}_x86_64"


def program_search_path(python: str, libraries: str) -> list[str]:
    """Return the ways from a folder of scripts to a folder among the packages.

    They are those of a virtual environment or a prefix, of Fedora, of Debian and of `pip install --target`.
    """
    packages = [f"lib/python{python}/site-packages", f"lib64/python{python}/site-packages"]
    packages += [f"lib/python{python}/dist-packages", "."]
    return [f"$ORIGIN/../{folder}/{libraries}" for folder in packages]


def add_folder(archive: Path, folder: Path) -> None:
    with ZipFile(archive, "a", ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            wheel.write(file, file.relative_to(folder))


def write(common: Path, own: Path, dist_info: str, tag: str, folder: Path) -> Path:
    """Write a wheel of the archive `common`, which is compressed once for all, and the files under `own`."""
    (own / dist_info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: druse\nRoot-Is-Purelib: false\nTag: {tag}\n"
    )
    partial = Path(shutil.copy(common, own.with_name("partial.zip")))
    add_folder(partial, own)
    with ZipFile(partial, "a", ZIP_DEFLATED) as wheel:
        record = io.StringIO()
        rows = csv.writer(record, lineterminator="\n")
        for member in wheel.infolist():
            digest = base64.urlsafe_b64encode(hashlib.sha256(wheel.read(member)).digest()).rstrip(b"=")
            rows.writerow([member.filename, f"sha256={digest.decode()}", member.file_size])
        rows.writerow([f"{dist_info}/RECORD", "", ""])
        wheel.writestr(f"{dist_info}/RECORD", record.getvalue())
    return partial.rename(folder / f"{dist_info.removesuffix('.dist-info')}-{tag}.whl")
