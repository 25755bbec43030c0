import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageDraw

BENCH = Path(__file__).resolve().parents[2] / "bench"
sys.path.insert(0, str(BENCH))

from compare import likeness, scenes  # noqa: E402
from compare.engines import EngineError, Program  # noqa: E402
from compare.results import Figure, Results, Row, load  # noqa: E402

QUICK = ["--size", 80, "--warmup", 1, "--frames", 1, "--repeats", 1]
SQUARE = '<rect x="10" y="5" width="10" height="10"/>'

# Draws SQUARE at rest, whatever it is asked for: so its zoom is wrong, and its drag is left blank.
STAND_IN = """
import json, sys
from PIL import Image
job = json.load(sys.stdin)
if job["file"] and "refused" in job["file"]:
    sys.exit("too many shapes")
for name in job.get("workloads", []):
    picture = Image.new("RGBA", (job["width"], job["height"]))
    if name != "drag":
        picture.paste("black", [round(side * job["scale"]) for side in (10, 5, 20, 15)])
    picture.save(f"{job['pictures']}.{name}.png")
workloads = {name: {"ms": 7, "incomplete_frames": name == "pan"} for name in job.get("workloads", [])}
print(json.dumps({"version": "1.0", "workloads": workloads}))
"""

# As vello_cpu it draws every view of SQUARE right. As the others it is quicker, and right only in a pan.
CPU_STAND_IN = """
import json, pathlib, shutil, sys
job = json.load(sys.stdin)
for name in job.get("workloads", []):
    drawn = name if sys.argv[1] == "vello_cpu" else "pan"
    druse = pathlib.Path(job["pictures"]).parent.parent / "Druse"
    shutil.copy(druse / f"square.{drawn}.png", f"{job['pictures']}.{name}.png")
workloads = {name: {"ms": 9 if sys.argv[1] == "vello_cpu" else 4} for name in job.get("workloads", [])}
print(json.dumps({"version": "1.0", "workloads": workloads}))
"""


def install_stand_in(name, source):
    driver = Path("peers/bin", name)
    driver.parent.mkdir(parents=True)
    driver.write_text(f"#!{sys.executable}{source}")
    driver.chmod(0o755)


