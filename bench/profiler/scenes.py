"""Generated SVGs, each with a known bottleneck. All are 1000 units a side."""

import random
from collections.abc import Callable

GRAIN = (
    '<filter id="grain" x="0" y="0" width="1" height="1">'
    '<feTurbulence baseFrequency="0.02" numOctaves="8"/>'
    '<feDiffuseLighting surfaceScale="4"><feDistantLight azimuth="45" elevation="50"/></feDiffuseLighting>'
    "</filter>"
)


def document(*elements: str) -> str:
    return "\n".join(
        ('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">', GRAIN, *elements, "</svg>")
    )


def color(rng: random.Random) -> str:
    return f"#{rng.randrange(1 << 24):06x}"


def veils(rng: random.Random, count: int, side: float = 900) -> str:
    """Return translucent squares, which nothing can hide."""
    return "\n".join(
        f'<rect x="{rng.uniform(0, 1000 - side):.1f}" y="{rng.uniform(0, 1000 - side):.1f}" '
        f'width="{side}" height="{side}" fill="{color(rng)}" fill-opacity="0.1"/>'
        for _ in range(count)
    )


def scribbles(rng: random.Random, count: int) -> str:
    """Return strokes of 40 curves each, a few units across."""

    def curves() -> str:
        return " ".join(f"{rng.uniform(-1, 1):.2f}" for _ in range(40 * 6))

    return "\n".join(
        f'<path d="M{rng.uniform(0, 1000):.1f} {rng.uniform(0, 1000):.1f}c{curves()}" fill="none" '
        f'stroke="{color(rng)}" stroke-width="0.3"/>'
        for _ in range(count)
    )


def grain(side: float) -> str:
    return f'<rect width="{side}" height="{side}" filter="url(#grain)"/>'


BOUND_BY: dict[str, Callable[[random.Random], str]] = {
    "fill": lambda _: document(grain(1000)),
    "overdraw": lambda rng: document(veils(rng, 200)),
    "geometry": lambda rng: document(scribbles(rng, 5000)),
}


def one_costly_group(seed: int) -> tuple[str, range]:
    """Return twenty groups in a wrapper, and the lines of the costly one.

    Its place and the cause of its cost follow the seed. Nothing in its name gives it away.
    """
    rng = random.Random(seed)
    costly = rng.randrange(20)
    groups = [f"{veils(rng, 20, 60)}\n{scribbles(rng, 5)}" for _ in range(20)]
    groups[costly] = (veils(rng, 60), grain(700), scribbles(rng, 1000))[seed % 3]
    text = document(
        '<rect width="1000" height="1000" fill="white"/>',
        '<g id="layer">',
        *(f'<g id="group-{index}">\n{content}\n</g>' for index, content in enumerate(groups)),
        "</g>",
    )
    first = text.splitlines().index(f'<g id="group-{costly}">') + 1
    return text, range(first, first + groups[costly].count("\n") + 3)


def cards(*, with_shadows: bool) -> str:
    """Return 200 identical cards. With shadows, a class gives every third the same costly filter."""
    shadow = (
        "<style>.raised{filter:url(#shadow)}</style>"
        '<filter id="shadow" x="-30%" y="-30%" width="160%" height="160%">'
        '<feTurbulence baseFrequency=".2" numOctaves="4" result="noise"/>'
        '<feDisplacementMap in="SourceGraphic" in2="noise" scale="6"/>'
        '<feDropShadow dx="3" dy="3" stdDeviation="4"/></filter>'
    )
    return document(
        shadow if with_shadows else "",
        *(
            f'<g id="card{index}" class="card{" raised" if with_shadows and index % 3 == 0 else ""}" '
            f'transform="translate({4 + 50 * (index % 20)} {4 + 100 * (index // 20)})">'
            '<rect width="42" height="90" rx="6" fill="#eef" stroke="#446"/>'
            '<circle cx="21" cy="22" r="12" fill="#c55"/>'
            '<path d="M6 50h30M6 60h30M6 70h20" stroke="#333" stroke-width="3"/></g>'
            for index in range(200)
        ),
    )
