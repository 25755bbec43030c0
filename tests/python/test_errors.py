import dataclasses
import math
import os
import pickle
import warnings

import druse
import numpy as np
import pytest
from drawings import HALF, markup, parse


def test_an_error_has_its_code_and_place_and_crosses_processes(tmp_path):
    file = tmp_path / "bad.svg"
    file.write_text(markup("<g>"))
    with pytest.raises(ValueError, match=r"bad\.svg:3") as raised:
        druse.load(file)
    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        assert type(error) is druse.ParseError
        assert (error.code, error.file, error.line) == ("parse", str(file), 3)
        assert str(error).startswith(f"{file}:3:")
        assert str(error).endswith(error.message)


def test_a_missing_file_is_an_os_error_whatever_the_bytes_of_its_name(tmp_path):
    file = tmp_path / os.fsdecode(b"caf\xe9.svg")
    for read in druse.load, druse.Image.load, druse.effects.Shader.load:
        with pytest.raises(OSError, match="No such file") as raised:
            read(file)
        error = pickle.loads(pickle.dumps(raised.value))
        assert (type(error), error.code, error.file) == (druse.FileError, "io", str(file))


def test_an_unknown_adapter_is_a_gpu_error():
    with pytest.raises(druse.GpuError, match="abacus") as raised:
        druse.Renderer(adapter="abacus")
    assert pickle.loads(pickle.dumps(raised.value)).code == "no_adapter"


def test_a_warning_has_its_place_in_the_file_and_comes_from_the_callers_line():
    with pytest.warns(druse.SvgWarning) as caught:
        druse.parse(
            markup('<rect width="wide"/>\n<image href="absent.png" width="5" height="5"/>'), name="in.svg"
        )
    found = [
        (warning.category, warning.message.file, warning.message.line, warning.filename) for warning in caught
    ]
    assert found == [
        (druse.SvgWarning, "in.svg", 2, __file__),
        (druse.NotDrawnWarning, "in.svg", 3, __file__),
    ]


def test_missing_content_can_be_made_an_error():
    with (
        warnings.catch_warnings(action="error", category=druse.NotDrawnWarning),
        pytest.raises(druse.NotDrawnWarning),
    ):
        parse('<image href="absent.png" width="5" height="5"/>')


def test_every_limit_of_the_library_is_a_keyword_and_errors_name_it():
    ours = {field.name for field in dataclasses.fields(druse.Limits)}
    assert ours == {name for name in dir(druse._core.LoadLimits) if not name.startswith("_")}
    druse.parse(HALF, limits=druse.Limits(bytes=len(HALF) + 3))
    with pytest.raises(druse.LimitError, match=r"Limits\(bytes=\)"):
        druse.parse(HALF, limits=druse.Limits(bytes=len(HALF) - 1))


def test_the_limits_of_drawing_name_their_keywords_and_the_document():
    document = druse.parse(HALF, name="in.svg")
    assert document.render(max_pixels=800).width == 40
    with pytest.raises(druse.LimitError, match=r"^in\.svg: .*max_pixels="):
        document.render(max_pixels=799)
    with pytest.raises(druse.LimitError, match=r"Renderer\(max_memory_bytes=\)"):
        document.render(renderer=druse.Renderer(max_memory_bytes=1000))


def test_a_timeout_or_a_cancellation_ends_each_long_call_and_leaves_the_old_file(tmp_path):
    document = druse.parse(HALF)
    (tmp_path / "out.png").write_bytes(b"old")
    cancelled = druse.Deadline()
    cancelled.cancel()
    for call in (
        lambda timeout: druse.parse(HALF, timeout=timeout),
        lambda timeout: document.render(timeout=timeout),
        lambda timeout: document.render_to_file(tmp_path / "out.png", timeout=timeout),
        lambda timeout: document.profile(timeout=timeout),
    ):
        with pytest.raises(druse.LimitError, match="timeout="):
            call(0)
        with pytest.raises(druse.CancelledError):
            call(cancelled)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("out.png", b"old")]
    assert document.render(timeout=600).width == 40


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"width": 0}, druse.ArgumentError, "width must be from 1"),
        ({"height": 2**40}, druse.ArgumentError, "height must be from 1"),
        ({"width": 1.5}, TypeError, "width must be an integer"),
        ({"zoom": math.nan}, druse.ArgumentError, "zoom must be a finite number"),
        ({"zoom": 1e300}, druse.LimitError, "width="),
        ({"area": (0, 0, 0, 1)}, druse.ArgumentError, "area must be above 0"),
        ({"area": (0, 0, 1)}, druse.ArgumentError, "area must be 4 numbers"),
        ({"area": (0, 0, 5e-324, 5e-324)}, druse.ArgumentError, "finite"),
        ({"background": "reddish"}, druse.ArgumentError, "not a CSS colour"),
        ({"timeout": -1}, druse.ArgumentError, "timeout must be"),
    ],
)
def test_a_wrong_argument_of_drawing_is_named(options, error, words):
    with pytest.raises(error, match=words):
        druse.parse(HALF).render(**options)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: druse.load(HALF), druse.ArgumentError, r"give markup to parse\(\)"),
        (lambda: druse.parse(HALF, colour="dark"), TypeError, "colour"),
        (lambda: druse.parse(HALF, color_scheme="dim"), druse.ArgumentError, "'light', 'dark'"),
        (lambda: druse.parse(HALF, languages="en"), TypeError, r"such as \['en'\]"),
        (lambda: druse.parse(HALF, allowed_dirs=["absent"]), druse.FileError, "no such folder"),
        (lambda: druse.parse(HALF, limits=druse.Limits(nesting=-1)), druse.ArgumentError, "nesting"),
        (lambda: druse.Fonts(files=["absent.ttf"]), druse.FileError, "absent.ttf"),
        (lambda: druse.parse(HALF).find("#absent"), druse.ArgumentError, "#absent"),
        (lambda: druse.parse(HALF).save("map.png"), druse.ArgumentError, "writes SVG"),
        (lambda: druse.parse(HALF).render().save("absent/out.png"), druse.FileError, "absent/out.png"),
        (lambda: druse.Image(np.zeros((2, 2, 4))), druse.ArgumentError, "not float64"),
        (lambda: druse.Image.load(b"GIF89a"), druse.ParseError, "GIF"),
    ],
)
def test_a_mistake_gets_a_message_that_says_what_is_wrong(call, error, words):
    with pytest.raises(error, match=words):
        call()
