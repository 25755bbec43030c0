"""Runs Druse and its peers, each in a process of its own.

A peer's driver reads one JSON job on standard input:

    adapter                           The name of the GPU that Druse uses, if it uses one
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
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .results import WORKLOADS

GPU_PEERS = ["Vello", "Skia"]
CPU_PEERS = ["vello_cpu", "Blend2D", "Skia", "resvg"]
PEERS = list(dict.fromkeys(GPU_PEERS + CPU_PEERS))
VIEW_WORKLOADS = ["redraw", "pan", "zoom"]
SKIA_DRIVER = Path(__file__).resolve().parent.parent / "peers/skia_driver.py"
STOPWATCH = Path(__file__).resolve().with_name("stopwatch.py")

type Report = dict[str, Any]
type Arguments = Sequence[str | int | Path]


class EngineError(Exception):
    pass


@dataclass(frozen=True)
class Usage:
    elapsed_ms: float
    processor_ms: float
    peak_mib: float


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

    def usages(self, commands: Sequence[Arguments], cores: int) -> list[Usage]:
        """Run it with each list of arguments, on at most that many cores."""
        whole = [[str(part) for part in (*self.command, *arguments)] for arguments in commands]
        job = {"commands": whole, "cores": cores, "timeout_s": self.timeout_s}
        patience_s = self.timeout_s * len(commands) + 60
        stopwatch = replace(self, command=[sys.executable, "-I", "-S", STOPWATCH], timeout_s=patience_s)
        return [Usage(**usage) for usage in json.loads(stopwatch.run(text=json.dumps(job)))]


@dataclass(frozen=True)
class Driver:
    """A peer that draws frames. Each row takes the fastest of its modes that drew the right picture."""

    name: str
    modes: list[Program]
    workloads: list[str]


@dataclass
class Peers:
    gpu_drivers: list[Driver] = field(default_factory=list)
    cpu_drivers: list[Driver] = field(default_factory=list)
    resvg: Program | None = None  # Its command
    versions: dict[str, str] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)


def peer_files(name: str, folder: Path) -> list[Path]:
    """Return the programs and libraries that install.py gives a peer, or nothing if it is not installed."""
    cpu_driver = "bin/cpu-driver"
    needed = {
        "Vello": ["bin/vello-driver"],
        "Skia": ["site/skia*.so"],
        "vello_cpu": [cpu_driver],
        "Blend2D": [cpu_driver, "lib/libblend2d.so"],
        "resvg": [cpu_driver, "bin/resvg"],
    }
    found = [next(folder.glob(pattern), None) for pattern in needed[name]]
    return list(filter(None, found)) if all(found) else []


def find_peers(
    gpu_names: list[str], cpu_names: list[str], folder: Path, adapter: str, timeout_s: float
) -> Peers:
    """Try each peer once, and keep those that run. `folder` is laid out by install.py."""
    environment = dict(os.environ)
    for variable, part in (("LD_LIBRARY_PATH", "lib"), ("PYTHONPATH", "site")):
        environment[variable] = os.pathsep.join(filter(None, [str(folder / part), os.getenv(variable)]))
    peers = Peers()

    def program(*command: str | Path) -> Program:
        return Program(command, timeout_s, environment)

    def skia(*mode: str) -> Program:
        return program(sys.executable, SKIA_DRIVER, *mode)

    def works(name: str, driver: Driver) -> bool:
        try:
            if not peer_files(name, folder):
                raise EngineError(f"not installed (./dev bench --install {name})")
            job = json.dumps({"adapter": adapter, "file": None})
            peers.versions[driver.name] = driver.modes[0].report(text=job)["version"]
        except EngineError as error:
            peers.absent[driver.name] = str(error)
        return driver.name in peers.versions

    gpu = {
        "Vello": Driver("Vello", [program(folder / "bin/vello-driver")], WORKLOADS),
        "Skia": Driver("Skia", [skia(), skia("--msaa")], VIEW_WORKLOADS),
    }
    cpu = {
        name: Driver(name, [program(folder / "bin/cpu-driver", name)], VIEW_WORKLOADS) for name in CPU_PEERS
    }
    cpu["Skia"] = Driver("Skia raster", [skia("--raster")], VIEW_WORKLOADS)
    peers.gpu_drivers = [gpu[name] for name in gpu_names if works(name, gpu[name])]
    peers.cpu_drivers = [cpu[name] for name in cpu_names if works(name, cpu[name])]
    if "resvg" in peers.versions:
        peers.resvg = Program([folder / "bin/resvg"], timeout_s)
    return peers
