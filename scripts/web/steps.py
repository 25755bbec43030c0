"""Where things lie, and steps that run again only when what they are made from has changed."""

import fcntl
import hashlib
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINDINGS = ROOT / "bindings/web"
BUILD = ROOT / "build/web"
NODE_MODULES = ROOT / "node_modules"
# Checkouts may link to one folder. They name it by its real path, so that ccache shares their objects.
TOOLS = (ROOT / ".web").resolve()


def digest(*parts: str | Path) -> str:
    """Return a hash of texts and of the contents of files."""
    contents = (part.read_bytes() if isinstance(part, Path) else part.encode() for part in parts)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def stamp_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.applied")


def is_current(output: Path, recipe: str) -> bool:
    stamp = stamp_of(output)
    return output.exists() and stamp.exists() and stamp.read_text() == recipe


@contextmanager
def making(output: Path, recipe: str) -> Iterator[None]:
    """Remove `output`, and stamp it with `recipe` once the body has made it anew without an interruption."""
    stamp_of(output).unlink(missing_ok=True)
    remove(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    yield
    stamp_of(output).write_text(recipe)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other process works in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def announced(activity: str) -> Iterator[None]:
    print(f"web: {activity}", file=sys.stderr)
    start = time.monotonic()
    yield
    print(f"web: that took {time.monotonic() - start:.0f} s", file=sys.stderr)
