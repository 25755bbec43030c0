"""Fixtures for tests that run the program as its users do."""

import os
import subprocess
from pathlib import Path

import pytest

BUILT_PROGRAM = Path(__file__).parent.parent / "build/bin/druse"


@pytest.fixture(scope="session")
def program():
    return os.environ.get("DRUSE_PROGRAM", BUILT_PROGRAM)


@pytest.fixture
def druse(program, tmp_path, monkeypatch):
    """Run the program in an empty folder, with no environment activated, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    environment = {
        name: value for name, value in os.environ.items() if name == "HOME" or name.startswith("VK_")
    }

    def run(*arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        result = subprocess.run([program, *map(str, arguments)], env=environment, timeout=600, **options)
        assert result.returncode == status, f"{result.stdout}\n{result.stderr}"
        return result

    return run


@pytest.fixture
def display():
    """The name of a new virtual X display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture(params=["cpu", "tile"])
def backend(request):
    """The two back ends that share one rule of coverage."""
    return request.param


@pytest.fixture
def svg(tmp_path):
    """Write an SVG file in the folder that the program runs in, and return its name."""

    def write(body="", root='width="40" height="20"', name="in.svg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {root}>\n{body}\n</svg>')
        return name

    return write
