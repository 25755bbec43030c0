"""`druse weigh`, on programs that know nothing of it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ENGINE = [sys.executable, Path(__file__).with_name("programs") / "engine.py"]
ENGINE_PASSES = ["simulate", "wasted <b>", "columns", "tone map"]
MAP_SHADER = Path(__file__).resolve().parents[2] / "bench/profiler/programs/map.wgsl"
MAP_PASSES = ["sky", "ground", "sprites", "vignette"]
WEIGH = ["weigh", "--seconds", "0.02"]


@pytest.fixture
def c_program(program):
    def command(frames=3):
        return [Path(program).with_name("webgpu_map"), MAP_SHADER, 64, frames, 1, 10, 2, 0.1]

    return command


def split(output):
    """The program's own output, and the report."""
    own, _, report = output.removesuffix("\n").rpartition("\n")
    return own, json.loads(report)


def passes_of(report):
    by_index = {entry["index"]: entry["label"] for entry in report["passes"]}
    return [by_index[index] for index in range(len(report["passes"]))]


def counts_of(report):
    return {name: count for name, count in report["counters"].items() if count}


def test_a_linked_program_keeps_its_picture_and_gets_every_output(druse, c_program):
    alone = subprocess.run(list(map(str, c_program())), capture_output=True, text=True, check=True)
    result = druse(*WEIGH, "--json", "--html", "out.html", "--trace", "trace.json", "--", *c_program())
    own, report = split(result.stdout)
    assert own == alone.stdout
    assert "druse" not in result.stderr
    assert passes_of(report) == MAP_PASSES
    assert (report["width"], report["height"], report["warnings"]) == (64, 64, [])
    assert counts_of(report) == {"submits": 1, "draw_calls": 13, "pipeline_switches": 4}
    assert report["timers"]["verdict"] != "unsupported"
    source = next(entry["source"] for entry in report["passes"] if entry["label"] == "ground")
    assert source["file"] == "map.wgsl"
    assert MAP_SHADER.read_text().splitlines()[source["line"] - 1].startswith("fn ground(")
    assert "data:image/png;base64," in Path("out.html").read_text()
    assert {event["name"] for event in json.loads(Path("trace.json").read_text())["traceEvents"]} >= {
        *MAP_PASSES
    }


def test_a_wgpu_py_program_sees_no_difference(druse):
    alone = subprocess.run(ENGINE, capture_output=True, text=True, check=True)
    result = druse(*WEIGH, "--json", "--", "sh", "-c", '"$@"; exit 3', "sh", *ENGINE, status=3)
    own, report = split(result.stdout)
    assert own == alone.stdout
    assert "state 10\n" in own
    assert result.stderr.endswith("on standard error\n")
    assert passes_of(report) == ENGINE_PASSES
    assert counts_of(report) == {
        "submits": 2, "buffer_creates": 2, "bind_group_creates": 2, "other_creates": 1, "buffer_writes": 1,
        "buffer_write_bytes": 4, "draw_calls": 35, "dispatches": 1, "pipeline_switches": 5,
    }  # fmt: skip
    cleared, created = report["warnings"]
    assert cleared.startswith('pass "tone map" clears a target that "wasted <b>" drew and nothing has read')
    assert created.startswith("every frame creates 2 buffers")


@pytest.mark.skipif(shutil.which("Xvfb") is None, reason="Xvfb is not installed")
def test_frames_in_a_window_are_weighed_before_an_abrupt_exit(druse, display):
    command = ["env", f"DISPLAY={display}", *ENGINE, "--window", "--timestamps", "--end=_exit"]
    own, report = split(druse(*WEIGH, "--json", "--", *command, status=7).stdout)
    assert "timestamp-query" in own
    assert passes_of(report) == ENGINE_PASSES
    assert not [note for note in report["notes"] if "nothing is presented" in note]


def test_the_frames_after_a_loading_screen_replace_it(druse):
    command = [*ENGINE, "--loading-seconds=1.3", "--end=destroy"]
    own, report = split(druse(*WEIGH, "--json", "--", *command).stdout)
    assert "state 10\n" in own
    assert passes_of(report) == ENGINE_PASSES


