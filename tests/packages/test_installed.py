import os
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from using import (
    CONSUMER,
    ENVIRONMENT,
    ROOT,
    assert_draws_the_map,
    assert_no_path_of_this_machine,
    assert_weighs_a_program,
    build_project,
    libraries_used,
    loaded_libraries,
    run,
    run_bare,
    sample,
    write_sources,
)

CC, CXX = os.environ["CC"], os.environ["CXX"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has since been moved."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", ROOT / "build", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def pkg_config(prefix, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    return lambda *arguments: shlex.split(run("pkg-config", *arguments))


def druse_libraries(program):
    return {
        path.name.split(".")[0] for path in loaded_libraries(program) if re.match(r"libdruse\w*\.", path.name)
    }


def test_the_program_draws_and_has_its_licences(prefix):
    assert_draws_the_map(prefix / "bin/druse", "render", "map.svg", "-w", 400, "-o", "map.png")
    assert {"LICENSE-APACHE", "LICENSE-MIT", "dejavu.txt"} <= {
        p.name for p in prefix.glob("share/licenses/druse/*")
    }
    assert (prefix / "share/licenses/druse/bundled/wgpu-native/LICENSE.MIT").is_file()


def test_the_program_weighs_another(prefix):
    assert_weighs_a_program(prefix / "bin/druse")


def test_nothing_leads_back_to_the_checkout_or_the_environment(prefix):
    assert_no_path_of_this_machine(prefix)
    for binary in (prefix / "bin/druse", *prefix.glob("lib/*.so")):
        assert not [path for path in loaded_libraries(binary) if path.is_relative_to(ENVIRONMENT)]


def test_installing_again_under_destdir_gives_the_same_files(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv("DESTDIR", str(tmp_path / "root"))
    for _ in range(2):
        run("cmake", "--install", ROOT / "build", "--prefix", "/opt/druse")
    assert run("diff", "--recursive", "--brief", prefix, tmp_path / "root/opt/druse") == ""


def test_a_host_with_its_own_wgpu_shares_it(prefix, tmp_path):
    write_sources(tmp_path / "app")
    own = ["-isystem", ENVIRONMENT / "include", "-lwgpu_native"]
    libdir = prefix / "lib"
    links = [f"-L{libdir}", "-ldruse_profile", f"-Wl,-rpath,{libdir}", f"-Wl,-rpath-link,{libdir}/druse"]
    run(CXX, "-std=c++23", "app/profile.cc", f"-I{prefix}/include", *own, *links)
    copies = [path for path in libraries_used("./a.out") if "wgpu" in path.name]
    assert copies == [ENVIRONMENT / "lib/libwgpu_native.so"]


def test_cmake_finds_every_library(prefix, tmp_path, cached, monkeypatch):
    monkeypatch.delenv("CMAKE_PREFIX_PATH")
    build = build_project(tmp_path / "app", "find_package", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert_draws_the_map(build / "app")
    assert_draws_the_map(build / "c_app")
    assert run_bare(build / "profile_app") == "3 samples of empty\n"
    assert run_bare(build / "effects_app") == "0 255 255 255\n"
    assert druse_libraries(build / "c_app") == {"libdruse_c"}
    assert druse_libraries(build / "effects_app") == {"libdruse_effects", "libdruse_profile"}
    assert druse_libraries(build / "profile_app") == {"libdruse_profile"}
    assert not [
        path for path in loaded_libraries(build / "effects_app") if re.search("xml|harfbuzz|png", path.name)
    ]


def test_a_project_in_c_alone_finds_it_and_a_later_version_is_refused(prefix, tmp_path):
    Path("main.c").write_text(sample("c.md", "c"))
    Path("CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.28)
        project(app C)
        find_package(Druse 99 QUIET)
        if(Druse_FOUND)
          message(FATAL_ERROR "version 99 was found")
        endif()
        find_package(Druse REQUIRED)
        find_package(Druse REQUIRED)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE druse::c)""")
    run("cmake", "-GNinja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    assert_draws_the_map(tmp_path / "build/app")


@pytest.mark.parametrize(
    ("module", "source", "output"),
    [
        ("druse", "main.cc", None),
        ("druse-c", "main.c", None),
        ("druse-effects", "effects.cc", "0 255 255 255\n"),
        ("druse-profile", "profile.cc", "3 samples of empty\n"),
    ],
)
def test_pkg_config_links(pkg_config, prefix, tmp_path, module, source, output):
    write_sources(tmp_path / "app")
    compiler = [CC, "-std=c99"] if source.endswith(".c") else [CXX, "-std=c++23"]
    (libdir,) = pkg_config("--variable=libdir", module)
    run(*compiler, f"app/{source}", *pkg_config("--cflags", "--libs", module), f"-Wl,-rpath,{libdir}")
    if output:
        assert run_bare("./a.out") == output
    else:
        assert_draws_the_map("./a.out")
    assert pkg_config("--modversion", module) == run_bare(prefix / "bin/druse", "--version").split()[1:]


def test_another_language_loads_the_c_library(prefix):
    assert_draws_the_map(sys.executable, CONSUMER / "foreign.py", prefix / "lib/libdruse_c.so.0")


def test_the_c_library_exports_what_its_headers_declare_and_no_more(prefix):
    headers = "".join(path.read_text() for path in prefix.glob("include/druse/c/*.h"))
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", prefix / "lib/libdruse_c.so")
    assert set(symbols.split()) == set(re.findall(r"^DRUSE_API [^(]*?(\w+)\(", headers, re.MULTILINE))


def test_each_header_compiles_alone_and_includes_no_dependency_but_webgpu(prefix, cached, tmp_path):
    Path("include").symlink_to(prefix / "include")
    headers = [path.relative_to(prefix / "include") for path in prefix.glob("include/**/*.h")]
    headers.remove(Path("druse/webgpu/webgpu.h"))
    assert len(headers) == len(list(ROOT.glob("include/**/*.h")))

    def compile_alone(header):
        is_c = header.parts[1] in ("c", "c.h")
        source = Path("_".join(header.parts)).with_suffix(".c" if is_c else ".cc")
        source.write_text(f"#include <{header}>\n")
        # A member added in a struct's padding would be read from older callers, who never set it.
        compiler = [CC, "-std=c99", "-Wpadded"] if is_c else [CXX, "-std=c++23"]
        run(
            "ccache",
            *compiler,
            *STRICT,
            "-Iinclude",
            "-isystem",
            ENVIRONMENT / "include",
            "-MD",
            "-c",
            source,
        )
        return {Path(word).resolve() for word in source.with_suffix(".d").read_text().split()}

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        included = set().union(*pool.map(compile_alone, headers))
    assert [path.name for path in included if path.is_relative_to(ENVIRONMENT / "include")] == ["webgpu.h"]
