"""Run a link command with delay-load stubs in place of its shared libraries, as CMake's linker launcher."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from linking import elf, stubs

# Every process has these anyway.
C_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|util)\.so.*")


def shared_library(word: str, command: list[str]) -> Path | None:
    """Return the shared library that a word of the command names."""
    path = Path(word)
    if word.startswith("-l"):
        name = f"lib{word[2:]}.so"
        folders = [Path(other[2:]) for other in command if other.startswith("-L")]
        usual = subprocess.check_output([command[0], f"-print-file-name={name}"], text=True).strip()
        path = next(filter(Path.is_file, (folder / name for folder in folders)), Path(usual))
    is_shared = re.search(r"\.so(\.\d+)*$", path.name) and path.is_file()
    return path if is_shared and not C_LIBRARY.fullmatch(path.name) else None


def main(command: list[str]) -> int:
    output = command[command.index("-o") + 1]
    wanted = elf.undefined(Path(word) for word in command if word.endswith((".o", ".a")))
    functions: dict[str, set[str]] = {}
    replaced = set()
    for word in dict.fromkeys(command):
        if word == output or not (library := shared_library(word, command)):
            continue
        # A library's weak symbols are instances of C++ templates, which are not its own.
        used = {name: kind for name, kind in elf.exports(library).items() if name in wanted and kind != "W"}
        # No stub can stand for a variable, so a library with one in use stays as it is.
        if set(used.values()) <= stubs.FUNCTION_KINDS:
            replaced.add(word)
            if used:
                functions[elf.soname(library)] = set(used)
                wanted -= set(used)

    with TemporaryDirectory() as folder:
        source = Path(folder, "stubs.s")
        source.write_text(stubs.assembly(functions, exported=False))
        kept = [word for word in command[1:] if word not in replaced]
        # Ninja reads the linker's list of inputs, in which the stubs' object must be a file that stays.
        compiled = Path("CMakeFiles", f"{Path(output).name}.stubs.o")
        subprocess.run([command[0], "-c", source, "-o", compiled], check=True)
        return subprocess.run([command[0], compiled, *kept], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
