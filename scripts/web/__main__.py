"""Build the npm package, build/web/druse.tgz, and the playground, build/web/playground."""

import argparse
import subprocess
import sys

from web import package, playground, toolchain
from web.steps import BUILD, ROOT, locked


def run_tests(quick: bool) -> None:
    files = sorted((ROOT / "tests/web").rglob("*.test.js"))
    if quick:
        files = [file for file in files if file.name != "package.test.js"]
    # Each browser keeps every core busy.
    subprocess.run(["node", "--test", "--test-concurrency=1", *files], cwd=ROOT, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev web", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="link without optimising, and pack no tarball")
    parser.add_argument("--test", action="store_true", help="then run the tests in tests/web")
    parser.add_argument("--serve", action="store_true", help="then open the playground on localhost")
    parser.add_argument("--port", type=int, default=0, help="for --serve; by default, any that is free")
    parser.add_argument("--jobs", type=int, default=1, help=argparse.SUPPRESS)
    parser.add_argument("--manager", required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()

    toolchain.prepare(args.manager, args.jobs)
    with locked(BUILD):
        package.stage(args.quick, args.jobs)
        playground.stage(args.quick)
        if not args.quick:
            package.pack()
    if args.test:
        run_tests(args.quick)
    if args.serve:
        playground.serve(args.port)


try:
    main()
except subprocess.CalledProcessError as failure:
    sys.exit(f"web: {failure.cmd[0]} failed")
except KeyboardInterrupt:
    sys.exit(130)
