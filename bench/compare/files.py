"""The suites that time whole commands, from an SVG file to a PNG file."""

import statistics
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from . import likeness
from .engines import Arguments, EngineError, Program
from .results import DRUSE, Figure
from .session import Case, Session

BATCH_WIDTH_PX = 256
MOST_REPEATS = 3


def median_ms(session: Session, program: Program, commands: list[Arguments]) -> float:
    repeats = range(min(session.results.method["repeats"], MOST_REPEATS))
    return statistics.median(sum(program.elapsed_ms(*command) for command in commands) for _ in repeats)


def convert(session: Session, case: Case, task: str, size: Arguments) -> None:
    ours, theirs = (session.pictures(case, engine) / "out.png" for engine in (DRUSE, "resvg"))
    command = [*session.command("render"), *size, case.file, "-o", ours]
    try:
        session.druse.run(*command)  # Warms the driver's shader cache.
        session.results.add(case.row(task), DRUSE, Figure(median_ms(session, session.druse, [command])))
    except EngineError as error:
        session.fail(case.row(task), error)
        return
    if session.peers.resvg:
        try:
            ms = median_ms(session, session.peers.resvg, [[*size, case.file, theirs]])
            figure = Figure(ms, likeness.flaw(theirs, ours))
        except EngineError as error:
            figure = Figure(None, f"failed: {error}")
        session.results.add(case.row(task), "resvg", figure)


def files(session: Session) -> None:
    for case in session.each(session.cases("files", session.size_px)):
        convert(session, case, "file to PNG", ["-w", case.size_px, "-h", case.size_px])


def numbered_by_stem(cases: list[Case]) -> dict[Case, str]:
    """Return the batch of each file. One batch cannot take two files of the same stem."""
    seen: Counter[str] = Counter()
    batches = {}
    for case in cases:
        seen[case.file.stem] += 1
        batches[case] = str(seen[case.file.stem])
    return batches


def batch(session: Session) -> None:
    """All the files in one `druse render`, against a resvg for each. Then the smallest file alone."""
    cases = session.cases("batch", BATCH_WIDTH_PX)
    if not cases:
        return
    size: Arguments = ["-w", BATCH_WIDTH_PX]
    for whole in session.each([replace(cases[0], scene=f"{len(cases)} files")]):
        time_batch(session, whole, numbered_by_stem(cases), size)
    for smallest in session.each([min(cases, key=lambda case: case.file.stat().st_size)]):
        convert(session, smallest, "smallest file", size)


def time_batch(session: Session, whole: Case, batches: dict[Case, str], size: Arguments) -> None:
    ours, theirs = session.pictures(whole, DRUSE), session.pictures(whole, "resvg") / "out.png"
    resvg = session.peers.resvg

    def commands(cases: list[Case]) -> list[Arguments]:
        groups: dict[str, list[Path]] = {}
        for case in cases:
            groups.setdefault(batches[case], []).append(case.file)
        render = [*session.command("render"), *size]
        return [[*render, "--out-dir", ours / name, *files] for name, files in groups.items()]

    def is_comparable(case: Case) -> bool:
        picture = ours / batches[case] / f"{case.file.stem}.png"
        if not picture.exists() or resvg is None:
            return picture.exists()
        with suppress(EngineError):
            resvg.run(*size, case.file, theirs)
            return likeness.flaw(theirs, picture) is None
        return False

    # An untimed pass warms the caches, and finds the files that both draw alike. Only those are timed.
    for command in commands(list(batches)):
        try:
            session.druse.run(*command)
        except EngineError as error:
            session.fail(whole.row("one batch"), error)
    kept = list(filter(is_comparable, batches))
    if not kept:
        return
    row = replace(whole, scene=f"{len(kept)} of {whole.scene}").row("one batch")
    try:
        session.results.add(row, DRUSE, Figure(median_ms(session, session.druse, commands(kept))))
        if resvg:
            each: list[Arguments] = [[*size, case.file, theirs] for case in kept]
            session.results.add(row, "resvg", Figure(median_ms(session, resvg, each)))
    except EngineError as error:
        session.fail(row, error)