def test_an_endless_program_is_stopped_and_held_to_a_budget(druse, c_program):
    result = druse(*WEIGH, "--stop", "--budget-ms", 0, "-o", "out.txt", "--", *c_program(frames=0), status=1)
    assert result.stdout == ""
    assert "budget: regression: " in result.stderr
    assert all(label in Path("out.txt").read_text() for label in MAP_PASSES)


def test_a_single_frame_is_weighed_and_a_failure_outranks_the_budget(druse, c_program):
    command = ["sh", "-c", '"$@"; exit 5', "sh", *c_program(frames=1)]
    _, report = split(druse(*WEIGH, "--json", "--budget-ms", 0, "--", *command, status=5).stdout)
    assert passes_of(report) == MAP_PASSES
    assert counts_of(report) == {"submits": 1, "draw_calls": 13, "pipeline_switches": 4}
    assert [note for note in report["notes"] if note.startswith("nothing repeats")]


@pytest.mark.parametrize(
    ("labels", "names"),
    [(["", "", ""], ["scene", "blur", "blur #2"]), (["pass 0", "pass 1", "pass 2"],) * 2],
)
def test_a_single_frame_keeps_its_like_passes_and_loses_its_stalls(druse, labels, names):
    command = [sys.executable, ENGINE[1].with_name("still.py"), *labels]
    _, report = split(druse(*WEIGH, "--json", "--", *command).stdout)
    assert passes_of(report) == names
    [replayed] = [note for note in report["notes"] if note.startswith("the frame is replayed")]
    assert "with the 0." in replayed


def test_a_program_without_webgpu_keeps_its_arguments_and_streams(druse):
    arguments = ["[a,b]", "", "--", "--help", "{}"]
    result = druse("weigh", "--", "sh", "-c", 'cat; printf "<%s>" "$@"', "sh", *arguments, input="typed")
    assert result.stdout == "typed" + "".join(f"<{argument}>" for argument in arguments)
    assert "sh was not weighed: it called no shared wgpu-native library" in result.stderr
    druse("weigh", "--budget-ms", 1, "--", "true", status=1)


def test_signals_pass_both_ways(druse, program):
    druse("weigh", "--", "sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)
    script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.02; done"
    with subprocess.Popen([program, "weigh", "--", "sh", "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(60) == 9


def test_an_unknown_release_gets_its_calls_untouched(druse):
    Path("library.c").write_text("""
        unsigned wgpuGetVersion(void) { return 19u << 24; }
        double wgpuAdapterRequestDevice(long a, long b, long c, long d, long e, long f, long g, double h) {
          return a + b + c + d + e + f + g + h;
        }""")
    Path("main.c").write_text("""
        double wgpuAdapterRequestDevice(long, long, long, long, long, long, long, double);
        int main(void) { return wgpuAdapterRequestDevice(1, 2, 3, 4, 5, 6, 7, 14.0); }""")
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-shared", "-fPIC", "library.c", "-o", "libold.so"], check=True)
    subprocess.run([compiler, "main.c", "./libold.so", "-Wl,-z,now", "-o", "old"], check=True)
    result = druse("weigh", "--", "./old", status=42)
    assert "libold.so is wgpu-native 19, and only wgpu-native 27 and 29 can be weighed" in result.stderr


def test_a_lookup_finds_no_function_that_the_program_lacks(druse):
    script = "import ctypes; print(hasattr(ctypes.CDLL(None), 'wgpuQueueSubmit'))"
    assert druse("weigh", "--", sys.executable, "-c", script).stdout == "False\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "the program goes after --"),
        (["true"], 2, "the program goes after --"),
        (["--", "./missing"], 127, "cannot run ./missing: No such file"),
        (["-o", "game.py", "--", "true", "game.py"], 2, "game.py"),
        (["-o", "a.json", "--trace", "a.json", "--", "true"], 2, "--output names a file that another"),
        (["--adapter", "x", "--", "true"], 2, "the program chooses its own"),
    ],
)
def test_wrong_usage_is_refused(druse, arguments, status, message):
    Path("game.py").write_text("kept")
    assert message in druse("weigh", *arguments, status=status).stderr
    assert Path("game.py").read_text() == "kept"
