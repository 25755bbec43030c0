"""What the suites of one run share."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from . import scenes
from .engines import EngineError, Peers, Program
from .results import DRUSE, Figure, Results, Row


@dataclass(frozen=True)
class Case:
    suite: str
    scene: str
    size_px: int
    file: Path

    def row(self, task: str) -> Row:
        return Row(self.suite, self.scene, self.size_px, task)


@dataclass
class Session:
    druse: Program
    peers: Peers
    results: Results
    results_file: Path
    folder: Path | None  # Of the scenes; without one they are generated
    small_folder: Path | None  # Of the batch, if it has files of its own
    patterns: list[str]
    workloads: list[str]
    size_px: int
    dive_frames: int
    generated_dir: Path
    pictures_dir: Path
    failed: bool = False

    def is_chosen(self, scene: str) -> bool:
        return any(fnmatchcase(scene, pattern) for pattern in self.patterns)

    def chosen_workloads(self, offered: list[str]) -> list[str]:
        return [workload for workload in offered if workload in self.workloads]

    def generated(self, suite: str, name: str, size_px: int) -> Case:
        return Case(suite, name, size_px, scenes.generate(name, self.generated_dir))

    def cases(self, suite: str, size_px: int, folder: Path | None = None) -> list[Case]:
        if (folder := folder or self.folder) is None:
            return [self.generated(suite, name, size_px) for name in filter(self.is_chosen, scenes.ORDINARY)]
        files = {file.relative_to(folder): file for file in svg_files(folder)}
        bare_names = [name.with_suffix("") for name in files]
        cases = [
            Case(suite, str(bare if bare_names.count(bare) == 1 else name), size_px, files[name])
            for name, bare in zip(files, bare_names, strict=True)
        ]
        return [case for case in cases if self.is_chosen(case.scene)]

    def each(self, cases: Sequence[Case]) -> Iterator[Case]:
        """Show progress, and save after each case so that a run which is cut short loses little."""
        for index, case in enumerate(cases, 1):
            print(f"{case.suite} {index} of {len(cases)}: {case.scene!r}", file=sys.stderr, flush=True)
            yield case
            self.results.save(self.results_file)

    def pictures(self, case: Case, engine: str) -> Path:
        folder = self.pictures_dir / case.suite / case.scene / engine
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def fail(self, row: Row, error: EngineError) -> None:
        self.failed = True
        self.results.add(row, DRUSE, Figure(None, f"failed: {error}"))


def svg_files(folder: Path) -> list[Path]:
    files = (file for file in folder.rglob("*") if file.suffix in (".svg", ".svgz") and file.is_file())
    return sorted(files, key=lambda file: str(file).lower())
