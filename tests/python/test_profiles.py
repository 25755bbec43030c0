import json
from html.parser import HTMLParser

import druse
import pytest
from drawings import markup

HOSTILE = "</iframe><b id='planted'>\"&"


def tags_of(page):
    """Return each tag with its attributes, and all the text."""
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(page)
    return tags, "".join(texts)


@pytest.fixture(scope="module")
def profile():
    document = druse.parse(
        markup('<circle stroke="red" stroke-dasharray="2" r="9"/>\n<circle cx="20" r="9"/>'), name=HOSTILE
    )
    for circle in document.find_all("circle"):
        circle["id"] = HOSTILE + circle.get("cx", "")
    before = document.to_svg()
    found = document.profile(width=32, workload="pan", seconds=0.05, renderer=druse.Renderer(backend="tile"))
    assert document.to_svg() == before
    return found


def test_a_profile_has_the_figures_of_its_json(profile):
    report = json.loads(profile.to_json())
    assert (report["file"], report["workload"], report["width"], report["height"]) == (HOSTILE, "pan", 32, 16)
    assert profile.real_load_ms == report["real_load"]["median_ms"] > 0
    assert "shade" in {times.label for times in profile.passes if times.count}
    assert profile.elements
    assert {(cost.id, cost.line) for cost in profile.elements} <= {(HOSTILE, 2), (HOSTILE + "20", 3)}
    assert [(cause.kind, cause.users) for cause in profile.shared] == [("dashing", 1)]
    assert "Real load" in str(profile)
    assert "shade" in {event["name"] for event in json.loads(profile.to_trace())["traceEvents"]}


def test_jupyter_gets_one_sandboxed_frame_in_which_names_stay_text(profile):
    [(tag, attributes)], _ = tags_of(profile._repr_html_())
    assert (tag, attributes["sandbox"], attributes["srcdoc"]) == (
        "iframe",
        "allow-scripts",
        profile.to_html(),
    )
    tags, text = tags_of(attributes["srcdoc"])
    assert HOSTILE in text
    assert ("b", {"id": "planted"}) not in tags


def test_regressions_are_found_against_a_budget_and_a_baseline(profile, tmp_path):
    assert profile.regressions(budget_ms=1e9) == []
    assert "over the budget" in profile.regressions(budget_ms=0)[0]
    baseline = json.loads(profile.to_json())
    (tmp_path / "old.json").write_text(json.dumps(baseline))
    assert profile.regressions(baseline=tmp_path / "old.json") == []
    baseline["counters"]["submits"] = 0
    (tmp_path / "old.json").write_text(json.dumps(baseline))
    assert profile.regressions(baseline=tmp_path / "old.json") == ["submits rose from 0 to 1 a frame"]
    (tmp_path / "old.json").write_text("{")
    with pytest.raises(druse.ParseError, match=r"old\.json"):
        profile.regressions(baseline=tmp_path / "old.json")
