"""Results as an SVG chart: each scene's time on a logarithmic axis, and under it the means."""

import math
from collections.abc import Iterator
from xml.sax.saxutils import escape

from .results import DRUSE, FASTEST, WORKLOADS, Results, Row
from .table import SOFTWARE_WARNING, number, printable, times

WIDTH = 880
MARGIN = 24
AXIS_LEFT = 190
COLUMN = 118
LINE = 26
LONGEST_NAME = 22
COLORS = {DRUSE: "#6d3fd1", "Vello": "#e08a00", "Skia": "#00889b", "resvg": "#5b6b7a"}
INK, FAINT, RULE, STRIPE, LOSS = "#1f2328", "#656d76", "#d8dce1", "#f6f7f9", "#c62828"


def text(x: float, y: float, words: str, color: str = INK, anchor: str = "start", extra: str = "") -> str:
    place = f'x="{x:.1f}" y="{y + 4.5:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{color}" {extra}>{escape(printable(words))}</text>'


def marker(x: float, y: float, engine: str, hollow: bool = False) -> str:
    """Each engine has its own shape as well as its colour."""
    outline = {
        "Vello": "m-5-5h10v10h-10z",
        "Skia": "m0-6.5 6.5 6.5-6.5 6.5-6.5-6.5z",
        "resvg": "m0-6 6 11h-12z",
        FASTEST: "m-5-5h10v10h-10z",
    }.get(engine, "m-5.5 0a5.5 5.5 0 0 0 11 0a5.5 5.5 0 0 0-11 0z")
    color = COLORS.get(engine, FAINT)
    paint = f'fill="{"#fff" if hollow else color}" stroke="{color}" stroke-width="1.5"'
    return f'<path d="M{x:.1f} {y:.1f}{outline}" {paint}/>'


def speedup_text(x: float, y: float, speedup: float, note: str = "") -> str:
    return text(x, y, times(speedup) + note, LOSS if speedup < 1 else INK, "end")


def charted_rows(results: Results) -> list[Row]:
    """Return the rows of one task: by choice a pan, from the first suite that has any."""
    for suite in ("frames", "large", "stress", "views", "files"):
        rows = results.rows_of(suite)
        for task in ("pan", *WORKLOADS, "file to PNG"):
            if chosen := [row for row in rows if row.task == task]:
                return sorted(chosen, key=lambda row: results.rows[row][DRUSE].value or math.inf)
    return []


def legend(peers: list[str], y: float) -> Iterator[str]:
    x = MARGIN + 6
    for engine in (DRUSE, *peers):
        yield marker(x, y, engine) + text(x + 12, y, engine)
        x += max(78, 24 + 7 * len(engine))
    yield marker(x, y, "", hollow=True) + text(x + 12, y, "wrong or incomplete picture: not compared", FAINT)


def scene_lines(results: Results, rows: list[Row], peers: list[str], top: float) -> Iterator[str]:
    columns = [WIDTH - MARGIN - 6 - COLUMN * index for index in range(len(peers), -1, -1)]
    right, bottom = columns[0] - 104, top + LINE * (len(rows) + 0.5)
    values = [figure.value for row in rows for figure in results.rows[row].values() if figure.value] or [1]
    low = math.floor(math.log10(min(values)))
    high = max(math.ceil(math.log10(max(values))), low + 1)

    def place(value: float) -> float:
        return AXIS_LEFT + (right - AXIS_LEFT) * (math.log10(value) - low) / (high - low)

    for index in range(0, len(rows), 2):
        y = top + LINE * (index + 0.5)
        yield f'<rect x="{MARGIN}" y="{y}" width="{WIDTH - 2 * MARGIN}" height="{LINE}" fill="{STRIPE}"/>'
    for tick in (10.0**power for power in range(low, high + 1)):
        yield f'<path d="M{place(tick):.1f} {top + LINE / 2}V{bottom}" stroke="{RULE}"/>'
        yield text(place(tick), top, f"{tick:,g}", FAINT, "middle")
    heads = ["speed-up" if peer == FASTEST else f"against {peer}" for peer in peers]
    for x, head in zip(columns, [f"{DRUSE}, ms", *heads], strict=True):
        yield text(x, top, head, FAINT, "end")

    for index, row in enumerate(rows, 1):
        y, figures = top + LINE * index, results.rows[row]
        name = row.scene if len(row.scene) <= LONGEST_NAME else f"…{row.scene[1 - LONGEST_NAME :]}"
        yield text(MARGIN + 6, y, name)
        for engine, figure in reversed(figures.items()):
            if figure.value and engine in (DRUSE, *peers):
                yield marker(place(figure.value), y, engine, hollow=bool(figure.flaw))
        ours = figures[DRUSE].sound
        yield text(columns[0], y, number(ours) if ours else "void", COLORS[DRUSE], "end")
        for x, peer in zip(columns[1:], peers, strict=True):
            speedup = results.speedup(row, peer)
            yield speedup_text(x, y, speedup) if speedup else text(x, y, "n/a", FAINT, "end")


def mean_lines(results: Results, suite: str, peers: list[str], top: float) -> Iterator[str]:
    means = results.means(suite)
    tasks = list(dict.fromkeys(mean.task for mean in means))
    columns = {task: WIDTH - MARGIN - 6 - COLUMN * index for index, task in enumerate(reversed(tasks))}
    yield text(
        MARGIN, top, "Druse's speed-up: the geometric mean (and the scenes in it)", extra='font-weight="bold"'
    )
    for task, x in columns.items():
        yield text(x, top + LINE, task, FAINT, "end")
    for index, peer in enumerate(peers, 2):
        y = top + LINE * index
        yield marker(MARGIN + 6, y, peer) + text(MARGIN + 18, y, f"against {peer}")
        for mean in means:
            if mean.peer == peer:
                yield speedup_text(columns[mean.task], y, mean.geometric, f" ({len(mean.speedups)})")


def chart(results: Results) -> str | None:
    """Return nothing where no suite that compares scenes was run."""
    rows = charted_rows(results)
    if not rows:
        return None
    suite, task, peers = rows[0].suite, rows[0].task, results.peers_of(rows)
    if FASTEST in peers:
        peers = [FASTEST]
    sizes = " or ".join(dict.fromkeys(str(row.size_px) for row in rows))
    subject = f"Milliseconds a frame, {task}" if task in WORKLOADS else f"Milliseconds, {task}"
    machine = results.processor if suite in ("views", "files") and results.processor else results.adapter
    title = f"{subject}, at {sizes} px on {machine}"
    engines = [name for name in (DRUSE, *results.peers_of(rows)) if name != FASTEST]
    versions = "; ".join(f"{name}: {results.versions[name].split(',')[0]}" for name in engines)
    parts = [
        text(MARGIN, 30, title, extra='font-size="16" font-weight="bold"'),
        text(MARGIN, 54, SOFTWARE_WARNING, LOSS)
        if results.software
        else text(MARGIN, 54, "Left is faster. The axis is logarithmic.", FAINT),
        *legend(peers, 82),
        *scene_lines(results, rows, peers, 116),
    ]
    y = 116 + LINE * (len(rows) + 1.7)
    if results.means(suite):
        parts += mean_lines(results, suite, peers, y)
        y += LINE * (len(peers) + 2.3)
    parts.append(text(MARGIN, y, versions, FAINT, extra='font-size="11"'))
    height = round(y + MARGIN)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" font-size="13">',
            f"<title>{escape(printable(title))}</title>",
            f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
