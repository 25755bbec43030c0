import os
import subprocess

import pytest
from PIL import Image


@pytest.mark.parametrize("value", [None, "", ".", "{}/missing", "{}/in.svg", "/proc"])
def test_drawing_is_quiet_whatever_the_runtime_directory(program, svg, tmp_path, value):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    environment = {name: text for name, text in os.environ.items() if name != "XDG_RUNTIME_DIR"}
    environment["TMPDIR"] = str(temporary)
    if value is not None:
        environment["XDG_RUNTIME_DIR"] = value.format(tmp_path)
    command = [program, "render", svg('<rect width="40" height="20" fill="red"/>'), "-o", "out.png"]
    command += ["--backend", "tile"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert Image.open(tmp_path / "out.png").convert("RGBA").getpixel((0, 0)) == (255, 0, 0, 255)
    assert list(temporary.iterdir()) == []
