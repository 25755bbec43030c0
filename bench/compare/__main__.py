"""Measure Druse beside the peers that are installed, print a table and draw a chart.

Without a real GPU it runs the CPU's suites. If a GPU's are asked for on a software driver, the defaults
shrink to those in brackets, since only a GPU's frame times compare.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from . import cpu_frames, files, frames
from .chart import chart
from .engines import CPU_PEERS, GPU_PEERS, PEERS, EngineError, Program, Report, find_peers
from .install import INSTALLERS
from .pack import ROOT, pack
from .results import DRUSE, WORKLOADS, Results, merged
from .session import Session, svg_files
from .table import table

GPU_SUITES = {
    "frames": frames.frames,
    "dive": frames.dive,
    "growth": frames.growth,
    "large": frames.large,
    "stress": frames.stress,
}
CPU_SUITES = {
    "views": cpu_frames.views,
    "filters": cpu_frames.filters,
    "threads": cpu_frames.threads,
    "drag": cpu_frames.drag,
    "files": files.files,
    "batch": files.batch,
}
SUITES = CPU_SUITES | GPU_SUITES
GROUPS = {"cpu": list(CPU_SUITES), "gpu": list(GPU_SUITES)}
# In general, and for a software driver.
DEFAULTS = {
    "size": (1600, 400),
    "warmup": (40, 2),
    "frames": (40, 2),
    "repeats": (5, 3),
    "dive": (1000, 20),
}
CPU_REPEATS = 2


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="of SVG files; by default scenes are generated"
    )
    add(
        "--out",
        type=Path,
        default=Path("out/bench"),
        metavar="DIR",
        help="for results.json, table.md and chart.svg; out/bench",
    )
    add("--small", type=Path, metavar="DIR", help="of SVG files for the suite batch; FOLDER")
    add("--only", action="append", choices=[*GROUPS, *SUITES], help="a suite, or all of one kind. Repeatable")
    add("--scene", action="append", metavar="GLOB", help="only scenes of this name. Repeatable")
    add("--workload", action="append", choices=WORKLOADS, help="only this workload. Repeatable")
    add("--without", action="append", choices=PEERS, default=[], help="leave out a peer. Repeatable")
    for name, meaning in {
        "size": "the side of the square that a scene is fitted inside",
        "warmup": "frames before measuring",
        "frames": "frames in each timed loop",
        "repeats": f"timed loops, of which the CPU's suites by themselves have {CPU_REPEATS}",
        "dive": "frames in the zoom to 10,000x",
    }.items():
        add(f"--{name}", type=positive, metavar="N", help="{}; {} ({})".format(meaning, *DEFAULTS[name]))
    add("--timeout", type=positive, default=120, metavar="SECONDS", help="for one engine on one scene; 120")
    add("--adapter", metavar="NAME", help="as for druse; the peers are given the same one")
    add("--pictures", type=Path, metavar="DIR", help="keep the pictures that were compared")
    add("--druse", type=Path, default=ROOT / "build/bin/druse", metavar="FILE", help="the program to measure")
    add(
        "--peers-dir",
        type=Path,
        default=ROOT / "build/peers",
        metavar="DIR",
        help="where peers are installed",
    )
    add("--packed-scenes", type=Path, help=argparse.SUPPRESS)
    instead = parser.add_argument_group("instead of measuring").add_mutually_exclusive_group().add_argument
    instead(
        "--install", nargs="*", choices=PEERS, help="install these peers, or all; all but Skia need cargo"
    )
    instead(
        "--pack", type=Path, metavar="OUT.pyz", help="pack Druse, the peers and FOLDER for another machine"
    )
    instead(
        "--report", nargs="+", type=Path, metavar="JSON", help="make the table and chart of saved results"
    )

    args = parser.parse_args()
    args.folder = args.folder or args.packed_scenes
    for folder in (args.folder, args.small):
        if folder and not svg_files(folder):
            parser.error(f"{folder} is not a folder with SVG files in it")
    return args


def processor_name() -> str:
    fields = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    return next(
        (value.strip() for name, _, value in fields if name.strip() == "model name"), platform.machine()
    )


def choose_suites(args: argparse.Namespace, druse: Program) -> tuple[set[str], Report]:
    """Return them, and the adapter if any needs one."""
    suites = {suite for name in args.only or GROUPS for suite in GROUPS.get(name, [name])}
    if not suites & GPU_SUITES.keys():
        return suites, {}
    is_required = bool(args.only or args.adapter)
    try:
        listing = druse.report("adapters", "--json", *([f"--adapter={args.adapter}"] if args.adapter else []))
        named = [entry for entry in listing["adapters"] if entry["name"] == listing["adapter"]]
        if not named:
            raise EngineError("there is no adapter for a GPU's suites")
    except EngineError:
        if is_required:
            raise
        return set(CPU_SUITES), {}
    return (suites, named[0]) if is_required or named[0]["kind"] != "software" else (set(CPU_SUITES), {})


def measure(args: argparse.Namespace, work: Path) -> Session:
    druse = Program([args.druse.absolute()], args.timeout)
    suites, adapter = choose_suites(args, druse)
    software = adapter.get("kind") == "software"
    args.repeats = args.repeats or (None if adapter else CPU_REPEATS)
    for name, (in_general, for_software) in DEFAULTS.items():
        setattr(args, name, getattr(args, name) or (for_software if software else in_general))

    gpu_peers, cpu_peers = (
        [peer for peer in offered if peer not in args.without and suites & kind.keys()]
        for offered, kind in ((GPU_PEERS, GPU_SUITES), (CPU_PEERS, CPU_SUITES))
    )
    peers = find_peers(gpu_peers, cpu_peers, args.peers_dir.absolute(), adapter.get("name", ""), args.timeout)
    results = Results(
        adapter=adapter.get("name", ""),
        driver=adapter.get("driver", ""),
        software=software,
        processor=processor_name(),
        cores=len(os.sched_getaffinity(0)),
        method={"warmup": args.warmup, "frames": args.frames, "repeats": args.repeats},
        versions={DRUSE: druse.run("--version").strip(), **peers.versions},
        absent=peers.absent,
    )
    session = Session(
        druse=druse,
        peers=peers,
        results=results,
        results_file=args.out / "results.json",
        folder=args.folder and args.folder.absolute(),
        small_folder=args.small and args.small.absolute(),
        patterns=args.scene or ["*"],
        workloads=args.workload or WORKLOADS,
        size_px=args.size,
        dive_frames=args.dive,
        generated_dir=work,
        pictures_dir=(args.pictures or work / "pictures").absolute(),
    )
    for name, suite in SUITES.items():
        if name in suites:
            suite(session)
    if not results.rows:
        raise ValueError("--only, --scene and --workload leave nothing to measure")
    return session


def publish(results: Results, folder: Path) -> None:
    text, drawing = table(results), chart(results)
    print(text)
    results.save(folder / "results.json")
    (folder / "table.md").write_text(text)
    if drawing:
        (folder / "chart.svg").write_text(drawing)
    else:
        (folder / "chart.svg").unlink(missing_ok=True)
    print(f"Wrote results.json, table.md{' and chart.svg' if drawing else ''} in {folder}", file=sys.stderr)


def main() -> int:
    args = parse_arguments()
    if args.install is not None:
        for peer in args.install or PEERS:
            INSTALLERS[peer](args.peers_dir.absolute())
        return 0
    if args.pack:
        peers = [peer for peer in PEERS if peer not in args.without]
        pack(args.pack, peers, args.peers_dir, {"scenes": args.folder, "small": args.small})
        return 0
    args.out.mkdir(parents=True, exist_ok=True)
    if args.report:
        publish(merged(args.report), args.out)
        return 0
    with tempfile.TemporaryDirectory() as work:
        session = measure(args, Path(work))
    publish(session.results, args.out)
    return int(session.failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (EngineError, OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
