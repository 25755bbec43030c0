"""Results as Markdown."""

from .results import DRUSE, UNITS, Figure, Results, Row

TITLES = {
    "frames": "Frames",
    "large": "Frames on a large target",
    "stress": "Very large scenes",
    "growth": "Ten times the paths",
    "dive": "A first zoom from 1x to 10,000x",
    "views": "A moving view on the CPU, on one thread",
    "filters": "Filters on the CPU, on one thread",
    "threads": "A thread for each core, against one",
    "drag": "An edit on the CPU, on one thread",
    "files": "File to PNG, on two cores",
    "batch": "Small pictures, on two cores",
}
METHOD = """\
Times are in ms. A frame's is the median of {repeats} loops of {frames} frames, after {warmup} to warm up.
A speed-up is the peer's figure over Druse's. Figures in brackets are not compared."""
SOFTWARE_WARNING = "A software driver: its frame times say nothing about any GPU."


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if 0.1 <= ratio < 10 else f"{number(ratio)}x"


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def grid(lines: list[list[str]]) -> str:
    lines = [[printable(cell).replace("|", r"\|").replace("<", r"\<") for cell in line] for line in lines]
    widths = [min(max(3, *map(len, column)), 32) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def cell(figure: Figure | None, row: Row) -> str:
    if figure is None:
        return ""
    if figure.value is None:
        return figure.flaw or ""
    value = number(figure.value) + (f" {UNITS[row.task]}" if row.task in UNITS else "")
    return f"({value}) {figure.flaw}" if figure.flaw else value


def comparison(results: Results, rows: list[Row]) -> str:
    peers = results.peers_of(rows)
    lines = [["Scene", "px", "Task", DRUSE, *(head for peer in peers for head in (peer, "Speed-up"))]]
    for row in rows:
        line = [row.scene, str(row.size_px), row.task, cell(results.rows[row].get(DRUSE), row)]
        for peer in peers:
            speedup = results.speedup(row, peer)
            verdict = times(speedup) + (" loss" if speedup < 1 else "") if speedup else ""
            line += [cell(results.rows[row].get(peer), row), verdict]
        lines.append(line)
    return grid(lines)


def means(results: Results, suite: str) -> str:
    lines = [
        [
            m.peer,
            m.task,
            times(m.geometric),
            times(min(m.speedups)),
            str(m.losses),
            f"{len(m.speedups)} of {m.rows}",
        ]
        for m in results.means(suite)
    ]
    return (
        grid([["Against", "Task", "Geometric mean", "Least", "Losses", "Comparable"], *lines])
        if lines
        else ""
    )


def growth(results: Results, rows: list[Row]) -> str:
    """Give each figure as a multiple of the first scene's."""
    lines = [["Scene", "px", "Task", DRUSE, f"Over {rows[0].scene}"]]
    firsts = {row.task: results.rows[row][DRUSE].sound for row in rows if row.scene == rows[0].scene}
    for row in rows:
        figure, first = results.rows[row][DRUSE], firsts.get(row.task)
        ratio = times(figure.sound / first) if figure.sound and first and row.scene != rows[0].scene else ""
        lines.append([row.scene, str(row.size_px), row.task, cell(figure, row), ratio])
    return grid(lines)


def table(results: Results) -> str:
    engines = [[name, version] for name, version in results.versions.items()]
    engines += [[name, f"Did not run: {why}"] for name, why in results.absent.items()]
    parts = [
        f"# {results.adapter or results.processor}",
        SOFTWARE_WARNING if results.software else "",
        (f"Driver: {results.driver}. " if results.adapter else "")
        + f"CPU: {results.processor or 'unknown'}, {results.cores} cores.",
        METHOD.format(**results.method),
        grid([["Engine", "Version"], *engines]),
    ]
    for suite, title in TITLES.items():
        if rows := results.rows_of(suite):
            body = growth(results, rows) if suite == "growth" else comparison(results, rows)
            parts += [f"## {title}", body, means(results, suite)]
    return "\n\n".join(filter(None, parts)) + "\n"
