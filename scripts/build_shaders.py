"""Turn the .wgsl and .layout files under a folder into C++ headers: see src/shaders/README.md."""

import argparse
import json
import sys
from pathlib import Path

from shader_build import headers
from shader_build.linker import Linker
from shader_build.source import BuildError, is_module


def write_if_changed(path: Path, text: str) -> None:
    """Leave an unchanged file's time alone, so that nothing that includes it is compiled again."""
    if path.exists() and path.read_text(encoding="utf-8") == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def build(sources: Path, output: Path) -> None:
    """Write a header for each layout and each shader, and every variant's text in shaders.json."""
    linker = Linker(sources)
    for path in sorted(sources.rglob("*.layout")):
        header = headers.layout_header(linker.layouts.load(path), sources)
        write_if_changed(output / f"{path.relative_to(sources)}.h", header)

    listing = []
    files = sorted(sources.rglob("*.wgsl"))
    for path in files:
        if is_module(path, sources):
            continue
        name = path.relative_to(sources)
        variants = linker.link(path)
        write_if_changed(output / f"{name}.h", headers.shader_header(name, variants))
        listing += [
            {
                "file": name.as_posix(),
                "variant": " ".join(variant.choices),
                "isComplete": variant.is_complete,
                "text": variant.text,
                "origins": [str(line.place) for line in variant.lines],
            }
            for variant in variants
        ]
    linker.check_all_is_used(files)
    write_if_changed(output / "shaders.json", json.dumps(listing))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    try:
        build(args.sources.resolve(), args.output)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
