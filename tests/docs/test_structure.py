"""The manual agrees with the tree."""

import re

import pytest
from samples import PAGES, ROOT


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!\w+://)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_layers_are_as_drawn():
    rows = re.findall(
        r"^\| `([a-z_]+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE
    )
    drawn = {layer: set(re.findall(r"\w+", below)) for layer, below in rows}
    declared = {}
    for file in ROOT.glob("src/*/CMakeLists.txt"):
        layer, arguments = re.search(r"druse_layer\((\w+)([^)]*)", file.read_text()).groups()
        declared[layer] = set(" ".join(re.findall(r"DEPENDS([a-z_\s]+)", arguments)).split())
    assert drawn == declared


def sources_with(pattern):
    """The library's files that match, by their paths under src/. The interposer is no part of the library."""
    files = [file for suffix in ("cc", "h", "wgsl", "layout") for file in ROOT.glob(f"src/**/*.{suffix}")]
    files = [file for file in files if not file.is_relative_to(ROOT / "src/interposer")]
    return {
        file.relative_to(ROOT / "src").as_posix() for file in files if re.search(pattern, file.read_text())
    }


def test_only_the_gpu_layer_calls_webgpu():
    assert {name.split("/")[0] for name in sources_with(r"\bwgpu\w+\(")} == {"gpu"}


def test_one_file_uses_the_extensions_of_wgpu():
    assert sources_with(r"<wgpu\.h>") == {"gpu/native/wgpu_native.cc"}


def test_one_file_starts_threads():
    assert sources_with(r"std::(j?thread|async)\b") == {"base/native/threads.cc"}


@pytest.mark.parametrize("back_end", ["tile", "slug"])
def test_only_the_chooser_names_a_back_end(back_end):
    names = sources_with(rf'\b{back_end}::|"{back_end}/')
    assert {name for name in names if not name.startswith(f"{back_end}/")} == {
        "renderer/webgpu/device_services.cc"
    }
