"""Put the npm package druse-weigh together, and write its launcher."""

import shutil
import subprocess
from pathlib import Path

from web import package
from web.licenses import copy_licenses
from web.steps import BUILD, ROOT, remove

SOURCE = ROOT / "bindings/weigh"
PACKAGE = BUILD / "weigh"
DIST = PACKAGE / "dist"
TARBALL = BUILD / "druse-weigh.tgz"
TARGET = "druse_weigh_module"
LAUNCHER = ROOT / "build/bin/druse-weigh"
LAUNCHER_SCRIPT = f"""#!/bin/sh
root=$(dirname "$(readlink -f "$0")")/../..
exec "$root/.env/bin/node" "$root/{DIST.relative_to(ROOT)}/command/main.js" "$@"
"""
# From the conda environment.
SHARED_FILES = ("include/fmt/format.h", "include/nlohmann/json.hpp")


def stage(module_folder: Path, quick: bool) -> None:
    remove(PACKAGE)
    remove(TARBALL)
    DIST.mkdir(parents=True)
    shutil.copyfile(module_folder / "weigh.mjs", DIST / "glue.js")
    shutil.copyfile(module_folder / "weigh.wasm", DIST / "weigh.wasm")
    package.compile_scripts(SOURCE, DIST, quick)
    bundler = ROOT / "scripts/web/bundle_probe.js"
    subprocess.run(["node", bundler, DIST / "probe/main.js", DIST / "probe.js"], check=not quick)
    for name in ("package.json", "README.md"):
        shutil.copy(SOURCE / name, PACKAGE)
    copy_licenses(PACKAGE, SHARED_FILES, [])
    LAUNCHER.parent.mkdir(exist_ok=True)
    LAUNCHER.write_text(LAUNCHER_SCRIPT)
    LAUNCHER.chmod(0o755)
