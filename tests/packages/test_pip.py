"""Packages that pip builds from source, which use the environment's libraries."""

import sys
from zipfile import ZipFile

from using import PIP_BUILD, assert_python_package_works, run


def test_pip_installs_from_a_git_url(repository, cached):
    assert_python_package_works(*PIP_BUILD, f"git+{repository.as_uri()}")


def test_pip_builds_a_checkout_with_the_environments_tools(repository, tmp_path, cached):
    run("git", "clone", repository, "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    run(sys.executable, "-m", "pip", "wheel", *offline, *PIP_BUILD, "./source")
    # The wheel must need nothing that it was built from.
    (tmp_path / "source").rename("gone")
    (wheel,) = tmp_path.glob("druse-*.whl")
    assert_python_package_works("--no-index", wheel)

    with ZipFile(wheel) as archive:
        names = archive.namelist()
    assert all(name.startswith(("druse/", "druse-")) for name in names)
    assert {"LICENSE-APACHE", "LICENSE-MIT", "dejavu.txt"} <= {name.rpartition("/")[2] for name in names}
