import json
import shlex

from using import ENVIRONMENT, assert_draws_the_map, build_project, run, run_bare


def test_a_git_url_gives_every_library_and_leaves_the_parent_alone(repository, tmp_path):
    fetched = tmp_path / "fetched"
    # What is checked is the flags and the linking, and optimising all of Druse again would take minutes.
    unoptimised = tmp_path / "unoptimised"
    unoptimised.write_text('#!/bin/sh\nexec "$@" -O0 -U_FORTIFY_SOURCE\n')
    unoptimised.chmod(0o755)
    build = build_project(
        tmp_path / "app",
        "FetchContent",
        f"-DDRUSE_URL={repository.as_uri()}",
        "-DDRUSE_COMMIT=main",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
        *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("glfw3", "CLI11", "GTest", "Python")),
        f"-DFETCHCONTENT_BASE_DIR={fetched}",
        "-DDRUSE_WARNINGS_AS_ERRORS=ON",
        f"-DCMAKE_CXX_COMPILER_LAUNCHER={unoptimised}",
    )
    assert_draws_the_map(build / "app")
    assert_draws_the_map(build / "c_app")
    assert run_bare(build / "profile_app") == "3 samples of empty\n"
    assert run_bare(build / "effects_app") == "0 255 255 255\n"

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
