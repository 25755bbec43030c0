"""The libraries with DRUSE_WITH_WEBGPU off, built and installed by themselves."""

import os
import shlex
from pathlib import Path

import pytest
from using import (
    NO_DRIVER,
    ROOT,
    assert_draws_the_map,
    assert_no_path_of_this_machine,
    run,
    sample,
    write_sources,
)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    # It stays for the next run. Optimising would double the time that it takes.
    build = ROOT / "build/no_webgpu_package"
    options = ["WITH_WEBGPU=OFF", "BUILD_TESTS=OFF", "WARNINGS_AS_ERRORS=ON"]
    settings = ["BUILD_TYPE=Debug", "CXX_FLAGS_DEBUG=-DNDEBUG", "CXX_COMPILER_LAUNCHER=ccache"]
    definitions = [*(f"-DDRUSE_{option}" for option in options), *(f"-DCMAKE_{each}" for each in settings)]
    run("cmake", "-GNinja", "-S", ROOT, "-B", build, *definitions)
    run("cmake", "--build", build, "--target", "druse_package")
    folder = tmp_path_factory.mktemp("no_webgpu")
    run("cmake", "--install", build, "--prefix", folder)
    return folder


def test_it_holds_nothing_of_webgpu_or_of_this_machine(prefix):
    assert not [path for name in ("*wgpu*", "*vulkan*", "webgpu.h") for path in prefix.rglob(name)]
    for library in ("libdruse.so", "libdruse_c.so"):
        assert " wgpu" not in run("nm", "--dynamic", "--undefined-only", prefix / "lib" / library)
    assert_no_path_of_this_machine(prefix)


def test_cmake_links_the_manuals_programs(prefix, tmp_path, monkeypatch):
    monkeypatch.delenv("CMAKE_PREFIX_PATH")
    write_sources(tmp_path / "app")
    in_c = "enable_language(C)\nadd_executable(c_app main.c)\ntarget_link_libraries(c_app PRIVATE druse::c)\n"
    Path("app/CMakeLists.txt").write_text(sample("install.md", "cmake", "find_package") + in_c)
    run("cmake", "-GNinja", "-S", "app", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    assert_draws_the_map("build/app", **NO_DRIVER)
    assert_draws_the_map("build/c_app", **NO_DRIVER)


def test_pkg_config_links_c(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    write_sources(tmp_path / "app")
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "druse-c"))
    run(os.environ["CC"], "-std=c99", "app/main.c", *flags, f"-Wl,-rpath,{prefix}/lib")
    assert_draws_the_map("./a.out", **NO_DRIVER)
