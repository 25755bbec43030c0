"""What build_shaders.py makes of shaders and layouts, and what it refuses."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent.parent / "scripts/build_shaders.py"
HEAP = "@group(0) @binding(0) var<storage, read> heap: array<vec4u>;\n"


def main(body):
    return f"@compute @workgroup_size(1)\nfn main() {{ {body} }}\n"


@pytest.fixture
def build(tmp_path):
    """Build the files given, and return the variants' texts or else the error."""

    def run(files):
        for name, text in files.items():
            (tmp_path / "src" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "src" / name).write_text(text)
        command = [sys.executable, "-B", SCRIPT, "src", "out"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        if result.returncode != 0:
            return result.stderr.strip().replace(f"{tmp_path.resolve()}/src/", "")
        return {it["variant"]: it["text"] for it in json.loads((tmp_path / "out/shaders.json").read_text())}

    return run


def test_a_shader_gets_what_it_uses_of_its_imports_without_comments(build):
    module = "// Numbers.\nconst ONE = 1;  // Used.\nconst TWO = 2;\nfn one() -> i32 {\n  return ONE;\n}\n"
    texts = build({"a/s.wgsl": '#import "shaders/m.wgsl"\n' + main("one();"), "shaders/m.wgsl": module})
    assert texts == {"": main("one();") + "const ONE = 1;\nfn one() -> i32 {\nreturn ONE;\n}\n"}


@pytest.mark.parametrize(
    ("body", "is_used"),
    [
        ("let x = 1; _ = x;", False),
        ("_ = vec2f().x;", False),
        ("for (var x = 0; x < 2; x++) { _ = x; }", False),
        ("let x = x;", True),
        ("{ let x = 1; } _ = x;", True),
        ("for (var x = 0; x < 2; x++) {} _ = x;", True),
        ("switch 1 { case x: {} default: {} }", True),
    ],
)
def test_locals_hide_names_only_within_their_scope(build, body, is_used):
    assert ("const x" in build({"a/s.wgsl": "const x = 1;\n" + main(body)})[""]) == is_used


def test_every_combination_of_variants_is_built(build):
    shader = "#variants a b\n#variants c d\n#if b\nconst N = 1;\n#else\nconst N = 2;\n#end\n" + main("_ = N;")
    texts = build({"a/s.wgsl": shader})
    assert {name: "N = 1" in text for name, text in texts.items()} == {
        "a c": False,
        "a d": False,
        "b c": True,
        "b d": True,
    }


def test_bindings_and_the_workgroup_size_are_reflected(build, tmp_path):
    shader = """const FIRST = 3u;
        @group(0) @binding(FIRST + 1u) var<storage, read_write> out_data: array<u32>;
        @group(0) @binding(FIRST) @dynamic_offset var<uniform> config: u32;
        @compute @workgroup_size(FIRST, 2) fn main() {}"""
    assert "@dynamic_offset" not in build({"a/my_stage.wgsl": shader})[""]
    header = (tmp_path / "out/a/my_stage.wgsl.h").read_text()
    assert "kMyStageGroup0 = {gpu::slot::dynamic_uniform(3), gpu::slot::storage(4)};" in header
    assert "kOutData = 4;" in header
    assert "{3, 2, 1}" in header


def test_an_accessor_loads_only_the_words_that_hold_its_member(build):
    layout = """#namespace test
        @heap(heap) @prefix(it)
        record Thing {
          first: vec3u
          pair: vec2f
          group rest {
            is_on: bool
            count: i32
          }
        }"""
    shader = '#import "t.layout"\n' + HEAP + main("it_pair(0u); it_rest(0u);")
    text = build({"a/t.layout": layout, "a/s.wgsl": shader})[""]
    assert "fn it_pair(address: u32) -> vec2f { return bitcast<vec2f>(heap[address + 1u].xy); }" in text
    assert "{ let word2 = heap[address + 2u]; return ItRest(word2.x != 0u, bitcast<i32>(word2.y)); }" in text


def test_a_record_is_padded_in_cpp_as_wgsl_aligns_it(build, tmp_path):
    layout = """#namespace test
        record Uniform {
          scale: f32 = 1
          axis: vec3f
          id: u32
          sizes: packed<u32, 5>
          last: u32
        }"""
    build({"a/t.layout": layout})
    header = (tmp_path / "out/a/t.layout.h").read_text()
    assert "float scale = 1;\n  std::array<std::uint32_t, 3> padding_4 = {};" in header
    for member, offset in {"axis": 16, "id": 28, "sizes": 32, "last": 64}.items():
        assert f"offsetof(Uniform, {member}) == {offset} " in header
    assert "sizeof(Uniform) == 80" in header


def test_an_unchanged_header_is_not_written_again(build, tmp_path):
    build({"a/s.wgsl": main("")})
    written = (tmp_path / "out/a/s.wgsl.h").stat().st_mtime_ns
    build({"a/s.wgsl": "// A comment.\n" + main("")})
    assert (tmp_path / "out/a/s.wgsl.h").stat().st_mtime_ns == written


IMPORT = '#import "modules/m.wgsl"\n'


@pytest.mark.parametrize(
    ("shader", "others", "error"),
    [
        (main("f();"), {}, "a/s.wgsl:2: error: f is not declared"),
        (IMPORT, {}, "a/s.wgsl:1: error: there is no file a/modules/m.wgsl"),
        (IMPORT, {"a/modules/m.wgsl": "const A = 1;"}, "a/s.wgsl:1: error: nothing of m.wgsl is used"),
        ("", {"a/modules/m.wgsl": ""}, "a/modules/m.wgsl:1: error: no shader imports"),
        (IMPORT + "const A = 1;", {"a/modules/m.wgsl": "const A = 2;"}, "A is also declared at a/s.wgsl:2"),
        ('#import "../b/modules/m.wgsl"', {"b/modules/m.wgsl": ""}, "belongs to another folder"),
        (
            IMPORT + main("f();"),
            {"a/modules/m.wgsl": '#import "n.wgsl"', "a/modules/n.wgsl": "fn f() {}"},
            "a/s.wgsl:3: error: f is declared in n.wgsl, which this file does not import",
        ),
        (
            IMPORT + main("f();"),
            {"a/modules/m.wgsl": "#requires g\nfn f() { g(); }"},
            "a/modules/m.wgsl:2: error: g is required, but s.wgsl does not provide it",
        ),
        ("#variants a b\n#if c\nconst A = 1;\n#end", {}, "a/s.wgsl:2: error: s.wgsl has no variant c"),
        ("#variants a b\n#if a\n", {}, "a/s.wgsl:2: error: this has no #end"),
        ("fn f() {\n", {}, "a/s.wgsl:1: error: this declaration does not end"),
        (HEAP + HEAP.replace("heap", "other"), {}, "other has the same binding as heap"),
        ("", {"a/t.layout": "#namespace t\nrecord R {\nx: u8\n}"}, "a/t.layout:3: error: u8 is not a type"),
        ("", {"a/t.layout": "#namespace t\nalias A = u32\nassert sizeof(A) == 8"}, "does not hold"),
    ],
)
def test_mistakes_are_refused_with_their_place(build, shader, others, error):
    message = build({"a/s.wgsl": shader, **others})
    assert isinstance(message, str)
    assert error in message
