from using import PIP_BUILD, assert_python_package_works


def test_pip_installs_from_a_git_url(repository, cached):
    assert_python_package_works(*PIP_BUILD, f"git+{repository.as_uri()}")
