"""Install Emscripten in .web, and build the third-party libraries with it."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from web import sources
from web.steps import ROOT, TOOLS, announced, digest, is_current, locked, making, remove

EMSCRIPTEN = TOOLS / "emscripten"
# conda-forge's Emscripten comes with a Binaryen that is too old for it to optimise.
BINARYEN = TOOLS / "binaryen"
PACKAGES = {EMSCRIPTEN: "emscripten=4.0.9", BINARYEN: "binaryen=121"}
SOURCES = TOOLS / "sources"
PREFIX = TOOLS / "prefix"
RECIPES = ROOT / "cmake/web_libraries"
PINS = sources.read_pins(RECIPES / "sources.toml")
# As in cmake/web.cmake.
FEATURES = ("-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm", "-msimd128")
SHARED_PACKAGES = ("entt", "fmt", "libhwy", "nlohmann_json", "webgpu-headers")


def environment() -> Path:
    return Path(os.environ["CONDA_PREFIX"])


def emscripten_folder() -> Path:
    (folder,) = EMSCRIPTEN.glob("lib/emscripten-*")
    return folder


def prepare(manager: str, jobs: int) -> None:
    """Bring .web up to date, and put its tools at hand for the programs that this one starts."""
    # Emscripten's own Python and Node.js come last.
    os.environ["PATH"] += f"{os.pathsep}{EMSCRIPTEN / 'bin'}"
    os.environ |= {
        "EM_BINARYEN_ROOT": str(BINARYEN),
        "EM_COMPILER_WRAPPER": "ccache",
        "EMCC_CORES": str(jobs),
    }
    for native in ("CC", "CXX", "CMAKE_PREFIX_PATH"):
        os.environ.pop(native, None)
    with locked(TOOLS):
        for prefix, package in PACKAGES.items():
            install(manager, prefix, package)
        recipe = libraries_recipe()
        if not is_current(PREFIX, recipe):
            fetch_sources()
            with announced("building the third-party libraries"), making(PREFIX, recipe):
                build_libraries(jobs)


def install(manager: str, prefix: Path, package: str) -> None:
    if is_current(prefix, package):
        return
    with announced(f"installing {package}"), making(prefix, package):
        channel = ["--override-channels", "--channel", "conda-forge"]
        subprocess.run(
            [manager, "create", "--quiet", "--yes", "--prefix", prefix, *channel, package], check=True
        )


def libraries_recipe() -> str:
    records = environment() / "conda-meta"
    shared = sorted(record.name for name in SHARED_PACKAGES for record in records.glob(f"{name}-*.json"))
    return digest(*sorted(RECIPES.iterdir()), *FEATURES, PACKAGES[EMSCRIPTEN], *shared)


def fetch_sources() -> None:
    mirrors = sources.debian_mirrors()
    with announced("fetching the third-party sources"), ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda source: sources.fetch(source, SOURCES, mirrors), PINS))


def build_libraries(jobs: int) -> None:
    """Build them all anew. ccache has the objects of those that have not changed."""
    # Clang is called directly, since emcc takes longer to start than most of these files take to compile.
    asked = subprocess.run(["emcc", "--cflags", *FEATURES], check=True, stdout=subprocess.PIPE, text=True)
    tools = EMSCRIPTEN / "bin"
    settings: dict[str, str | Path] = {
        "CMAKE_SYSTEM_NAME": "Generic",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
        "CMAKE_AR": tools / "llvm-ar",
        "CMAKE_RANLIB": tools / "llvm-ranlib",
        "SOURCES": SOURCES,
        "ENVIRONMENT": environment(),
        "INSTALL_DIR": PREFIX,
        **{f"{source.name}_version": source.version for source in PINS},
    }
    for language, compiler in (("C", "clang"), ("CXX", "clang++")):
        settings[f"CMAKE_{language}_COMPILER"] = tools / compiler
        settings[f"CMAKE_{language}_COMPILER_LAUNCHER"] = "ccache"
        settings[f"CMAKE_{language}_FLAGS"] = asked.stdout.strip()
    build = TOOLS / "libraries"
    remove(build)
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    configure = [
        "cmake",
        "-S",
        str(RECIPES),
        "-B",
        str(build),
        "-G",
        "Ninja",
        "-Wno-unused-cli",
        *definitions,
    ]
    subprocess.run(configure, check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "-C", build, "--quiet", f"-j{jobs}"], check=True)
    remove(build)
    # Headers keep their release's date, which Ninja would take for no change.
    for file in PREFIX.rglob("*"):
        file.touch()
