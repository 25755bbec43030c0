import gc
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import druse
import pytest
import wgpu
from drawings import ROOT, run_code, run_python

COUNT = """@group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
@compute @workgroup_size(64) fn main() { atomicAdd(&total, 1u); }"""


def request_device(*features):
    with druse.runtime_directory():
        adapter = wgpu.gpu.request_adapter_sync()
    return adapter.request_device_sync(required_features=list(features))


class Program:
    """Counts the threads that its passes run."""

    def __init__(self, device):
        self.device = device
        self.timers = druse.PassTimers(device)
        self.total = device.create_buffer(size=4, usage="STORAGE|COPY_SRC")
        module = device.create_shader_module(code=COUNT)
        self.pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module})
        layout = self.pipeline.get_bind_group_layout(0)
        self.group = device.create_bind_group(layout=layout, entries=[{"binding": 0, "resource": self.total}])

    def record(self, encoder, label):
        counting = encoder.begin_compute_pass(label=label)
        counting.set_pipeline(self.pipeline)
        counting.set_bind_group(0, self.group)
        counting.dispatch_workgroups(1)
        counting.end()

    def draw(self, *labels):
        with self.timers.frame() as encoder:
            for label in labels:
                self.record(encoder, label)

    def passes_run(self):
        return self.device.queue.read_buffer(self.total).cast("I")[0] // 64

    def frames_timed(self):
        return {times.label: times.count for times in self.timers.passes()}


@pytest.fixture(scope="module")
def device():
    return request_device("timestamp-query")


@pytest.fixture
def host(device):
    return Program(device)


def test_each_pass_is_timed_under_its_label_from_any_thread(host):
    host.draw("warm-up")
    host.timers.reset()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: host.draw("roads", "labels", "roads"), range(6)))
    host.draw("roads")
    assert host.frames_timed() == {"roads": 7, "labels": 6}
    assert all(0 < times.median_ms <= times.p99_ms <= times.max_ms for times in host.timers.passes())
    assert host.passes_run() == 20


def test_passes_are_timed_on_a_driver_that_druse_does_not_draw_on():
    refused = [adapter for adapter in druse.adapters() if adapter.problem]
    if not refused:
        pytest.skip("needs an old lavapipe, such as Debian 12's")
    with druse.runtime_directory():
        adapters = wgpu.gpu.enumerate_adapters_sync()
    vulkan = [adapter for adapter in adapters if adapter.info["backend_type"] == "Vulkan"]
    old = next(adapter for adapter in vulkan if refused[0].driver.endswith(adapter.info["description"]))
    host = Program(old.request_device_sync(required_features=["timestamp-query"]))
    host.draw("roads")
    assert host.frames_timed() == {"roads": 1}
    profile = host.timers.profile(lambda: host.draw("roads"), seconds=0.05)
    assert [times.label for times in profile.passes] == ["roads"]


def test_a_frame_that_goes_wrong_is_not_timed_and_the_next_one_is(host):
    with pytest.raises(ZeroDivisionError), host.timers.frame() as encoder:
        host.record(encoder, "raised")
        raise ZeroDivisionError
    with pytest.raises(wgpu.GPUValidationError), host.timers.frame() as encoder:
        never_ended = encoder.begin_compute_pass(label="open")
    del never_ended
    with host.timers.frame() as encoder:
        host.record(encoder, "submitted")
        with pytest.raises(TypeError):
            encoder.begin_render_pass(label="never opened")
        for misuse in encoder.finish, host.draw, host.timers.passes:
            with pytest.raises(druse.ArgumentError):
                misuse()
    with pytest.raises(druse.ArgumentError, match="has ended"):
        host.record(encoder, "late")
    host.draw("good")
    assert host.frames_timed() == {"good": 1}
    assert host.passes_run() == 2


def test_without_timestamps_the_passes_run_and_a_warning_says_why():
    with pytest.warns(RuntimeWarning, match="timestamp-query"):
        host = Program(request_device())
    host.draw("roads")
    assert (host.frames_timed(), host.passes_run()) == ({}, 1)


