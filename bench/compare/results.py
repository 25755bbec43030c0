"""What a run measured, as it is saved, and the comparisons that follow from it."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path

FORMAT = 1
DRUSE = "Druse"
FASTEST = "Fastest peer"  # Of those that drew a row's picture right
ONE_THREAD = "Druse on one thread"
PEAK_MEMORY, FILE_SIZE = "peak memory", "file size"
UNITS = {"memory": "MiB", PEAK_MEMORY: "MiB", FILE_SIZE: "KiB"}  # By task. The others are in milliseconds
WORKLOADS = ["redraw", "pan", "zoom", "drag", "animate"]


@dataclass(frozen=True)
class Row:
    """One task, which each engine is given."""

    suite: str
    scene: str
    size_px: int
    task: str  # A workload, or a figure such as "load" or "memory"


@dataclass(frozen=True)
class Figure:
    value: float | None  # See UNITS
    flaw: str | None = None  # Why it cannot be compared

    @property
    def sound(self) -> float | None:
        return None if self.flaw else self.value


@dataclass(frozen=True)
class Mean:
    """A peer's times over Druse's, across the rows that can be compared."""

    peer: str
    task: str
    speedups: list[float]
    rows: int  # Those that were left out too

    @property
    def geometric(self) -> float:
        return statistics.geometric_mean(self.speedups)

    @property
    def losses(self) -> int:
        return sum(speedup < 1 for speedup in self.speedups)


@dataclass
class Results:
    adapter: str  # Empty if no suite used one
    driver: str
    software: bool
    cores: int
    method: dict[str, int]
    processor: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)  # Why each peer did not run
    rows: dict[Row, dict[str, Figure]] = field(default_factory=dict)  # By engine

    def add(self, row: Row, engine: str, figure: Figure) -> None:
        self.rows.setdefault(row, {})[engine] = figure

    def rows_of(self, suite: str) -> list[Row]:
        return [row for row in self.rows if row.suite == suite]

    def peers_of(self, rows: list[Row]) -> list[str]:
        peers = dict.fromkeys(engine for row in rows for engine in self.rows[row] if engine != DRUSE)
        return sorted(peers, key=lambda peer: peer == FASTEST)

    def speedup(self, row: Row, peer: str) -> float | None:
        ours, theirs = (self.rows[row].get(engine, Figure(None)).sound for engine in (DRUSE, peer))
        return theirs / ours if ours and theirs else None

    def means(self, suite: str) -> list[Mean]:
        rows = self.rows_of(suite)
        means = []
        for peer in self.peers_of(rows):
            tried = [row for row in rows if peer in self.rows[row]]
            for task in dict.fromkeys(row.task for row in tried):
                speedups = [self.speedup(row, peer) for row in tried if row.task == task]
                if comparable := [speedup for speedup in speedups if speedup]:
                    means.append(Mean(peer, task, comparable, len(speedups)))
        return means

    def save(self, path: Path) -> None:
        rows = [
            asdict(row) | {"figures": {engine: asdict(figure) for engine, figure in figures.items()}}
            for row, figures in self.rows.items()
        ]
        unfinished = path.with_name(f"{path.name}.part")
        unfinished.write_text(json.dumps({"format": FORMAT, **vars(self), "rows": rows}, indent=1) + "\n")
        unfinished.replace(path)


def load(path: Path) -> Results:
    try:
        saved = json.loads(path.read_text())
        if saved.pop("format") != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        rows = saved.pop("rows")
        results = Results(**saved)
        for row in rows:
            for engine, figure in row.pop("figures").items():
                results.add(Row(**row), engine, Figure(**figure))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} does not hold this benchmark's results: {error!r}") from error
    return results


def merged(paths: list[Path]) -> Results:
    """Join the parts of a run. A row that was measured twice is taken whole from the later file."""
    results = load(paths[0])
    for path in paths[1:]:
        part = load(path)
        same_versions = all(results.versions.get(name, v) == v for name, v in part.versions.items())
        same_machine = (part.adapter, part.processor) == (results.adapter, results.processor)
        if not same_machine or part.method != results.method or not same_versions:
            raise ValueError(f"{path} differs from {paths[0]} in its adapter, processor, method or versions")
        results.rows |= part.rows
        results.versions |= part.versions
        results.absent |= part.absent
    results.absent = {peer: why for peer, why in results.absent.items() if peer not in results.versions}
    return results
