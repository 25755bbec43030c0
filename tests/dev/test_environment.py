"""How ./dev looks after .env, with a stand-in for the package manager."""

import shutil
import subprocess
from pathlib import Path

import pytest

DEV = Path(__file__).parent.parent.parent / "dev"
MANAGER = """#!/bin/sh
echo "$2" >> calls
mkdir -p .env
test ! -e offline
"""


@pytest.fixture
def checkout(tmp_path):
    shutil.copy(DEV, tmp_path)
    (tmp_path / "environment.yml").write_text("dependencies: [cmake]")
    (tmp_path / "calls").touch()
    (tmp_path / "bin").mkdir()
    for tool in ["bash", "cat", "cmp", "cp", "dirname", "env", "getconf", "mkdir", "realpath", "rm", "true"]:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    (tmp_path / "bin/conda").write_text(MANAGER)
    (tmp_path / "bin/conda").chmod(0o755)
    return tmp_path


def run_dev(checkout):
    environment = {"PATH": str(checkout / "bin")}
    return subprocess.run(
        ["./dev", "run", "true"], cwd=checkout, env=environment, capture_output=True, text=True
    )


def calls_so_far(checkout):
    assert run_dev(checkout).returncode == 0
    return (checkout / "calls").read_text().split()


def test_environment_is_created_once_and_updated_when_its_file_changes(checkout):
    assert calls_so_far(checkout) == ["create"]
    assert calls_so_far(checkout) == ["create"]
    (checkout / "environment.yml").write_text("dependencies: [cmake, ninja]")
    assert calls_so_far(checkout) == ["create", "update"]


def test_failed_creation_is_started_again(checkout):
    (checkout / "offline").touch()
    assert run_dev(checkout).returncode != 0
    (checkout / "offline").unlink()
    assert calls_so_far(checkout) == ["create", "create"]


@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.symlink_to("bin")], ids=["folder", "link"])
def test_someone_elses_environment_is_left_alone(checkout, make):
    make(checkout / ".env")
    assert calls_so_far(checkout) == []


def test_missing_package_manager_is_explained(checkout):
    (checkout / "bin/conda").unlink()
    result = run_dev(checkout)
    assert result.returncode == 1
    assert "micromamba, mamba or conda" in result.stderr