def test_a_profile_keeps_labels_as_text_and_passes_exceptions_on(host):
    scales = []
    profile = host.timers.profile(lambda: host.draw("<b>&"), seconds=0.05, set_scale=scales.append)
    assert [times.label for times in profile.passes] == ["<b>&"]
    assert min(scales) < scales[-1] == 1 < max(scales)
    assert "&lt;b&gt;&amp;" in profile.to_html()
    assert "<b>" not in profile.to_html()
    with pytest.raises(ZeroDivisionError):
        host.timers.profile(lambda: 1 / 0)
    host.timers.reset()
    host.draw("after")
    assert host.frames_timed() == {"after": 1}


def test_clearing_a_target_that_nothing_can_have_read_is_warned_of(host):
    texture = host.device.create_texture(size=(1, 1, 1), format="r8unorm", usage="RENDER_ATTACHMENT|COPY_SRC")
    attachment = {"view": texture.create_view(), "load_op": "clear", "store_op": "store"}
    copied = {"buffer": host.device.create_buffer(size=256, usage="COPY_DST"), "bytes_per_row": 256}

    def draw(label, between):
        with host.timers.frame() as encoder:
            encoder.begin_render_pass(label="lines", color_attachments=[attachment]).end()
            between(encoder)
            encoder.begin_render_pass(label=label, color_attachments=[attachment]).end()

    draw("unknown", lambda encoder: encoder.begin_compute_pass().end())
    draw("read", lambda encoder: encoder.begin_compute_pass(reads=[texture.create_view()]).end())
    draw("copied", lambda encoder: encoder.copy_texture_to_buffer({"texture": texture}, copied, (1, 1, 1)))
    reader = {"on": True}
    host.timers.subject(
        lambda: draw("ablated", lambda encoder: reader["on"] and encoder.begin_compute_pass().end())
    ).ablate(druse.Switch("reader", lambda on: reader.update(on=on)), seconds=0.01)
    assert host.timers.warnings() == []

    draw("unread", lambda encoder: encoder.begin_compute_pass(reads=[]).end())
    profile = host.timers.profile(lambda: draw("next", id), seconds=0.02, warnings=lambda: ["own"])
    assert [text.partition(" drew")[0] for text in profile.warnings] == [
        "own",
        'stage "unread" clears a target that "lines"',
        'stage "next" clears a target that "lines"',
    ]


def test_timers_and_their_device_can_end_in_any_order_with_frames_in_flight():
    for end in lambda device: None, lambda device: device.destroy():
        host = Program(request_device("timestamp-query"))
        host.draw("roads")
        timers = host.timers
        end(host.device)
        del host
        gc.collect()
        assert [times.label for times in timers.passes()] in (["roads"], [])


def test_another_copy_of_wgpu_native_is_refused(tmp_path):
    copy = shutil.copy(wgpu.backends.wgpu_native.lib_path, tmp_path / "other.so")
    code = "import wgpu; druse.PassTimers(wgpu.gpu.request_adapter_sync().request_device_sync())"
    result = run_code(code, status=1, env=os.environ | {"WGPU_LIB_PATH": str(copy)})
    assert f"druse.UnsupportedError: {copy}: wgpu-py has loaded this copy" in result.stderr
    with pytest.raises(TypeError, match="GPUDevice"):
        druse.PassTimers(object())


def test_the_tile_server_exports_its_stages_and_fails_over_its_budget(tmp_path):
    example = ROOT / "examples/tile_server/tile_server.py"
    flags = ["--seconds", 0.1, "--budget-ms", 0, "--tile", "tile.png"]
    result = run_python(example, "figures.json", *flags, status=1, cwd=tmp_path)
    assert "regression: the real load" in result.stderr
    stages = json.loads((tmp_path / "figures.json").read_text())["passes"]
    assert {stage["label"] for stage in stages if stage["median_ms"] > 0} == {"terrain", "paint"}
    sea = (druse.Image.load(tmp_path / "tile.png").pixels[..., :2] == [51, 102]).all(axis=2)
    assert 0.1 < sea.mean() < 0.9
