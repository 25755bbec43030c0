"""The main job, and the means to run it as a user would."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
CONSUMER = Path(__file__).with_name("consumer")
ENVIRONMENT = Path(os.environ["CONDA_PREFIX"])

sys.path.append(str(ROOT / "tests/docs"))
from samples import samples  # noqa: E402

MAP = """<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">
<rect width="20" height="20" fill="red"/>
<path id="route" d="M0 15H40" stroke="blue" stroke-width="2"/>
<text x="25" y="9" font-size="10" fill="lime">&#x2588;</text>
</svg>"""

# No package has a Vulkan driver. The environment's lavapipe stands in for the host's.
DRIVERS = {"VK_ADD_DRIVER_FILES": os.pathsep.join(map(str, ENVIRONMENT.glob("share/vulkan/icd.d/*.json")))}
NO_DRIVER = {"VK_DRIVER_FILES": os.devnull, "VK_LOADER_DRIVERS_DISABLE": "*"}
RENDER = ["render", "map.svg", "-w", "400", "-o", "map.png"]

# The settings of the checkout's own build.
PIP_BUILD = ["-Cbuild-dir=build", "-Ccmake.define.DRUSE_WARNINGS_AS_ERRORS=ON"]


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout[-4000:]}\n{result.stderr[-4000:]}"
    return result.stdout


def run_bare(*command, **variables):
    """Run with no environment activated."""
    kept = {name: value for name, value in os.environ.items() if name == "HOME" or name.startswith("VK_")}
    return run(*command, env=DRIVERS | kept | variables)


def assert_draws_the_map(*command, **variables):
    """The command turns map.svg into map.png, 400 px wide."""
    Path("map.png").unlink(missing_ok=True)
    run_bare(*command, **variables)
    with Image.open("map.png") as picture:
        pixels = picture.convert("RGBA")
    assert pixels.size == (400, 200)
    red, lime, blue, clear = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
    assert [pixels.getpixel((x, 120)) for x in (0, 199, 200, 399)] == [red, red, clear, clear]
    assert [pixels.getpixel((300, y)) for y in (139, 140, 159, 160)] == [clear, blue, blue, clear]
    assert pixels.getpixel((275, 60)) == lime


def assert_weighs_a_program(program):
    """That program finds its interposer, and weighs its own frames with it."""
    weigh = [program, "weigh", "--seconds", "0.02", "--json", "--"]
    report = json.loads(run_bare(*weigh, program, *RENDER, "--backend", "tile"))
    assert report["passes"]
    assert report["counters"]["dispatches"] > 0


def sample(page, language, holding=""):
    """The first such block of a page of the manual."""
    return next(s.code for s in samples(language) if s.page.name == page and holding in s.code)


def write_sources(folder):
    shutil.copytree(CONSUMER, folder)
    (folder / "main.cc").write_text(sample("install.md", "cpp"))
    (folder / "main.c").write_text(sample("c.md", "c"))


def build_project(folder, holding, *options, target="all"):
    """Build the manual's project as it stands, with programs for the other libraries after it."""
    write_sources(folder)
    (folder / "CMakeLists.txt").write_text(sample("install.md", "cmake", holding) + "include(others.cmake)\n")
    run("cmake", "-GNinja", "-S", folder, "-B", folder / "build", *options)
    run("cmake", "--build", folder / "build", "--target", target)
    return folder / "build"


def loaded_libraries(program):
    """The files that the loader gives a program."""
    lines = run_bare("ldd", program).splitlines()
    assert not [line for line in lines if "not found" in line]
    return [Path(line.split()[2]).resolve() for line in lines if " => " in line]


def libraries_used(*command, **variables):
    """The files that the loader starts while a command runs."""
    log = Path("loader.log").absolute()
    run_bare(*command, LD_DEBUG="files", LD_DEBUG_OUTPUT=str(log), **variables)
    files = set()
    for part in log.parent.glob("loader.log.*"):
        files |= {Path(file).resolve() for file in re.findall(r"calling init: (\S+)", part.read_text())}
        part.unlink()
    return files


def assert_no_path_of_this_machine(folder):
    paths = [bytes(path) + b"/" for path in (ROOT, ENVIRONMENT)]
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert files
    for file in files:
        content = file.read_bytes()
        assert not [path for path in paths if path in content], file


def assert_python_package_works(*pip_arguments):
    """Install in a new virtual environment over the conda one, and run the main job there."""
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    python = Path("venv/bin/python").absolute()
    run(python, "-m", "pip", "install", *pip_arguments)
    job = "import druse; druse.load('map.svg').render(width=400).save('map.png')"
    assert_draws_the_map(python, "-c", job)
    package = Path(run_bare(python, "-c", "import druse; print(druse.__file__)").strip()).parent
    assert package.is_relative_to(python.parents[1])
    assert (package / "py.typed").exists()
