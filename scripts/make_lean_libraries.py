"""Copy shared libraries so that they too load their heavy dependencies only when they call them.

In each copy one small library of delay-load stubs, the stand-in, takes the place of those dependencies.
"""

import argparse
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from linking import elf, stubs

STAND_IN = "libdruse_stand_in.so"
# libxml2 calls the first three only for legacy encodings and for files that it opens itself. Highway's
# dispatch calls no C++ runtime, and Druse never asks libavif to encode.
HEAVY = re.compile(r"lib(icuuc|iconv|z|stdc\+\+|gcc_s|aom|rav1e|SvtAv1Enc)\.so.*")
# Since glibc 2.34 these are empty, but each would still be searched for and mapped.
MERGED_INTO_LIBC = re.compile(r"lib(dl|pthread|rt)\.so.*")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", type=Path)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--runtime", required=True, help="the object file that binds stubs")
    parser.add_argument("--output", required=True, type=Path, help="the folder for the copies")
    args = parser.parse_args()

    args.output.mkdir(parents=True, exist_ok=True)
    libc = Path(subprocess.check_output([args.compiler, "-print-file-name=libc.so.6"], text=True).strip())
    is_merged = "pthread_create" in elf.exports(libc)
    functions: defaultdict[str, set[str]] = defaultdict(set)
    versions: defaultdict[str, set[str]] = defaultdict(set)
    for library in args.libraries:
        changes = []
        for name in filter(MERGED_INTO_LIBC.fullmatch, elf.needed(library) if is_merged else []):
            changes += ["--replace-needed", name, libc.name]
        imports = elf.imports(library)
        for name in filter(HEAVY.fullmatch, elf.needed(library)):
            # A dependency that lies elsewhere is the system's, and stays.
            exports = elf.exports(file) if (file := library.with_name(name)).is_file() else {}
            used = imports.keys() & exports.keys()
            if used and {exports[symbol] for symbol in used} <= stubs.FUNCTION_KINDS:
                changes += ["--replace-needed", name, STAND_IN]
                functions[name] |= used
                for symbol in used:
                    versions[imports[symbol]].add(symbol)
        copy = args.output / elf.soname(library)
        elf.tool("strip", "--strip-unneeded", "-o", copy, library)
        elf.tool("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN:{library.parent}", copy)
        if changes:
            elf.tool("patchelf", *changes, copy)

    with TemporaryDirectory() as folder:
        source, script = Path(folder, "stubs.s"), Path(folder, "versions")
        source.write_text(stubs.assembly(functions, exported=True))
        nodes = [f"{name} {{ {'; '.join(sorted(each))}; }};" for name, each in versions.items() if name]
        script.write_text("\n".join([*nodes, "DRUSE {};"]))
        options = ["-shared", "-Wl,--as-needed", f"-Wl,-soname,{STAND_IN}", f"-Wl,--version-script={script}"]
        options += sorted({f"-Wl,-rpath,{library.parent}" for library in args.libraries})
        output = args.output / STAND_IN
        subprocess.run([args.compiler, *options, source, args.runtime, "-ldl", "-o", output], check=True)


if __name__ == "__main__":
    main()
