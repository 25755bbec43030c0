"""The entry point of a packed benchmark: it unpacks the archive that it is in, and runs that."""

import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

PYTHON = "3.12"


def unpack(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(folder)
    with tarfile.open(folder / "druse.tar.xz") as bundle:
        bundle.extractall(folder, filter="data")
    for program in folder.glob("peers/bin/*"):
        program.chmod(0o755)


def main() -> int:
    if not sys.version.startswith(f"{PYTHON}."):
        sys.exit(
            f"This benchmark was packed with wheels for Python {PYTHON}, and this is {sys.version.split()[0]}"
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack(Path(sys.argv[0]), folder)
        environment = os.environ | {"PYTHONPATH": f"{folder}/bench{os.pathsep}{folder}/peers/site"}
        options = [f"--druse={folder}/druse/bin/druse", f"--peers-dir={folder}/peers"]
        if (folder / "scenes").exists():
            options.append(f"--packed-scenes={folder}/scenes")
        if (folder / "small").exists():
            options.append(f"--small={folder}/small")
        command = [sys.executable, "-P", "-m", "compare", *options, *sys.argv[1:]]
        return subprocess.run(command, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
