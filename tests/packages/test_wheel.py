"""The wheels of `./dev wheel`, each in a Python that has nothing to do with conda."""

import os
import re
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image
from using import (
    ENVIRONMENT,
    NO_DRIVER,
    RENDER,
    ROOT,
    assert_draws_the_map,
    assert_no_path_of_this_machine,
    assert_weighs_a_program,
    libraries_used,
    run,
    run_bare,
)

VERSIONS = ["3.11", "3.12", "3.13"]
PLAIN_PATH = os.pathsep.join(
    folder for folder in os.get_exec_path() if not (Path(folder).parent / "conda-meta").exists()
)
PHOTO = """<svg xmlns="http://www.w3.org/2000/svg" width="120" height="60">
<image href="photo.jpg" width="120" height="60"/>
<text x="70" y="40" font-size="30" font-family="sans-serif" fill="white">&#x2588;</text>
</svg>"""


@pytest.fixture(scope="module")
def wheels():
    run(ROOT / "dev", "wheel")
    found = sorted(ROOT.glob("build/wheels/*"))
    assert [path.name.split("-")[2] for path in found] == [f"cp{v.replace('.', '')}" for v in VERSIONS]
    return dict(zip(VERSIONS, found, strict=True))


def plain_python(version):
    """One on the path, or one of pyenv's."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    on_path = [Path(folder, f"python{version}") for folder in PLAIN_PATH.split(os.pathsep)]
    probe = "import ensurepip, pathlib, sys; sys.exit(pathlib.Path(sys.base_prefix, 'conda-meta').exists())"
    for python in filter(Path.is_file, [*on_path, *pyenv.glob(f"versions/{version}.*/bin/python")]):
        if (
            subprocess.run([python, "-c", probe], env={"PATH": PLAIN_PATH}, capture_output=True).returncode
            == 0
        ):
            return python
    pytest.skip(f"no Python {version} outside conda")


@pytest.fixture(scope="module")
def install(wheels, tmp_path_factory):
    """Give the folder of scripts of a virtual environment with the wheel of a version in it."""
    made = {}

    def scripts(version):
        if version not in made:
            folder = tmp_path_factory.mktemp("venv")
            environment = {name: value for name, value in os.environ.items() if "CONDA" not in name}
            environment["PATH"] = PLAIN_PATH
            run(plain_python(version), "-m", "venv", folder, env=environment)
            # NumPy comes from the index.
            run(folder / "bin/pip", "install", "--no-compile", wheels[version], env=environment)
            made[version] = folder / "bin"
        return made[version]

    return scripts


@pytest.mark.parametrize("version", VERSIONS)
def test_the_module_and_the_command_draw_a_jpeg_with_text_on_a_bare_machine(install, version, tmp_path):
    scripts = install(version)
    Image.new("RGB", (120, 60), (200, 40, 40)).save("photo.jpg", quality=95)
    Path("photo.svg").write_text(PHOTO)
    # Fontconfig takes this folder for the whole file system, so it finds neither settings nor fonts.
    (tmp_path / "empty").mkdir()
    bare = {"PATH": str(scripts), "FONTCONFIG_SYSROOT": str(tmp_path / "empty"), **NO_DRIVER}
    job = "import druse; druse.load('photo.svg').render().save('out.jpg')"
    for command in (["python", "-Werror", "-c", job], ["druse", "photo.svg", "out.jpg"]):
        Path("out.jpg").unlink(missing_ok=True)
        result = subprocess.run(command, env=bare, capture_output=True, text=True)
        assert (result.returncode, result.stderr) == (0, "")
        with Image.open("out.jpg") as picture:
            assert (picture.format, picture.size) == ("JPEG", (120, 60))
            assert picture.getpixel((20, 30)) == pytest.approx((200, 40, 40), abs=4)
            assert picture.getpixel((82, 30)) == pytest.approx((255, 255, 255), abs=8)

        used = libraries_used(scripts / command[0], *command[1:], **bare)
        assert not [path for path in used if path.is_relative_to(ENVIRONMENT) or path.is_relative_to(ROOT)]
        assert not [path for path in used if re.search("wgpu|vulkan", path.name)]


def test_they_draw_on_the_hosts_driver(install):
    scripts = install("3.11")
    assert_draws_the_map(scripts / "druse", *RENDER, "--backend", "tile")
    assert_weighs_a_program(scripts / "druse")
    job = "import druse; druse.load('map.svg').render(width=400, renderer=druse.Renderer(backend='tile'))"
    assert_draws_the_map(scripts / "python", "-c", f"{job}.save('map.png')")


def test_the_command_works_from_a_target_folder(install, wheels):
    run(install("3.11") / "pip", "install", "--no-deps", "--no-index", "--target", "target", wheels["3.11"])
    assert_draws_the_map("target/bin/druse", *RENDER)


def test_warnings_come_from_the_callers_line_in_3_11(install):
    Path("job.py").write_text(
        "import warnings, druse\nwith warnings.catch_warnings(record=True) as found:\n"
        '    druse.parse(\'<svg xmlns="http://www.w3.org/2000/svg"><rect width="x"/></svg>\')\n'
        "print(found[0].filename.endswith('job.py'), found[0].lineno)"
    )
    assert run_bare(install("3.11") / "python", "job.py") == "True 3\n"


def test_a_wheel_holds_all_that_it_loads_under_private_names_with_licences(wheels, tmp_path):
    folder = tmp_path / "unpacked"
    with ZipFile(wheels["3.11"]) as archive:
        archive.extractall(folder)
    assert_no_path_of_this_machine(folder)

    libraries = {file.name for file in folder.glob("druse.libs/*")}
    plain = {name for name in libraries if not re.search(r"-[0-9a-f]{8}\.so", name)}
    assert plain == {"libvulkan.so.1", "druse_interposer.so"}
    binaries = [
        *folder.glob("druse.libs/*"),
        *folder.glob("druse/*.so"),
        *folder.glob("*.data/scripts/druse"),
    ]
    text = run("readelf", "--dynamic", "--version-info", *binaries)
    assert set(re.findall(r"Shared library: \[(.*)\]", text)) - libraries <= {
        "ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1",
        "libgcc_s.so.1",
    }  # fmt: skip
    # Red Hat 9, the oldest system with glibc 2.34, has no later symbols in its libgcc.
    needs = re.findall(r"File: libgcc_s.so.1 .*((?:\n.*Name: .*)+)", text)
    assert max(map(int, re.findall(r"Name: \w+_(\d+)", "".join(needs)))) <= 7
    assert "GCC_12" not in text
    assert not re.search("GLIBCXX_|CXXABI_1", text)
    newest_glibc = max(map(int, re.findall(r"GLIBC_2\.(\d+)", text)))
    assert wheels["3.11"].name.endswith(f"-manylinux_2_{newest_glibc}_x86_64.whl")
    assert newest_glibc <= 34

    (licenses,) = folder.glob("*.dist-info/licenses")
    assert {"LICENSE-APACHE", "LICENSE-MIT", "dejavu.txt"} <= {file.name for file in licenses.rglob("*")}
    packages = list(licenses.glob("bundled/*"))
    assert {"libfreetype6", "libstdcxx", "libxml2-16", "libhwy", "wgpu-native"} <= {p.name for p in packages}
    assert all(len(list(package.iterdir())) >= 2 for package in packages)