@pytest.fixture
def bench(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        tools = ["--druse", program, "--peers-dir", "peers"]
        command = [sys.executable, "-m", "compare", *map(str, [*tools, *arguments])]
        environment = os.environ | {"PYTHONPATH": str(BENCH)}
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
        assert result.returncode == status, result.stderr
        return result

    return run


def figures(engine):
    rows = load(Path("out/bench/results.json")).rows
    return {
        (row.scene, row.task): by_engine[engine] for row, by_engine in rows.items() if engine in by_engine
    }


def cells(table):
    return [
        [cell.strip() for cell in line[2:-2].split(" | ")] for line in table.splitlines() if line[:1] == "|"
    ]


def saved(name, scenes, adapter="Card"):
    results = Results(adapter, "1", False, 2, {"warmup": 40, "frames": 40, "repeats": 5})
    results.versions = {"Druse": "1", "Vello": "2"}
    for scene, (ours, theirs) in scenes.items():
        results.rows[Row("frames", scene, 1600, "pan")] = {"Druse": ours, "Vello": theirs}
    results.save(Path(name))
    return name


def test_wrong_blank_incomplete_and_failed_frames_of_a_peer_are_marked_and_not_averaged(bench, svg):
    install_stand_in("vello-driver", STAND_IN)
    svg(SQUARE, name="set/square.svg")
    svg(SQUARE, name="set/deep/refused.svg")
    workloads = [f"--workload={name}" for name in ("redraw", "pan", "zoom", "drag")]
    table = bench("set", "--only", "frames", *workloads, *QUICK).stdout

    theirs = figures("Vello")
    assert theirs["square", "redraw"] == Figure(7)
    assert theirs["square", "pan"] == Figure(7, "void: incomplete frames")
    assert theirs["square", "zoom"].flaw.startswith("unlike")
    assert theirs["square", "drag"] == Figure(7, "blank")
    assert theirs["deep/refused", "pan"] == Figure(None, "failed: too many shapes")
    assert all(figure.sound for figure in figures("Druse").values())
    assert [(line[1], line[-1]) for line in cells(table) if line[0] == "Vello"][1:] == [("redraw", "1 of 2")]
    assert "Did not run: not installed" in table
    assert bench("--report", "out/bench/results.json", "--out", "again").stdout == table
    assert Path("again/chart.svg").read_text() == Path("out/bench/chart.svg").read_text()


def test_the_fastest_cpu_peer_of_a_row_is_one_that_drew_it_right(bench, svg):
    install_stand_in("cpu-driver", CPU_STAND_IN)
    Path("peers/lib").mkdir()
    Path("peers/lib/libblend2d.so").touch()
    svg(SQUARE, name="set/square.svg")
    table = bench("set", "--only=views", *QUICK).stdout

    assert figures("Blend2D")["square", "zoom"].flaw.startswith("unlike")
    assert figures("Fastest peer") == {("square", "pan"): Figure(4), ("square", "zoom"): Figure(9)}
    assert [line[1] for line in cells(table) if line[0] == "Fastest peer"] == ["pan", "zoom"]
    assert "against Fastest peer" in Path("out/bench/chart.svg").read_text()

    # A picture that resvg draws too is another reading of the file, and not a failure to draw it.
    Path("peers/bin/resvg").touch()
    bench("set", "--only=views", *QUICK)
    assert figures("Blend2D")["square", "zoom"] == figures("Fastest peer")["square", "zoom"] == Figure(4)


def test_filters_and_threads_choose_their_scenes_by_content(bench, svg):
    svg(SQUARE * 9, name="set/many.svg")
    blur = '<filter id="f"><feGaussianBlur stdDeviation="1"/></filter>'
    svg(f'{blur}<g filter="url(#f)">{SQUARE}</g>', name="set/blurred.svg")
    bench("set", "--only=filters", "--only=threads", *QUICK)
    assert list(figures("Druse")) == [("blurred", "redraw"), ("many", "pan")]
    assert figures("Druse on one thread")["many", "pan"].sound


def test_a_command_is_charged_its_own_memory_and_fails_with_its_own_message():
    python = Program([sys.executable, "-S", "-c"], timeout_s=60)
    ballast = b"x" * (200 << 20)
    large, small = python.usages(
        [["b'x' * (100 << 20)"], ["import os; assert len(os.sched_getaffinity(0)) == 1"]], 1
    )
    assert small.peak_mib < 100 < large.peak_mib < len(ballast) >> 20
    with pytest.raises(EngineError, match=r"^no room$"):
        python.usages([["raise SystemExit('first line\\nno room')"]], 1)
    with pytest.raises(EngineError, match=r"^took over 0\.5 s$"):
        Program([sys.executable, "-c"], timeout_s=0.5).usages([["import time; time.sleep(60)"]], 1)


def test_druse_is_measured_with_no_peers_and_a_bad_file_fails_alone(bench, svg):
    svg(SQUARE, name="set/a.svg")
    svg(SQUARE + " ", name="set/more/a.svg")
    svg("<g>" + SQUARE, name="set/bad.svg")
    bench("set", "--only=batch", *QUICK, status=1)
    ours = figures("Druse")
    assert ours["2 of 3 files", "one batch"].sound
    assert ours["2 of 3 files", "a process each"].sound
    assert ours["2 of 3 files", "peak memory"].sound
    assert "bad.svg" in ours["3 files", "one batch"].flaw

    bench("set", "--only=dive", "--only=files", "--scene=a", "--dive=2", *QUICK)
    tasks = ["file to PNG", "processor time", "file size", "median of 2", "worst of 2"]
    assert list(figures("Druse")) == [("a", task) for task in tasks]
    assert "nothing to measure" in bench("set", "--scene=absent", status=1).stderr


def test_means_are_geometric_over_comparable_rows_of_all_parts_and_show_losses(bench):
    first = saved("1.json", {"win": (Figure(1), Figure(8)), "void": (Figure(1, "void"), Figure(100))})
    second = saved("2.json", {"loss": (Figure(4), Figure(2)), "blank": (Figure(1), Figure(90, "blank"))})
    lines = cells(bench("--report", first, second).stdout)
    assert ["loss", "1600", "pan", "4.00", "2.00", "0.50x loss"] in lines
    assert ["blank", "1600", "pan", "1.00", "(90.0) blank", ""] in lines
    assert lines[-1] == ["Vello", "pan", "2.00x", "0.50x", "1", "2 of 4"]


def test_results_of_another_adapter_or_program_are_refused(bench):
    rows = {"a": (Figure(1), Figure(2))}
    other = saved("2.json", rows, adapter="Another card")
    assert "2.json differs" in bench("--report", saved("1.json", rows), other, status=1).stderr
    Path("3.json").write_text(json.dumps({"format": 1, "scenes": []}))
    assert "3.json does not hold" in bench("--report", "3.json", status=1).stderr


def test_chart_places_times_logarithmically_and_keeps_names_as_text(bench, druse):
    name = "<b>&\x1b"
    bench(
        "--report",
        saved("1.json", {name: (Figure(1), Figure(10)), "b": (Figure(100), Figure(None, "failed"))}),
    )
    drawing = ElementTree.parse("out/bench/chart.svg")
    labels = {text.text: text.get("x") for text in drawing.iterfind("{*}text[@text-anchor='middle']")}
    assert float(labels["10"]) == pytest.approx((float(labels["1"]) + float(labels["100"])) / 2, abs=0.1)
    starts = [path.get("d").split()[0] for path in drawing.iterfind("{*}path[@stroke-width]")]
    assert {f"M{x}" for x in labels.values()} <= set(starts)
    assert "<b>&?" in [text.text for text in drawing.iterfind("{*}text")]
    druse("render", "out/bench/chart.svg", "--strict", "-o", "chart.png")


def test_likeness_forgives_soft_edges_but_not_a_small_drawing_out_of_place(tmp_path):
    def picture(name, left=10, color=(200, 0, 0, 255), edge_alpha=128):
        image = Image.new("RGBA", (400, 400))
        ImageDraw.Draw(image).rectangle((left, 10, left + 9, 19), color, outline=(*color[:3], edge_alpha))
        image.save(tmp_path / name)
        return tmp_path / name

    reference = picture("reference.png")
    assert likeness.flaw(picture("soft.png", edge_alpha=200), reference) is None
    assert likeness.flaw(picture("near.png", color=(188, 0, 0, 255)), reference) is None
    # Of 10 x 10 pixels, the inner 6 x 6 have no edge beside them.
    assert likeness.flaw(picture("dark.png", color=(187, 0, 0, 255)), reference) == "unlike: 36.0% of pixels"
    assert likeness.flaw(picture("moved.png", left=100), reference).startswith("unlike")


def test_likeness_forgives_a_side_that_is_rounded_the_other_way_and_no_more(tmp_path):
    for width in (99, 100, 102):
        Image.new("RGBA", (width, 50), "red").save(tmp_path / f"{width}.png")
    assert likeness.flaw(tmp_path / "99.png", tmp_path / "100.png") is None
    assert likeness.flaw(tmp_path / "102.png", tmp_path / "100.png") == "unlike: 102 x 50 px, not 100 x 50"


def test_a_peer_that_draws_nothing_does_not_pass_where_the_view_is_empty(tmp_path):
    empty, drawn = tmp_path / "empty.png", tmp_path / "drawn.png"
    image = Image.new("RGBA", (40, 40))
    image.save(empty)
    ImageDraw.Draw(image).rectangle((5, 5, 20, 20), "red")
    image.save(drawn)

    assert likeness.flaws({"pan": (drawn, drawn), "zoom": (empty, empty)}) == {"pan": None, "zoom": None}
    assert likeness.flaws({"redraw": (drawn, drawn), "pan": (empty, drawn), "zoom": (empty, empty)}) == {
        "redraw": None,
        "pan": "blank",
        "zoom": "blank",
    }


def test_generated_scenes_repeat_and_have_the_sizes_that_they_claim():
    small, large = list(scenes.town(4, 3))[1:], list(scenes.town(9, 5))[1:]
    assert small == [large[row * 9 + column] for row in range(3) for column in range(4)]
    assert (len(large), 10 * scenes.SMALL_TOWN[0] * scenes.SMALL_TOWN[1]) == (45, 300_000)
    assert scenes.LARGE_TOWN[0] * scenes.LARGE_TOWN[1] == 300_000
    assert "".join(scenes.dots(80)).count("<circle") == 80
    coast = ElementTree.fromstring("\n".join(scenes.coast(500)) + "</svg>")
    assert len(coast.find("{*}path").get("d").rstrip("z").split()) == 2 * 500
    assert list(scenes.garden()) == list(scenes.garden())
