"""Seeded scenes. None uses a font, so every renderer is given the same outlines."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

PALETTE = ["#d1495b", "#edae49", "#00798c", "#30638e", "#66a182", "#8d6a9f", "#e07a5f", "#3d405b"]
BLOCK = 8
SMALL_TOWN = (200, 150)
LARGE_TOWN = (625, 480)


def root(width: int, height: int) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
    )


def paper(width: int, height: int, color: str = "#fff") -> str:
    return f'{root(width, height)}<rect width="{width}" height="{height}" fill="{color}"/>'


def blob(random: Random, radius: float, lobes: int) -> str:
    """Return the data of a closed, smooth path around the origin."""
    corners = [radius * random.uniform(0.5, 1.3) * 1j ** (4 * lobe / lobes) for lobe in range(lobes)]
    middles = [(a + b) / 2 for a, b in pairwise([corners[-1], *corners, corners[0]])]
    curves = (
        f"Q{corner.real:.2f} {corner.imag:.2f} {end.real:.2f} {end.imag:.2f}"
        for corner, end in zip(corners, middles[1:], strict=True)
    )
    return f"M{middles[0].real:.2f} {middles[0].imag:.2f}{''.join(curves)}z"


def town(columns: int, rows: int) -> Iterator[str]:
    """A map with one path to a block. A smaller town is the top left of a larger one."""
    yield root(columns * BLOCK, rows * BLOCK)
    for row in range(rows):
        random = Random(row)
        for column in range(columns):
            x, y = column * BLOCK + random.uniform(2, 3), row * BLOCK + random.uniform(1, 2)
            color = PALETTE[(column // 13 + row // 9 * 3 + (random.random() < 0.1)) % len(PALETTE)]
            a, b, c = random.uniform(3, 5), random.uniform(3, 5), random.uniform(0, 1.5)
            if row % 5 == 0:
                outline = f'q{a:.2f} {c:.2f} 8 0t8 0" fill="none" stroke="#555" stroke-width="{0.5 + c:.2f}"'
            elif column % 6 == 0:
                outline = f'q{c:.2f} {a:.2f} 0 8t0 8" fill="none" stroke="#555" stroke-width="{0.5 + c:.2f}"'
            else:
                walls = (
                    f"l{a:.2f} {c:.2f} {-c:.2f} {b:.2f} {-a / 2:.2f} -0.4 0.3 {-b / 3:.2f} {-a / 2:.2f} -0.4"
                )
                outline = f'{walls}z" fill="{color}"'
            yield f'<path d="M{x:.2f} {y:.2f}{outline}/>'


def garden() -> Iterator[str]:
    """An illustration: large curved shapes that overlap, with gradients and round strokes."""
    random = Random(1)
    yield paper(1000, 750, "#f4f1de")
    for index, color in enumerate(PALETTE):
        kind = "radialGradient" if index % 2 else "linearGradient"
        stops = f'<stop stop-color="#fff"/><stop offset="1" stop-color="{color}"/>'
        yield f'<{kind} id="g{index}">{stops}</{kind}>'
    for index in range(300):
        radius = 110 * 0.993**index
        yield f'<g transform="translate({random.uniform(0, 1000):.1f} {random.uniform(0, 750):.1f})">'
        yield f'<path d="{blob(random, radius, 14)}" fill="url(#g{random.randrange(len(PALETTE))})"/>'
        yield (
            f'<path d="{blob(random, radius / 2, 9)}" fill="{random.choice(PALETTE)}" stroke="#222" '
            f'stroke-width="{radius / 30:.2f}" stroke-linejoin="round"/></g>'
        )


def plot() -> Iterator[str]:
    """A chart: a dashed grid, long lines and translucent markers."""
    random = Random(2)
    yield paper(1200, 750)
    grid = [f"M{x} 25V725" for x in range(50, 1200, 50)] + [f"M50 {y}H1150" for y in range(25, 750, 50)]
    for line in grid:
        yield f'<path d="{line}" stroke="#999" stroke-dasharray="4 3"/>'
    for index, color in enumerate(PALETTE):
        heights = accumulate((random.gauss(0, 1.5) for _ in range(2200)), initial=130.0 + 70 * index)
        points = [(50 + step / 2, y) for step, y in enumerate(heights)]
        data = " ".join(f"{x} {y:.2f}" for x, y in points)
        yield f'<path d="M{data}" fill="none" stroke="{color}" stroke-width="1.5" stroke-linejoin="round"/>'
        for x, y in points[::4]:
            yield f'<circle cx="{x}" cy="{random.gauss(y, 15):.2f}" r="3" fill="{color}" fill-opacity="0.3"/>'


def page() -> Iterator[str]:
    """About 15,000 small instances of 40 outlines, as in a page of text."""
    random = Random(3)
    yield paper(800, 1000) + "<defs>"
    for index in range(40):
        yield f'<path id="g{index}" fill-rule="evenodd" d="{blob(random, 2.8, 9)}{blob(random, 1.2, 5)}"/>'
    yield "</defs>"
    for line in range(125):
        for column in range(140):
            if random.random() > 0.15:
                x, y = 40 + column * 5.2, 35 + line * 7.5
                yield f'<use xlink:href="#g{random.randrange(40)}" x="{x:.1f}" y="{y}"/>'


def badges(effects: Callable[[int], str], definitions: str = "") -> Iterator[str]:
    random = Random(4)
    yield paper(1200, 800) + definitions
    for index in range(96):
        yield f'<g transform="translate({50 + index % 12 * 100} {50 + index // 12 * 100})">'
        yield f'<clipPath id="c{index}"><path d="{blob(random, 46, 10)}"/></clipPath><g {effects(index)}>'
        for layer in range(8):
            yield f'<path d="{blob(random, 44 - 5 * layer, 8)}" fill="{random.choice(PALETTE)}"/>'
        yield "</g></g>"


def clips() -> Iterator[str]:
    """Groups with clips and opacity."""
    return badges(lambda index: f'clip-path="url(#c{index})" opacity="0.8"')


def blurs() -> Iterator[str]:
    """Groups with filters and masks."""
    definitions = (
        '<filter id="shadow" x="-0.3" y="-0.3" width="1.6" height="1.6">'
        '<feGaussianBlur in="SourceAlpha" stdDeviation="3"/><feOffset dx="3" dy="3" result="shadow"/>'
        '<feComposite in="SourceGraphic" in2="shadow"/></filter>'
        '<linearGradient id="ramp"><stop stop-color="#fff"/><stop offset="1"/></linearGradient>'
        '<mask id="fade"><circle r="48" fill="url(#ramp)"/></mask>'
    )
    return badges(lambda index: 'filter="url(#shadow)"' if index % 2 else 'mask="url(#fade)"', definitions)


def coast(vertices: int) -> Iterator[str]:
    """One island, whose radius is a random walk that ends where it began. Its units are 1/10,000 px."""
    random = Random(5)
    walk = list(accumulate(random.random() - 0.5 for _ in range(vertices)))
    reach = 3e6 / math.sqrt(vertices)

    def vertex(index: int) -> tuple[int, int]:
        angle = math.tau * index / vertices
        radius = 3.4e6 + reach * (walk[index] - walk[-1] * index / vertices)
        return round(5e6 + radius * math.cos(angle)), round(5e6 + radius * math.sin(angle))

    yield paper(1000, 1000, "#cfe3ee")
    yield '<path transform="scale(0.0001)" fill="#66a182" d="M{} {}l'.format(*vertex(0))
    for (x0, y0), (x1, y1) in pairwise(map(vertex, range(vertices))):
        yield f"{x1 - x0} {y1 - y0}"
    yield 'z"/>'


def dots(count: int) -> Iterator[str]:
    """A scatter plot of translucent dots, in clusters."""
    random = Random(6)
    yield paper(1000, 1000)
    for color in PALETTE:
        x, y, spread = random.uniform(250, 750), random.uniform(250, 750), random.uniform(50, 110)
        yield f'<g fill="{color}" fill-opacity="0.1">'
        for _ in range(count // len(PALETTE)):
            yield f'<circle cx="{random.gauss(x, spread):.1f}" cy="{random.gauss(y, spread):.1f}" r="2"/>'
        yield "</g>"


SCENES: dict[str, Callable[[], Iterator[str]]] = {
    "garden": garden,
    "plot": plot,
    "page": page,
    "clips": clips,
    "blurs": blurs,
    "town-30k": partial(town, *SMALL_TOWN),
    "town-100k": partial(town, 400, 250),
    "town-300k": partial(town, *LARGE_TOWN),
    "coast-5m": partial(coast, 5_000_000),
    "dots-1m": partial(dots, 1_000_000),
}
ORDINARY = ["garden", "plot", "page", "clips", "blurs", "town-30k"]


def generate(name: str, folder: Path) -> Path:
    """Write the scene into the folder, unless it is there already."""
    path = folder / f"{name}.svg"
    if not path.exists():
        with path.open("w") as file:
            file.writelines(f"{line}\n" for line in SCENES[name]())
            file.write("</svg>\n")
    return path
