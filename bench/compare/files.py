"""The suites that time whole commands, from SVG to PNG, with Druse's own choice of back end."""

import shutil
import statistics
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from . import likeness
from .engines import Arguments, EngineError, Program, Usage
from .results import DRUSE, FILE_SIZE, PEAK_MEMORY, Figure
from .session import Case, Session

BATCH_WIDTH_PX = 256
ROUNDS = 3
CORES = 2
RENDER = ["render", "--quiet"]


def median_usage(program: Program, commands: list[Arguments], folder: Path) -> Usage:
    """Return the times of all the commands together, and the peak of the one that needs most memory.

    They write into the folder, which each round finds empty: replacing a file would time the disk.
    """
    rounds = []
    for _ in range(ROUNDS):
        shutil.rmtree(folder)
        folder.mkdir()
        rounds.append(program.usages(commands, CORES))
    return Usage(
        statistics.median(sum(usage.elapsed_ms for usage in each) for each in rounds),
        statistics.median(sum(usage.processor_ms for usage in each) for each in rounds),
        max(usage.peak_mib for each in rounds for usage in each),
    )


def convert(session: Session, case: Case) -> None:
    ours, theirs = (session.pictures(case, engine) / "out.png" for engine in (DRUSE, "resvg"))
    size: Arguments = ["-w", case.size_px, "-h", case.size_px]

    def add(engine: str, usage: Usage, picture: Path, flaw: str | None = None) -> None:
        session.results.add(case.row("file to PNG"), engine, Figure(usage.elapsed_ms, flaw))
        session.results.add(case.row("processor time"), engine, Figure(usage.processor_ms, flaw))
        session.results.add(case.row(FILE_SIZE), engine, Figure(picture.stat().st_size / 1024, flaw))

    try:
        add(DRUSE, median_usage(session.druse, [[*RENDER, *size, case.file, "-o", ours]], ours.parent), ours)
    except EngineError as error:
        session.fail(case.row("file to PNG"), error)
        return
    if session.peers.resvg:
        try:
            usage = median_usage(session.peers.resvg, [[*size, case.file, theirs]], theirs.parent)
            add("resvg", usage, theirs, likeness.flaw(theirs, ours))
        except EngineError as error:
            session.results.add(case.row("file to PNG"), "resvg", Figure(None, f"failed: {error}"))


def files(session: Session) -> None:
    for case in session.each(session.cases("files", session.size_px)):
        convert(session, case)


def numbered_by_stem(cases: list[Case]) -> dict[Case, str]:
    """Return the batch of each file. One batch cannot take two files of the same stem."""
    seen: Counter[str] = Counter()
    batches = {}
    for case in cases:
        seen[case.file.stem] += 1
        batches[case] = str(seen[case.file.stem])
    return batches


def batch(session: Session) -> None:
    """All the files in one `druse render`, and then in one each, against a resvg for each."""
    if cases := session.cases("batch", BATCH_WIDTH_PX, session.small_folder):
        for whole in session.each([replace(cases[0], scene=f"{len(cases)} files")]):
            time_batch(session, whole, numbered_by_stem(cases))


def time_batch(session: Session, whole: Case, batches: dict[Case, str]) -> None:
    ours, theirs = session.pictures(whole, DRUSE), session.pictures(whole, "resvg")
    resvg = session.peers.resvg
    size: Arguments = ["-w", BATCH_WIDTH_PX]

    def commands(cases: list[Case]) -> list[Arguments]:
        groups: dict[str, list[Path]] = {}
        for case in cases:
            groups.setdefault(batches[case], []).append(case.file)
        return [[*RENDER, *size, "--out-dir", ours / name, *files] for name, files in groups.items()]

    def is_comparable(case: Case) -> bool:
        picture = ours / batches[case] / f"{case.file.stem}.png"
        if not picture.exists() or resvg is None:
            return picture.exists()
        with suppress(EngineError):
            resvg.run(*size, case.file, theirs / "out.png")
            return likeness.flaw(theirs / "out.png", picture) is None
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
    row = replace(whole, scene=f"{len(kept)} of {whole.scene}").row

    def add(engine: str, together: Usage, apart: Usage) -> None:
        session.results.add(row("one batch"), engine, Figure(together.elapsed_ms))
        session.results.add(row("a process each"), engine, Figure(apart.elapsed_ms))
        session.results.add(row(PEAK_MEMORY), engine, Figure(apart.peak_mib))

    try:
        named = [(case.file, f"{index}.png") for index, case in enumerate(kept)]
        each: list[Arguments] = [[*RENDER, *size, file, "-o", ours / name] for file, name in named]
        add(DRUSE, median_usage(session.druse, commands(kept), ours), median_usage(session.druse, each, ours))
        if resvg:
            usage = median_usage(resvg, [[*size, file, theirs / name] for file, name in named], theirs)
            add("resvg", usage, usage)
    except EngineError as error:
        session.fail(row("one batch"), error)
