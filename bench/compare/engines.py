"""Runs Druse and its peers, each in a process of its own.

A peer's driver reads one JSON job on standard input:

    adapter                           The name of the GPU that Druse uses
    file                              Or null, to ask only whether the driver can run
    document_width, document_height   The document's own size
    width, height, scale              The target's size, and its pixels for each of the document's
    warmup, frames, repeats           As in `druse bench`
    workloads                         For each, the frame of its motion to save
    pictures                          That frame goes to <pictures>.<workload>.png

It prints `version` and, for each of `workloads`, `ms` and optionally `incomplete_frames`. It may add
`load_ms`, and `lacks`: the features of the file that it does not draw.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .results import WORKLOADS

PEERS = ["Vello", "Skia", "resvg"]
VIEW_WORKLOADS = ["redraw", "pan", "zoom"]
SKIA_DRIVER = Path(__file__).resolve().parent.parent / "peers/skia_driver.py"

type Report = dict[str, Any]
type Arguments = Sequence[str | int | Path]


class EngineError(Exception):
    pass


@dataclass(frozen=True)
class Program:
    command: Arguments
    timeout_s: float
    environment: dict[str, str] | None = None

    def run(self, *arguments: str | int | Path, text: str = "") -> str:
        """Return its output, or raise its last message."""
        command = [str(part) for part in (*self.command, *arguments)]
        try:
            result = subprocess.run(
                command,
                input=text,
                capture_output=True,
                errors="replace",
                timeout=self.timeout_s,
                env=self.environment,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise EngineError(f"took over {self.timeout_s:g} s") from None
        except OSError as error:
            raise EngineError(str(error)) from None
        if result.returncode != 0:
            messages = result.stderr.strip().splitlines()
            raise EngineError(messages[-1] if messages else f"exit status {result.returncode}")
        return result.stdout

    def report(self, *arguments: str | int | Path, text: str = "") -> Report:
        report: Report = json.loads(self.run(*arguments, text=text))
        return report

    def elapsed_ms(self, *arguments: str | int | Path) -> float:
        start = time.perf_counter()
        self.run(*arguments)
        return 1000 * (time.perf_counter() - start)


@dataclass(frozen=True)
class Driver:
    """A peer that draws frames. Each row takes the fastest of its modes that drew the right picture."""

    name: str
    modes: list[Program]
    workloads: list[str]


@dataclass
class Peers:
    drivers: list[Driver]
    resvg: Program | None
    versions: dict[str, str]
    absent: dict[str, str]


def find_peers(names: list[str], folder: Path, adapter: str, timeout_s: float) -> Peers:
    """Try each peer once, and keep those that run. `folder` is laid out by install.py."""
    environment = dict(os.environ)
    for variable, part in (("LD_LIBRARY_PATH", "lib"), ("PYTHONPATH", "site")):
        environment[variable] = os.pathsep.join(filter(None, [str(folder / part), os.getenv(variable)]))

    def program(*command: str | Path) -> Program:
        return Program(command, timeout_s, environment)

    vello = folder / "bin/vello-driver"
    resvg = shutil.which("resvg", path=folder / "bin") or shutil.which("resvg")
    skia = [program(sys.executable, SKIA_DRIVER, *mode) for mode in ([], ["--msaa"])]
    installed = {"Vello": vello.exists(), "Skia": any(folder.glob("site/skia*")), "resvg": bool(resvg)}
    drivers = {
        "Vello": Driver("Vello", [program(vello)], WORKLOADS),
        "Skia": Driver("Skia", skia, VIEW_WORKLOADS),
    }

    peers = Peers([], None, {}, {})
    for name in names:
        try:
            if not installed[name]:
                raise EngineError(f"not installed (./dev bench --install {name})")
            if name in drivers:
                job = json.dumps({"adapter": adapter, "file": None})
                peers.versions[name] = drivers[name].modes[0].report(text=job)["version"]
                peers.drivers.append(drivers[name])
            elif resvg:
                tool = Program([resvg], timeout_s)
                peers.versions[name] = tool.run("--version").strip()
                peers.resvg = tool
        except EngineError as error:
            peers.absent[name] = str(error)
    return peers
