"""Fetch and unpack the libraries' sources, which are pinned by hash."""

import hashlib
import io
import os
import shutil
import subprocess
import tarfile
import tomllib
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from web.steps import is_current, making

MIRROR_VARIABLE = "DRUSE_DEBIAN_MIRROR"
# It keeps every file that Debian has ever published, and is slow.
SNAPSHOT = "https://snapshot.debian.org"
TIMEOUT_S = 60


@dataclass(frozen=True)
class Source:
    name: str
    version: str
    path: str
    sha256: str
    sha1: str
    licenses: Sequence[str]


def read_pins(file: Path) -> list[Source]:
    return [Source(name, **fields) for name, fields in tomllib.loads(file.read_text()).items()]


def debian_mirrors() -> list[str]:
    """Return the mirror that the environment names, or else those of Debian's archive that apt uses."""
    if named := os.environ.get(MIRROR_VARIABLE):
        return [named]
    if not shutil.which("apt-get"):
        return []
    # Unlike a query by origin, this needs no `apt-get update` first.
    command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    known = subprocess.run(command, check=False, capture_output=True, text=True).stdout.split()
    return [url for url in dict.fromkeys(known) if url.startswith("http") and url.endswith("/debian/")]


def download(source: Source, mirrors: Sequence[str], snapshot: str) -> bytes:
    """Return the archive from the first place that has the pinned bytes."""
    urls = [f"{mirror.rstrip('/')}/{quote(source.path, safe='/+')}" for mirror in mirrors]
    failures = []
    for url in [*urls, f"{snapshot}/file/{source.sha1}"]:
        try:
            with urllib.request.urlopen(url, timeout=TIMEOUT_S) as response:
                archive: bytes = response.read()
        except (OSError, HTTPException, ValueError) as error:
            failures.append(f"  {url}: {error}")
            continue
        found = hashlib.sha256(archive).hexdigest()
        if found == source.sha256:
            return archive
        failures.append(f"  {url}: its SHA-256 is {found}, not {source.sha256}")
    advice = f"Set {MIRROR_VARIABLE} to a mirror of Debian's archive that has {source.path}."
    raise SystemExit("\n".join([f"web: cannot fetch {source.name} {source.version}", *failures, advice]))


def fetch(source: Source, folder: Path, mirrors: Sequence[str], snapshot: str = SNAPSHOT) -> None:
    """Make `folder`/NAME the source's tree. A failure to download leaves what was there."""
    tree = folder / source.name
    if is_current(tree, source.sha256):
        return
    archive = download(source, mirrors, snapshot)
    with making(tree, source.sha256), TemporaryDirectory(dir=folder) as unpacked:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(unpacked, filter="data")
        (top,) = Path(unpacked).iterdir()
        top.rename(tree)
