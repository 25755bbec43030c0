"""Run the fuzzers, and say what each did and found. Run it with `./dev fuzz`."""

import argparse
import hashlib
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "out" / "fuzz"
PROGRAM = ROOT / "build" / "fuzz" / "bin" / "druse_fuzz"
# The longest input of each target, in bytes.
TARGETS = {
    "path_data": 256,
    "css": 512,
    "attribute_values": 128,
    "declarations": 256,
    "document": 2048,
    "image": 2048,
    "html": 1024,
    "stroker": 160,
    "wgsl": 1024,
}
SEED_COUNT = 400
LARGEST_SEED_FILE = 100_000
STROKE_STYLES = [b"2 0 0 4", b"9 1 2 4 0 3 1", b"30 2 1 1.5 -2 0 20", b".1 1 3"]
TOKEN = re.compile(r'"([a-zA-Z][-a-zA-Z0-9 |]*)"')


def seeds_in(svg: bytes, target: str) -> Iterator[bytes]:
    """Yield the parts of a file that suit a target."""
    attributes = [
        (name, value) for name, _, value in re.findall(rb"""([\w-]+)=(["'])(.*?)\2""", svg, re.DOTALL)
    ]
    paths = [value for name, value in attributes if name in (b"d", b"points", b"path")]
    if target == "document":
        yield svg
    elif target == "path_data":
        yield from paths
    elif target == "stroker":
        yield from (style + b";" + path for path in paths for style in STROKE_STYLES)
    elif target == "declarations":
        yield from (value for name, value in attributes if name == b"style")
    elif target == "html":
        yield from re.findall(rb"<foreignObject[^>]*>(.*?)</foreignObject>", svg, re.DOTALL)
    elif target == "css":
        yield from re.findall(rb"<style[^>]*>(.*?)</style>", svg, re.DOTALL)
    else:
        yield from (
            value for name, value in attributes if re.search(rb"[(;]", value) or name.endswith(b"Box")
        )
        yield from re.findall(rb"[{;\"]\s*[a-z-]+:([^;}\"]+)", svg)


def write_seeds(target: str, folders: list[Path], corpus: Path) -> None:
    shutil.copytree(ROOT / "fuzz" / "findings" / target, corpus, dirs_exist_ok=True)
    if target in ("image", "wgsl"):
        return
    files = [
        file
        for folder in folders
        for file in folder.rglob("*.svg")
        if file.stat().st_size < LARGEST_SEED_FILE
    ]
    seeds = sorted(
        {s for file in files for s in seeds_in(file.read_bytes(), target) if len(s) <= TARGETS[target]}
    )
    for seed in random.sample(seeds, min(len(seeds), SEED_COUNT)):
        (corpus / hashlib.sha256(seed).hexdigest()).write_bytes(seed)


def write_dictionary(file: Path) -> None:
    """List the words that the parsers know, and numbers at the edges of their types."""
    sources = [
        source.read_text()
        for layer in ("css", "shader_source", "svg")
        for source in (ROOT / "src" / layer).rglob("*.cc")
    ]
    words = {word for text in TOKEN.findall("".join(sources)) for word in re.split("[ |]+", text.strip())}
    numbers = [
        "1e38",
        "-1e38",
        "1e308",
        "1e-308",
        "1e-9",
        "4294967296",
        "2147483648",
        "1e19",
        "calc(",
        "var(--a)",
    ]
    file.write_text("".join(f'"{word}"\n' for word in [*sorted(words), *numbers * 20] if 0 < len(word) < 40))


def run(target: str, minutes: float, folders: list[Path]) -> bool:
    """Return whether the target found nothing. It goes on past each finding."""
    work = WORK / target
    corpus, findings = work / "corpus", work / "findings"
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)
    write_seeds(target, folders, corpus)
    write_dictionary(work / "words")
    options = {
        "fork": 1,
        "ignore_crashes": 1,
        "ignore_timeouts": 1,
        "ignore_ooms": 1,
        "timeout": 20,
        "max_total_time": round(minutes * 60),
        "max_len": TARGETS[target],
        "dict": work / "words",
        "artifact_prefix": f"{findings}/",
    }
    command = [str(PROGRAM), *(f"-{name}={value}" for name, value in options.items()), str(corpus)]
    with (work / "log").open("w") as log:
        subprocess.run(command, env={**os.environ, "DRUSE_FUZZ_TARGET": target}, stderr=log, check=False)

    progress = re.findall(
        r"^#(\d+):.* time: (\d+)s", (work / "log").read_text(errors="replace"), re.MULTILINE
    )
    if not progress:
        print(f"{target}: did not run; see {work / 'log'}")
        return False
    executions, seconds = map(int, progress[-1])
    found = [file for file in findings.iterdir() if not file.name.startswith("slow-unit")]
    print(f"{target}: {seconds / 60:.1f} minutes, {executions:,} runs, {len(found)} findings in {findings}")
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument(
        "targets", nargs="*", choices=list(TARGETS), metavar="TARGET", help=", ".join(TARGETS)
    )
    parser.add_argument("--minutes", type=float, default=10, help="for each target")
    parser.add_argument(
        "--seeds", type=Path, action="append", default=[], metavar="DIR", help="more SVG files"
    )
    parser.add_argument("--jobs", type=int, default=1, help="targets that run at once")
    args = parser.parse_args()

    folders = [ROOT / "tests", *args.seeds]
    with ThreadPoolExecutor(args.jobs) as pool:
        clean = list(pool.map(lambda target: run(target, args.minutes, folders), args.targets or TARGETS))
    return int(not all(clean))


if __name__ == "__main__":
    sys.exit(main())
