"""The suites that time frames of the CPU back end."""

import gzip
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from . import likeness
from .engines import Driver
from .frames import LARGE_FACTOR, Contest, compare, measure_druse
from .results import DRUSE, FASTEST, ONE_THREAD, Figure
from .session import Case, Session

VIEW_MOTIONS = ["pan", "zoom"]
MOST_LARGE_FRAMES = 8


def on_threads(count: int, drivers: Sequence[Driver] = ()) -> Contest:
    return Contest(["--backend=cpu", f"--threads={count}"], drivers)


def markup(case: Case) -> bytes:
    data = case.file.read_bytes()
    try:
        return gzip.decompress(data)
    except (OSError, EOFError):
        return data


def accept_resvgs_reading(session: Session, case: Case, task: str, figures: dict[str, Figure]) -> None:
    """Where another peer draws what resvg does, they read the file otherwise than Druse, and both count."""

    def picture(engine: str) -> Path:
        return session.pictures(case, engine) / f"mode0.{task}.png"

    if figures.get("resvg", Figure(None)).value is None or figures["resvg"].flaw == "blank":
        return
    for engine, figure in list(figures.items()):
        is_doubted = engine not in (DRUSE, "resvg") and (figure.flaw or "").startswith("unlike")
        if is_doubted and likeness.flaw(picture(engine), picture("resvg")) is None:
            figures.update({name: Figure(figures[name].value) for name in (engine, "resvg")})


def views(session: Session) -> None:
    contest = on_threads(1, session.peers.cpu_drivers)
    for case in session.each(session.cases("views", session.size_px)):
        compare(session, case, contest, VIEW_MOTIONS)
        for task in VIEW_MOTIONS:
            figures = session.results.rows.get(case.row(task), {})
            accept_resvgs_reading(session, case, task, figures)
            right = [figure.sound for engine, figure in figures.items() if engine != DRUSE and figure.sound]
            if right:
                figures[FASTEST] = Figure(min(right))


def filters(session: Session) -> None:
    """Whole frames of the scenes that have filters, against the one peer that draws them all."""
    contest = on_threads(1, [driver for driver in session.peers.cpu_drivers if driver.name == "resvg"])
    cases = [case for case in session.cases("filters", session.size_px) if b"<filter" in markup(case)]
    for case in session.each(cases):
        compare(session, case, contest.shortened(MOST_LARGE_FRAMES), ["redraw"])


def threads(session: Session) -> None:
    """A thread for each core against one, on the scene with the most elements."""
    cases = session.cases("threads", round(session.size_px * LARGE_FACTOR))
    workloads = session.chosen_workloads(["pan"])
    if not cases or not workloads:
        return
    for case in session.each([max(cases, key=lambda case: markup(case).count(b"<"))]):
        for engine, count in ((DRUSE, session.results.cores), (ONE_THREAD, 1)):
            contest = replace(on_threads(count).shortened(MOST_LARGE_FRAMES), engine=engine)
            measure_druse(session, case, contest, workloads)


def drag(session: Session) -> None:
    if session.is_chosen("town-100k"):
        for case in session.each([session.generated("drag", "town-100k", session.size_px)]):
            compare(session, case, on_threads(1), ["drag"])
