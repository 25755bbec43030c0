"""How frames are timed, and the suites that time them on a GPU."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from . import likeness, scenes
from .engines import VIEW_WORKLOADS, Arguments, Driver, EngineError, Program, Report
from .results import DRUSE, WORKLOADS, Figure
from .session import Case, Session

PERIOD_FRAMES = 40
LARGE_FACTOR = 2.4
THUMBNAIL_PX = 256
VOID = "void: incomplete frames"


@dataclass(frozen=True)
class Contest:
    """How Druse is run, and against whom."""

    options: Arguments
    drivers: Sequence[Driver] = ()
    engine: str = DRUSE  # The column of its figures
    most_frames: int | None = None  # In the warm-up and in each loop
    measures_loading: bool = False  # The time to a first frame, and the GPU's memory

    def shortened(self, most_frames: int) -> Self:
        return replace(self, most_frames=most_frames)

    def method(self, session: Session) -> dict[str, int]:
        method = session.results.method
        most = self.most_frames
        return method | {name: min(method[name], most) for name in ("warmup", "frames") if most}


def on_gpu(session: Session, *options: str) -> Contest:
    tile = ["--backend=tile", f"--adapter={session.results.adapter}", *options]
    return Contest(tile, session.peers.gpu_drivers, measures_loading=True)


def druse_bench(session: Session, case: Case, contest: Contest, *options: str | int | Path) -> Report:
    common: Arguments = ["--quiet", "--json", "--size", case.size_px, *contest.options]
    scene: Report = session.druse.report("bench", case.file, *common, *options)["scenes"][0]
    return scene


def measure_druse(session: Session, case: Case, contest: Contest, workloads: list[str]) -> Report | None:
    """Add Druse's figures. The reference pictures are those of a new renderer, which reuses no pixels."""
    method = [f"--{name}={count}" for name, count in contest.method(session).items()]
    chosen = [f"--workload={workload}" for workload in workloads]
    folder = session.pictures(case, DRUSE)
    try:
        scene = druse_bench(session, case, contest, *method, *chosen, "--dump", folder)
    except EngineError as error:
        for workload in workloads:
            session.fail(case.row(workload), error)
        return None
    flaws = picture_flaws(session, case, folder / case.file.stem, workloads)
    for workload in workloads:
        measured = scene["workloads"][workload]
        flaw = VOID if measured["counters"]["incomplete_frames"] else flaws[workload]
        session.results.add(case.row(workload), contest.engine, Figure(measured["ms"], flaw))
    if contest.measures_loading:
        session.results.add(case.row("load"), DRUSE, Figure(scene["load_ms"]))
        session.results.add(case.row("memory"), DRUSE, Figure(scene["peak_gpu_bytes"] / 2**20))
    return scene


def picture_flaws(session: Session, case: Case, stem: Path, workloads: list[str]) -> dict[str, str | None]:
    references = session.pictures(case, DRUSE) / case.file.stem
    return likeness.flaws(
        {name: (Path(f"{stem}.{name}.png"), Path(f"{references}.{name}.fresh.png")) for name in workloads}
    )


def dumped_frame(method: dict[str, int], workload: str) -> int:
    """Return the frame of the motion that `druse bench --dump` writes."""
    return (
        PERIOD_FRAMES // 2 if workload == "zoom" else method["warmup"] + method["frames"] * method["repeats"]
    )


def play(session: Session, case: Case, mode: Program, job: Report) -> dict[str, Figure]:
    try:
        report = mode.report(text=json.dumps(job))
    except EngineError as error:
        return dict.fromkeys(job["workloads"], Figure(None, f"failed: {error}"))
    workloads = list(report["workloads"])
    if report.get("lacks"):
        flaws: dict[str, str | None] = dict.fromkeys(workloads, f"draws no {' or '.join(report['lacks'])}")
    else:
        flaws = picture_flaws(session, case, Path(job["pictures"]), workloads)
    figures = {}
    for workload, measured in report["workloads"].items():
        flaw = flaws[workload]
        if flaw != "blank" and measured.get("incomplete_frames"):
            flaw = VOID
        figures[workload] = Figure(measured["ms"], flaw)
    if "load_ms" in report:
        # The first frame is comparable if the others are.
        figures["load"] = Figure(report["load_ms"], next(iter(figures.values())).flaw)
    return figures


def measure_peer(
    session: Session, case: Case, driver: Driver, scene: Report, method: dict[str, int], workloads: list[str]
) -> None:
    job = {
        "adapter": session.results.adapter,
        "file": str(case.file),
        "workloads": {name: dumped_frame(method, name) for name in workloads if name in driver.workloads},
        **{key: scene[key] for key in ("document_width", "document_height", "width", "height", "scale")},
        **method,
    }
    if not job["workloads"]:
        return
    folder = session.pictures(case, driver.name)
    plays = [
        play(session, case, mode, job | {"pictures": str(folder / f"mode{index}")})
        for index, mode in enumerate(driver.modes)
    ]
    for task in plays[0]:
        figures = (figures[task] for figures in plays)
        best = min(figures, key=lambda figure: (figure.value is None, bool(figure.flaw), figure.value or 0))
        session.results.add(case.row(task), driver.name, best)


def compare(session: Session, case: Case, contest: Contest, offered: list[str]) -> None:
    workloads = session.chosen_workloads(offered)
    if workloads and (scene := measure_druse(session, case, contest, workloads)):
        for driver in contest.drivers:
            measure_peer(session, case, driver, scene, contest.method(session), workloads)


def frames(session: Session) -> None:
    for case in session.each(session.cases("frames", session.size_px)):
        compare(session, case, on_gpu(session), WORKLOADS)


def large(session: Session) -> None:
    for case in session.each(session.cases("large", round(session.size_px * LARGE_FACTOR))):
        compare(session, case, on_gpu(session), VIEW_WORKLOADS)


def stress(session: Session) -> None:
    size_px = session.size_px
    sizes = {"town-300k": size_px, "coast-5m": size_px, "dots-1m": min(size_px, THUMBNAIL_PX)}
    chosen = filter(session.is_chosen, sizes)
    for case in session.each([session.generated("stress", name, sizes[name]) for name in chosen]):
        compare(session, case, on_gpu(session), VIEW_WORKLOADS)


def growth(session: Session) -> None:
    """A town, one of ten times the paths, and the part of that which is the first."""
    small, whole = (session.generated("growth", name, session.size_px) for name in ("town-30k", "town-300k"))
    part = replace(whole, scene="town-300k, the same part")
    view_box = "--view-box=0 0 {} {}".format(*(side * scenes.BLOCK for side in scenes.SMALL_TOWN))
    for case in session.each([small, whole, part]):
        measure_druse(session, case, on_gpu(session, *([view_box] if case is part else [])), VIEW_WORKLOADS)


def dive(session: Session) -> None:
    for case in session.each(session.cases("dive", session.size_px)):
        median, worst = (case.row(f"{name} of {session.dive_frames:,}") for name in ("median", "worst"))
        try:
            dived = druse_bench(session, case, on_gpu(session), "--dive", session.dive_frames)["dive"]
        except EngineError as error:
            session.fail(worst, error)
            continue
        flaw = VOID if dived["incomplete_frames"] else None
        session.results.add(median, DRUSE, Figure(dived["median_ms"], flaw))
        session.results.add(worst, DRUSE, Figure(dived["worst_ms"], flaw))
