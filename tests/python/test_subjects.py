"""Frames of the caller's own, on a simulated clock."""

import json

import druse
import pytest


class Model:
    """A backdrop, and sprites whose cost follows one planted cause."""

    def __init__(self, cause="overdraw"):
        self.cause = cause
        self.state = {
            "scale": 1,
            "density": 1,
            "draw_factor": 1,
            "idle_skipping": True,
            "dynamic_resolution": True,
            "backdrop": True,
            "sprites": True,
        }
        self.normal = dict(self.state)
        self.now_ms = self.queued_ms = self.frames = 0

    def setter(self, name):
        return lambda value: self.state.update({name: value})

    def switch(self, name):
        return druse.Switch(name, self.setter(name))

    def draw(self):
        state = self.state
        assert not (state["idle_skipping"] or state["dynamic_resolution"])
        area, density = state["scale"] ** 2, state["density"]
        shares = {
            "fill": area,
            "overdraw": area * density,
            "geometry": density,
            "submission": density * state["draw_factor"],
        }
        self.queued_ms += 0.5 * area * state["backdrop"] + 8 * shares[self.cause] * state["sprites"]
        self.frames += 1

    def read_pixel(self):
        self.now_ms += self.queued_ms
        self.queued_ms = 0

    def subject(self, *varied, **hooks):
        setters = {
            f"set_{name}": self.setter(name) for name in (*varied, "idle_skipping", "dynamic_resolution")
        }
        usual = {"draw": self.draw, "read_pixel": self.read_pixel, "clock_ms": lambda: self.now_ms}
        return druse.Subject(**usual | setters | hooks)


@pytest.mark.parametrize("cause", ["fill", "overdraw", "geometry", "submission"])
def test_with_every_hook_the_planted_cause_and_pass_are_named(cause):
    model = Model(cause)
    stages = [model.switch("backdrop"), model.switch("sprites")]
    profile = model.subject("scale", "density", "draw_factor", stages=stages).profile()
    assert (profile.bound, profile.hottest, profile.timers) == (cause, "sprites", "unsupported")
    assert profile.real_load_ms == pytest.approx(8.5)
    assert [(times.index, times.ablation.cost_ms) for times in profile.passes] == [(1, 8), (0, 0.5)]
    assert model.state == model.normal


def test_overdraw_is_not_called_fill_when_only_the_scale_can_vary():
    profile = Model().subject("scale").profile()
    assert (profile.bound, profile.undivided_causes) == ("unclear", ["fill", "overdraw"])
    assert profile.causes_ms["undivided"] == pytest.approx(8.5)
    assert "set_density" in profile.advice


def test_what_the_caller_knows_settles_a_cause():
    assert Model().subject("scale", "density", layers_per_pixel=1).profile().bound == "fill"
    assert Model("geometry").subject("scale", "density").profile().bound == "unclear"
    assert (
        Model("geometry").subject("scale", "density", draw_calls_are_fixed=True).profile().bound == "geometry"
    )


def test_switches_are_ablated_singly_and_together_and_restored():
    model = Model()
    subject = model.subject()
    assert subject.ablate(model.switch("sprites")) == druse.Cost(8, 8, 8, significant=True)
    model.state["backdrop"] = False
    backdrop = druse.Switch("backdrop", model.setter("backdrop"), lambda: model.state.update(backdrop=False))
    idle = [druse.Switch(f"idle {index}", lambda _on: None) for index in range(9)]
    costs = subject.ablate_all([*idle, backdrop, model.switch("sprites")])
    assert [(cost.cost_ms, cost.significant) for cost in costs] == [(0, False)] * 9 + [(0.5, True), (8, True)]
    assert model.state == model.normal | {"backdrop": False}


def test_counters_warnings_a_baseline_and_a_picture_reach_the_report(tmp_path):
    def measure(draws, **hooks):
        model = Model()
        subject = model.subject(counters=lambda: {"draw_calls": draws * model.frames}, **hooks)
        return subject.profile(name="<map>", adapter="model", size=(4, 2))

    (tmp_path / "old.json").write_text(measure(2).to_json())
    loops, activities = set(), set()
    profile = measure(
        3, warnings=lambda: ["<waste>"], start_loop=loops.add, progress=activities.add, frames_per_loop=7
    )
    assert (profile.counters["draw_calls"], profile.warnings, max(loops)) == (3, ["<waste>"], 7)
    assert "real load" in activities
    assert json.loads(profile.to_json())["adapter"] == "model"
    assert profile.regressions(baseline=tmp_path / "old.json") == ["draw_calls rose from 2 to 3 a frame"]
    picture = druse.parse('<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2"/>').render()
    page = profile.to_html(baseline=tmp_path / "old.json", picture=picture)
    for part in "&lt;map&gt;", "&lt;waste&gt;", "2 → 3", "data:image/png;base64,iVBOR":
        assert part in page


def test_loops_can_run_elsewhere():
    assert druse.Subject(run_loop=lambda _frames: (4, 1)).profile(seconds=0.01).real_load_ms == 4


@pytest.mark.parametrize(
    ("hook", "changed"),
    [
        ("draw", "scale"),
        ("read_pixel", "sprites"),
        ("clock_ms", "density"),
        ("start_loop", "sprites"),
        ("progress", "scale"),
        ("set_density", "density"),
    ],
)
def test_an_exception_in_an_experiment_is_raised_after_its_changes_are_undone(hook, changed):
    model = Model()
    usual = {"draw": model.draw, "read_pixel": model.read_pixel, "clock_ms": lambda: model.now_ms}
    usual["set_density"] = model.setter("density")

    def raising(*arguments):
        result = usual.get(hook, lambda _: None)(*arguments)
        if model.state[changed] != 1:
            raise KeyboardInterrupt
        return result

    with pytest.raises(KeyboardInterrupt):
        model.subject("scale", "density", stages=[model.switch("sprites")], **{hook: raising}).profile()
    assert model.state == model.normal


@pytest.mark.parametrize(
    ("hooks", "error", "words"),
    [
        ({"set_sclae": print}, TypeError, "no hook 'set_sclae'"),
        ({"set_scale": 2}, TypeError, "set_scale must be a function"),
        ({"draw": None}, druse.ArgumentError, "needs draw"),
        ({"stages": {"land": print}}, TypeError, "druse.Switch"),
        ({"stages": [druse.Switch("land", print)] * 2}, druse.ArgumentError, 'labelled "land"'),
        ({"sparse_density": 1}, druse.ArgumentError, "below 1"),
        ({"trust_scales": [0]}, druse.ArgumentError, "trust_scales"),
        ({"layers_per_pixel": -1}, druse.ArgumentError, "layers_per_pixel"),
        ({"counters": lambda: {"draws": 1}}, druse.ArgumentError, '"draws"'),
        (
            {"counters": iter([{"submits": 2}, {"submits": 1}]).__next__},
            druse.ArgumentError,
            "running totals",
        ),
        ({"clock_ms": lambda: float("nan")}, druse.ArgumentError, "clock_ms"),
        ({"run_loop": lambda _frames: (-1, 0)}, druse.ArgumentError, "run_loop"),
    ],
)
def test_a_wrong_hook_is_named(hooks, error, words):
    model = Model()
    with pytest.raises(error, match=words):
        model.subject(**hooks).profile()
    assert model.state == model.normal
