"""Dropping a Result or Status from the public API is a compiler warning."""

import os
import re
import subprocess
from pathlib import Path

INCLUDE = Path(__file__).parent.parent.parent / "include"
# Clang reads the declarations, so that no layout or alias hides one.
QUERY = """match functionDecl(
  isExpansionInFileMatching("druse/"),
  returns(hasUnqualifiedDesugaredType(anyOf(
    recordType(hasDeclaration(namedDecl(hasName("::std::expected")))),
    templateSpecializationType(hasDeclaration(namedDecl(hasName("::std::expected"))))))),
  unless(hasAttr("attr::WarnUnusedResult")),
  unless(cxxMethodDecl(ofClass(isLambda()))))"""


def unmarked(source, *folders):
    """The places, as `file:line`, of the functions that return a std::expected and may be dropped."""
    system = f"{os.environ['CONDA_PREFIX']}/include"
    flags = ["-std=c++23", *(f"-I{folder}" for folder in folders), "-isystem", system]
    command = ["clang-query", "-c", " ".join(QUERY.split()), source, "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stderr == ""
    assert re.search(r"^\d+ match(es)?\.$", result.stdout, re.MULTILINE), result.stdout
    return sorted(set(re.findall(r'druse/(\S+:\d+):\d+: note: "root" binds here', result.stdout)))


def test_every_public_function_that_can_fail_is_nodiscard(tmp_path):
    headers = sorted(header.relative_to(INCLUDE) for header in INCLUDE.rglob("*.h"))
    (tmp_path / "all.cc").write_text("".join(f'#include "{header}"\n' for header in headers))
    assert unmarked(tmp_path / "all.cc", INCLUDE) == []


def test_a_declaration_without_it_is_found(tmp_path):
    (tmp_path / "druse").mkdir()
    (tmp_path / "druse/new.cc").write_text(
        """#include "druse/result.h"
        druse::Status plain();
        struct Type { auto trailing() const -> druse::Result<int>; };
        template <typename T> druse::Result<T> generic();
        [[nodiscard]] druse::Status marked();
        int infallible();
        """
    )
    assert unmarked(tmp_path / "druse/new.cc", INCLUDE) == ["new.cc:2", "new.cc:3", "new.cc:4"]
