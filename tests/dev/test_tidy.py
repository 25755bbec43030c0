"""How ./dev lint runs clang-tidy on several sources at once, and what it remembers."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
sys.path.insert(0, str(ROOT / "scripts"))

import tidy  # noqa: E402


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setattr(tidy, "CACHE", tmp_path / "cache")
    shutil.copy(ROOT / ".clang-tidy", tmp_path)
    (tmp_path / "common.h").touch()
    command = (os.environ["CXX"], "-std=c++23", "-include", str(tmp_path / "common.h"), "-o")

    def check_sources(**sources):
        for name, text in sources.items():
            (tmp_path / f"{name}.cc").write_text(text)
        files = [tmp_path / f"{name}.cc" for name in sources]
        return tidy.check([tidy.Unit(file, file, command) for file in files], tmp_path, 1)

    return check_sources


def test_complaint_names_its_own_file_and_line_until_it_is_mended(check, capsys):
    for _ in range(2):
        assert not check(first="int one();\n", second="\nint Two();\n")
        assert "second.cc:2:5: error: invalid case style" in capsys.readouterr().out
    assert check(first="int one();\n", second="\nint two();\n")


def test_sources_may_use_the_same_private_name(check):
    text = "namespace {\nint helper() { return 1; }\n}\n"
    assert check(first=text, second=text)


def test_edit_to_a_header_is_checked_though_its_users_were_clean(check, tmp_path, capsys):
    sources = dict.fromkeys(["first", "second"], '#include "shared.h"\n')
    (tmp_path / "shared.h").write_text("int one();\n")
    assert check(**sources)
    (tmp_path / "shared.h").write_text("int One();\n")
    assert not check(**sources)
    assert capsys.readouterr().out.count("shared.h:1:5: error") == 1


def test_a_dropped_result_is_a_complaint(check, capsys):
    declarations = "namespace std { template <class T, class E> class expected {}; }\n"
    assert not check(first=declarations + "std::expected<void, int> save();\nvoid run() { save(); }\n")
    assert "[bugprone-unused-return-value" in capsys.readouterr().out


def test_each_source_of_the_build_is_found_in_its_unity_file(program):
    build = Path(program).parents[1]
    compiled = [entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())]
    sources = sorted(path for path in ROOT.resolve().glob("src/**/*.cc") if path.parent.name != "wasm")
    units = tidy.units_covering(sources, build)
    assert sorted(unit.source for unit in units) == sources
    assert all(str(unit.compiled) in compiled for unit in units)
