"""Make the packages, each with the libraries that it loads. CMake's targets and install rules run it."""

import argparse
import os
import shutil
import tarfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from linking import wheel
from linking.conda import Environment
from linking.gather import Libraries

ROOT = Path(__file__).resolve().parent.parent
BUNDLE_LIMIT_MIB = 30


def size_mib(file: Path) -> float:
    return file.stat().st_size / 2**20


def install(args: argparse.Namespace) -> None:
    """Write the binaries of an installation again, with their libraries in a folder of their own."""
    sources, copies = args.binaries[::2], args.binaries[1::2]
    # WebGPU's handles and the standard library's types pass between a host and Druse.
    libraries = Libraries(sources, args.environment, args.lean_dir, {"libwgpu_native.so", "libstdc++.so.6"})
    for earlier in args.library_dir.glob("lib*.so*"):
        earlier.unlink()
    libraries.copy_to(args.library_dir)
    libraries.copy_licenses(args.license_dir)
    for source, copy in zip(sources, copies, strict=True):
        beside = ["$ORIGIN"] if copy.parent == args.library_dir.parent else []
        search_path = [*beside, f"$ORIGIN/{os.path.relpath(args.library_dir, copy.parent)}"]
        libraries.copy_binary(source, copy, search_path, strip=args.strip)


def copy_libraries(libraries: Libraries, interposer: Path | None, folder: Path) -> None:
    libraries.copy_to(folder)
    if interposer:
        libraries.copy_binary(interposer, folder / interposer.name, ["$ORIGIN"], strip=True)


def bundle(args: argparse.Namespace) -> None:
    stage = args.output.parent / "bundle/druse"
    shutil.rmtree(stage, ignore_errors=True)
    libraries = Libraries([args.program], args.environment, args.lean_dir)
    copy_libraries(libraries, args.interposer, stage / "lib")
    libraries.copy_binary(args.program, stage / "bin/druse", ["$ORIGIN/../lib"], strip=True)
    libraries.copy_licenses(stage / "licenses")
    for file in ROOT.glob("LICENSE-*"):
        shutil.copy(file, stage)

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(args.output, "w:xz", preset=1) as archive:
        archive.add(stage, stage.name, filter=anonymous)
    if size_mib(args.output) > BUNDLE_LIMIT_MIB:
        raise SystemExit(f"{args.output} takes {size_mib(args.output):.1f} MiB, past {BUNDLE_LIMIT_MIB}")
    print(f"Wrote {args.output} ({size_mib(args.output):.0f} MiB)")


def wheels(args: argparse.Namespace) -> None:
    # Only wheels need it.
    from scikit_build_core.build import prepare_metadata_for_build_wheel

    modules: dict[str, Path] = {python: Path(file) for python, file in args.module}
    libraries = Libraries([args.program, *set(modules.values())], args.environment, args.lean_dir)
    args.output.mkdir(parents=True, exist_ok=True)
    for earlier in args.output.glob("druse-*.whl"):
        earlier.unlink()
    with TemporaryDirectory(dir=args.output) as temporary:
        common = Path(temporary, "common")
        copy_libraries(libraries, args.interposer, common / "druse.libs")
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "bindings/python/druse", common / "druse", ignore=ignored)
        wheel.add_folder(common.with_suffix(".zip"), common)

        for python, module in modules.items():
            own = Path(temporary, python)
            own.mkdir()
            with chdir(ROOT), redirect_stdout(None):
                dist_info = prepare_metadata_for_build_wheel(str(own))
            libraries.copy_licenses(own / dist_info / "licenses/bundled")
            number = python.replace(".", "")
            core = own / f"druse/_core.cpython-{number}-x86_64-linux-gnu.so"
            libraries.copy_binary(module, core, ["$ORIGIN/../druse.libs"], strip=True)
            program = own / dist_info.replace(".dist-info", ".data") / "scripts/druse"
            search_path = wheel.program_search_path(python, "druse.libs")
            libraries.copy_binary(args.program, program, search_path, strip=True)

            tag = f"cp{number}-cp{number}-{wheel.platform_tag([core, program, *common.glob('druse.libs/*')])}"
            written = wheel.write(common.with_suffix(".zip"), own, dist_info, tag, args.output)
            print(f"Wrote {written} ({size_mib(written):.0f} MiB)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--environment", required=True, type=lambda prefix: Environment(Path(prefix)))
    parser.add_argument("--lean-dir", required=True, type=Path)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("install")
    command.set_defaults(run=install)
    command.add_argument("--library-dir", required=True, type=Path)
    command.add_argument("--license-dir", required=True, type=Path)
    command.add_argument("--strip", action="store_true")
    command.add_argument("binaries", nargs="+", type=Path, help="each built file, and then its installed one")

    for run in (bundle, wheels):
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        command.add_argument("--program", required=True, type=Path)
        command.add_argument("--interposer", type=Path, help="the library of `druse weigh`")
        command.add_argument("--output", required=True, type=Path)
    command.add_argument("--module", nargs=2, action="append", required=True, metavar=("PYTHON", "FILE"))

    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
