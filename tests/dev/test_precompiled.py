"""Checkouts that share ccache's folder do not depend on each other's precompiled headers."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
PROJECT = """cmake_minimum_required(VERSION 3.28)
project(checkout CXX)
include(cmake/precompiled.cmake)
add_compile_options(-fPIC)
druse_precompile(provider)
add_executable(program main.cc)
druse_reuse_precompiled(. provider)
"""
COMPILERS = {
    "clang": ["-DCMAKE_CXX_COMPILER=clang++-22", "-DCMAKE_CXX_FLAGS=-Xclang -fno-pch-timestamp"],
    "gcc": [],
}


def build_and_run(checkout, compiler, status):
    """Build a program that exits with `status`, with the settings that ./dev gives ccache, and run it."""
    (checkout / "cmake").mkdir(parents=True)
    shutil.copy(ROOT / "cmake/precompiled.cmake", checkout / "cmake")
    shutil.copy(ROOT / "dev", checkout)
    (checkout / ".env").symlink_to(os.environ["CONDA_PREFIX"])
    (checkout / "CMakeLists.txt").write_text(PROJECT)
    (checkout / "main.cc").write_text(f'#include <string>\nint main() {{ return std::stoi("{status}"); }}')
    settings = [
        "-GNinja",
        "-DCMAKE_CXX_STANDARD=23",
        "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
        *COMPILERS[compiler],
    ]
    for step in [["-Bbuild", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", *settings], ["--build", "build"]]:
        result = subprocess.run(
            ["./dev", "run", "cmake", *step], cwd=checkout, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
    return subprocess.run([checkout / "build/program"]).returncode


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_checkout_builds_after_the_one_that_filled_the_cache_is_deleted(tmp_path, monkeypatch, compiler):
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path / "cache"))
    assert build_and_run(tmp_path / "first", compiler, 1) == 1
    shutil.rmtree(tmp_path / "first")
    assert build_and_run(tmp_path / "second", compiler, 2) == 2
