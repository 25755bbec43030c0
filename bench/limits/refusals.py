"""Print what files that are past the default limits cost, and large or extreme ones that are not."""

import argparse
import base64
import gzip
import os
import re
import struct
import subprocess
import sys
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAM = Path(__file__).resolve().parents[2] / "build" / "bin" / "druse"
MILLION = 1_000_000


def svg(body: str, doctype: str = "") -> bytes:
    return f'{doctype}<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99">{body}</svg>'.encode()


def packed(body: str) -> bytes:
    return gzip.compress(svg(body), 1)


def each(pattern: str, count: int) -> str:
    """Repeat a pattern, with its number for {0} and the one before for {1}."""
    return "".join(pattern.format(index, index - 1) for index in range(1, count + 1))


def doubled(leaf: str) -> bytes:
    """Copy through masks. Unlike copies by `use`, these are counted only as they are made."""
    masks = each('<mask id="a{0}">' + '<circle r="1" mask="url(#a{1})"/>' * 2 + "</mask>", 40)
    return svg(f'<mask id="a0">{leaf}</mask>{masks}<circle r="1" mask="url(#a40)"/>')


def image(side: int, note: int) -> str:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes((side // 8 + 1) * side)))
    png = b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"") + bytes(note)
    return f'<image href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'


ENTITIES = "<!DOCTYPE svg [<!ENTITY e0 ''>" + each("<!ENTITY e{0} '&e{1};&e{1};'>", 35) + "]>"
MARKER = '<marker id="m"><circle r="1"/></marker>'
DOT = '<defs><circle id="dot" r="1"/></defs>'
VEIL = '<rect width="99" height="99" opacity=".5"/>'


def filtered(primitives: str, count: int = 1) -> bytes:
    return svg(f'<filter id="f">{primitives}</filter>' + '<circle r="90" filter="url(#f)"/>' * count)


def patterned(cell: str) -> bytes:
    pattern = f'<pattern id="p" patternUnits="userSpaceOnUse" width="{cell}" height="{cell}">{VEIL}</pattern>'
    return svg(pattern + '<rect width="99" height="99" fill="url(#p)"/>')


LOADED: dict[str, Callable[[], bytes]] = {
    "gzip of spaces": lambda: packed(" " * 300 * MILLION),
    "doubling entities": lambda: svg("&e35;", ENTITIES),
    "doubling variables": lambda: svg(
        '<g style="--a0:x;' + each("--a{0}:var(--a{1})var(--a{1});", 40) + '"/>'
    ),
    "many elements": lambda: packed("<g/> " * 10 * MILLION),
    "many attributes": lambda: packed('<g a="" b="" c="" d="" e="" f="" g="" h=""/> ' * 3 * MILLION),
    "doubling use": lambda: svg(each('<g id="a{0}"><use href="#a{1}"/><use href="#a{1}"/></g>', 40)),
    "doubling masks of shapes": lambda: doubled('<circle r="1" stroke="red"/>' * 8),
    "doubling masks of viewports": lambda: doubled('<svg><svg width="1" height="1"/></svg>' * 8),
    "doubling masks of text": lambda: doubled("<text>some words</text>"),
    "doubling masks of filters": lambda: doubled('<circle r="1" filter="blur(1) sepia()"/>' * 8),
    "doubling masks of stops": lambda: doubled(
        '<linearGradient id="g">' + "<stop/>" * 1000 + '</linearGradient><circle r="1" fill="url(#g)"/>'
    ),
    "doubling masks of styles": lambda: doubled(f'<g style="{"fill:red;" * 1000}"/>'),
    "embedded documents": lambda: svg(each('<image href="data:,%3Csvg id=%22{0}%22/>"/>', 200_000)),
    "deep nesting": lambda: svg("<g>" * MILLION),
    "long path": lambda: packed('<path d="M0 0' + "s1 1 2 0" * 20 * MILLION + '"/>'),
    "many dashes": lambda: svg('<path d="M0 0h99" stroke="red" stroke-dasharray=".001"/>' * 1000),
    "many markers": lambda: svg(MARKER + f'<path marker-mid="url(#m)" d="M0 0{"h1" * 1000}"/>' * 2000),
    "many selectors": lambda: packed("<style>" + "a," * 20 * MILLION + "a{fill:red}</style>"),
    "slow selectors": lambda: svg("<style>g:has(~ :not(g)){fill:red}</style>" + "<g/>" * 100_000),
    "many images": lambda: svg("".join(image(4096, note) for note in range(20))),
    "a million circles": lambda: svg(each('<circle cx="{0}" cy="{1}" r="1" fill="#1f77b4"/>\n', MILLION)),
    "750,000 uses": lambda: svg(
        DOT + each('<use href="#dot" x="{0}" y="{1}" style="fill: #1f77b4; stroke: #1f77b4"/>\n', 750_000)
    ),
    "five million vertices": lambda: svg('<path d="M0 0' + each("L{0}.25 {1}.75", 5 * MILLION) + '"/>'),
    "300,000 paths with a rule each": lambda: svg(
        "<style>"
        + each(".c{0}{{fill:#123;stroke:#456}}", 300_000)
        + "</style>"
        + each('<path class="c{0}" d="M{0} 0c1 1 2 2 3 0l1 1h2v3z"/>\n', 300_000)
    ),
}
DRAWN: dict[str, Callable[[], bytes]] = {
    "many veils": lambda: svg(VEIL * 100_000),
    "many long edges": lambda: svg('<path d="M0 0' + "l99 99-99-98.9999 " * 2 * MILLION + '"/>'),
    "many tiny dashes": lambda: svg(
        '<path d="M0 50h99" stroke="red" stroke-width="99" stroke-linecap="round" stroke-dasharray=".0001"/>'
        * 1000
    ),
    "nested layers": lambda: svg((f'<g opacity=".9">{VEIL}' * 1000 + "</g>" * 1000) * 5),
    "many blurs": lambda: filtered('<feGaussianBlur stdDeviation="9"/>' * 100, 1000),
    "large kernel": lambda: filtered(f'<feConvolveMatrix order="32" kernelMatrix="{"1 " * 1024}"/>' * 99),
    "nested patterns": lambda: svg(
        each(
            '<pattern id="p{0}" width=".9" height=".9"><rect width="99" height="99" fill="url(#p{1})"/>'
            '<circle r="90" fill="url(#p{1})"/></pattern>',
            40,
        )
        + '<rect width="99" height="99" fill="url(#p40)"/>'
    ),
    "blur of 1e38": lambda: filtered('<feGaussianBlur stdDeviation="1e38"/>'),
    "dilation of 1e38": lambda: filtered('<feMorphology operator="dilate" radius="1e38"/>'),
    "pattern cell of 1e-30": lambda: patterned("1e-30"),
    "pattern cell of 1e30": lambda: patterned("1e30"),
    "dashes of 1e-30": lambda: svg('<circle r="60" stroke="red" stroke-dasharray="1e-30"/>'),
    "curves to 1e38": lambda: svg('<path d="M0 0C1e38 0-1e38 1e38 99 99" stroke="red" stroke-width="1e30"/>'),
}
FILES = LOADED | DRAWN
DRAWN_WIDTH_PX = 1600


def measure(program: Path, file: Path, draws: bool) -> str:
    job = ["-w", str(DRAWN_WIDTH_PX), "-o", str(file.with_suffix(".png"))] if draws else ["--query-all"]
    command = [str(program), "render", str(file), "--quiet", *job]
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        message = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    flag = re.search(r"--max-[a-z-]+", message)
    done = "drawn" if draws else "loaded"
    outcome = done if status == 0 else f"`{flag[0]}`" if flag else f"failed: {message.strip()}"
    return f"{outcome} | {time.monotonic() - start:.1f} | {usage.ru_maxrss // 1024}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the files with one of these in their name")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument("--write", nargs=2, metavar=("NAME", "FILE"), help="just write one file")
    args = parser.parse_args()
    if args.write:
        Path(args.write[1]).write_bytes(FILES[args.write[0]]())
        return

    print("| File | Outcome | Seconds | Peak MiB |\n| --- | --- | --- | --- |")
    with TemporaryDirectory() as folder:
        file = Path(folder) / "file.svg"
        for name in FILES:
            if any(word in name for word in args.words or [""]):
                # A child's peak memory starts from its parent's, so this process stays small.
                subprocess.run([sys.executable, __file__, "--write", name, file], check=True)
                print(f"| {name} | {measure(args.program, file, name in DRAWN)} |", flush=True)


if __name__ == "__main__":
    main()
