import os

import pytest
from drawings import run_code

CODE = """
import logging, subprocess, wgpu
logging.getLogger("wgpu").setLevel(logging.ERROR)  # wgpu-py warns of the extensions that a driver lacks.
before = subprocess.check_output("env")
gpu = druse.Renderer(backend="tile")
assert druse.parse(HALF).render(renderer=gpu).pixels[0, 0].tolist() == [255, 0, 0, 255]
with druse.runtime_directory():
    adapter = wgpu.gpu.request_adapter_sync()
druse.PassTimers(adapter.request_device_sync(required_features=["timestamp-query"]))
assert subprocess.check_output("env") == before
"""


@pytest.mark.parametrize("value", [None, "/no/such/folder"])
def test_drawing_and_timing_are_quiet_with_no_runtime_directory(value):
    environment = {name: text for name, text in os.environ.items() if name != "XDG_RUNTIME_DIR"}
    if value is not None:
        environment["XDG_RUNTIME_DIR"] = value
    assert run_code(CODE, env=environment).stderr == ""
