import json
import shlex

import pytest
from using import ENVIRONMENT, assert_draws_the_map, build_project, run, run_bare


@pytest.fixture
def build(repository, tmp_path):
    """A project that has fetched Druse, and built its program on the profiler, the smallest library."""
    return build_project(
        tmp_path / "app",
        "FetchContent",
        f"-DDRUSE_URL={repository.as_uri()}",
        "-DDRUSE_COMMIT=main",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
        *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("glfw3", "CLI11", "GTest", "Python")),
        f"-DFETCHCONTENT_BASE_DIR={tmp_path}/fetched",
        "-DDRUSE_WARNINGS_AS_ERRORS=ON",
        target="profile_app",
    )


def test_a_git_url_gives_every_library(build):
    run("cmake", "--build", build)
    assert_draws_the_map(build / "app")
    assert_draws_the_map(build / "c_app")
    assert run_bare(build / "effects_app") == "0 255 255 255\n"


def test_a_git_url_leaves_the_parent_alone(build, tmp_path):
    assert run_bare(build / "profile_app") == "3 samples of empty\n"

    fetched = tmp_path / "fetched"
    entries = json.loads((build / "compile_commands.json").read_text())
    flags = {entry["file"]: shlex.split(entry["command"])[1:-4] for entry in entries}
    public = [f"-I{fetched}/druse-src/include", "-isystem", f"{ENVIRONMENT}/include"]
    for source in ("main.cc", "effects.cc", "profile.cc"):
        assert flags[f"{tmp_path}/app/{source}"] == [*public, "-std=gnu++23"]
    assert flags[f"{tmp_path}/app/main.c"] == public
    assert "-O2" in flags[f"{fetched}/druse-src/src/base/version.cc"]
    assert not [file for file, words in flags.items() if f"-I{tmp_path}/app" in words]
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (build / "CMakeCache.txt").read_text()

    assert "druse_render" not in run("ninja", "-C", build, "-t", "commands", "profile_app", "effects_app")
    run("cmake", "--install", build, "--prefix", "installed")
    assert not (tmp_path / "installed").exists()
