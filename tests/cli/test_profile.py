import base64
import gzip
import hashlib
import io
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

SQUARE = '<rect id="square" x="10" y="5" width="20" height="10" fill="red"/>'
QUICK = ["--size", 40, "--seconds", 0.05]
HOSTILE_ID = "</script><b>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_json_has_the_documented_keys(druse, svg, backend):
    result = druse("profile", svg(SQUARE), *QUICK, "--json", "--trace", "trace.json", "--backend", backend)
    report = json.loads(result.stdout)
    assert (report["format"], report["workload"], report["width"], report["height"]) == (1, "redraw", 40, 20)
    assert 0 < report["real_load"]["median_ms"] <= report["real_load"]["p90_ms"]
    assert report["timers"].keys() >= {"verdict", "reasons", "split_inflation"}
    assert report["bound"] in {"fill", "overdraw", "geometry", "submission", "unclear"}
    assert report["advice"]
    assert {name: count for name, count in report["counters"].items() if "create" in name and count} == {}
    assert report["counters"]["submits"] == (backend != "cpu")
    assert report["backend"] == backend
    times = [stage["median_ms"] for stage in report["passes"]]
    assert times == sorted(times, reverse=True)
    [element] = report["elements"]
    assert (element["id"], element["selector"], element["line"]) == ("square", "#square", 2)
    assert element["low_ms"] <= element["cost_ms"] <= element["high_ms"]
    names = {event["name"] for event in json.loads(Path("trace.json").read_text())["traceEvents"]}
    assert names >= {stage["label"] for stage in report["passes"]} | {"shade"}
    assert backend == "cpu" or names >= {"record", "submit"}
    assert "profiling: " in result.stderr


def test_page_needs_no_other_file_and_keeps_ids_as_text(druse, svg):
    druse("profile", svg(SQUARE), *QUICK, "--html", "plain.html")
    hostile = SQUARE.replace("square", HOSTILE_ID.replace("<", "&lt;"))
    result = druse("profile", svg(hostile, name="<i>.svg"), *QUICK, "--html", "out.html", "--quiet")
    assert (HOSTILE_ID in result.stdout, result.stderr) == (True, "")
    page = Page("out.html")
    assert f"rect#{HOSTILE_ID}, line 2" in page.text
    assert "<i>.svg" in page.text
    for name in ("script", "b", "i"):
        assert [tag for tag, _ in page.tags].count(name) == [tag for tag, _ in Page("plain.html").tags].count(
            name
        )

    [source] = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    png = base64.b64decode(source.removeprefix("data:image/png;base64,"), validate=True)
    picture = Image.open(io.BytesIO(png))
    assert (picture.size, picture.convert("RGBA").getpixel((20, 10))) == ((40, 20), (255, 0, 0, 255))
    heat = {found["data-unit"]: found["data-values"].split() for tag, found in page.tags if tag == "svg"}
    assert heat.keys() == {"µs", "layers", "draws shaded", "hidden", "edges"}
    assert heat["layers"] == ["0.5", "0.5", "0", "0", "0", "0"]

    script = Path("out.html").read_text().partition("<script>")[2].partition("</script>")[0]
    [policy] = [attributes["content"] for _, attributes in page.tags if "http-equiv" in attributes]
    assert (
        f"script-src 'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'" in policy
    )


def test_shared_causes_and_their_lines_are_reported_from_gzip_on_standard_input(druse, svg):
    definition = "<filter  id='blur'><feGaussianBlur stdDeviation='1'/></filter>"
    blurred = '<circle r="9" filter="url(#blur)"/>'
    data = gzip.compress(Path(svg(f"{definition}\n{blurred}\n{blurred}")).read_bytes())
    flags = [*QUICK, "--backend", "cpu", "--json", "--html", "out.html"]
    [cause] = json.loads(druse("profile", "-", *flags, input=data, text=False).stdout)["shared"]
    assert (cause["kind"], cause["name"], cause["users"], cause["line"]) == ("filter", "#blur", 2, 2)
    assert cause["low_ms"] <= cause["cost_ms"] <= cause["high_ms"]
    assert definition in Page("out.html").text


def test_baseline_and_budget_set_the_exit_status(druse, svg):
    quick = [*QUICK, "--backend", "tile"]
    report = json.loads(druse("profile", svg(SQUARE), *quick, "--json").stdout)

    def compare(status, **changes):
        Path("old.json").write_text(json.dumps(report | changes))
        return druse("profile", "in.svg", *quick, "--baseline", "old.json", status=status).stderr

    instant = {"median_ms": 1e-6, "noise": 0}
    assert "no regression" in compare(0, real_load={"median_ms": 1e6, "noise": 0})
    assert "regression: the real load" in compare(1, real_load=instant)
    assert "only counters were compared" in compare(0, real_load=instant, adapter="another")
    assert "dispatches rose" in compare(1, adapter="another", counters={"dispatches": 1})
    assert 'workload is "pan"' in compare(2, workload="pan")
    assert "over the budget" in druse("profile", "in.svg", *QUICK, "--budget-ms", 1e-6, status=1).stderr
    druse("profile", "in.svg", *QUICK, "--budget-ms", 1e6)


@pytest.mark.parametrize("workload", ["idle", "pan", "zoom", "drag", "animate"])
def test_every_workload_is_profiled_in_steady_frames(druse, svg, backend, workload):
    result = druse("profile", svg(SQUARE), *QUICK, "--workload", workload, "--json", "--backend", backend)
    report = json.loads(result.stdout)
    draws = workload != "idle"
    submits = draws and backend != "cpu"
    assert (report["counters"]["submits"], report["counters"]["buffer_writes"]) == (submits, submits)
    assert (bool(report["passes"]), bool(report["elements"])) == (draws, draws)


def test_bad_files_are_named_and_inputs_are_never_overwritten(druse, svg):
    Path("broken.json").write_text("{")
    for flags in (["--baseline", "absent.json"], ["--baseline", "broken.json"], ["--html", "./in.svg"]):
        assert flags[1] in druse("profile", svg(SQUARE), *flags, status=2).stderr
    assert "absent.svg" in druse("profile", "absent.svg", status=1).stderr
    assert "no/out.html" in druse("profile", "in.svg", *QUICK, "--html", "no/out.html", status=1).stderr


def test_the_slug_back_end_is_timed_by_its_own_passes(druse, svg):
    faded = svg(f'<g opacity="0.5">{SQUARE}<circle r="9"/></g>')
    report = json.loads(druse("profile", faded, *QUICK, "--backend", "slug", "--json").stdout)
    assert {stage["label"] for stage in report["passes"]} == {"layers", "present"}
