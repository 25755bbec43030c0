"""Fixtures for the checks of `./dev packages`, which use each package from a folder outside the checkout."""

import shutil

import pytest
from using import MAP, ROOT, run


@pytest.fixture(autouse=True)
def outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.svg").write_text(MAP)


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository whose one commit is the working tree."""
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    for name in filter(lambda name: (ROOT / name).is_file(), names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = ["-c", "user.name=Druse", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run("git", *author, "commit", "--message=The working tree", cwd=folder)
    return folder


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """Give ccache the relative paths that it sees in the checkout, so that it finds the same objects."""
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
