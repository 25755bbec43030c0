import gc
import gzip
import io
import pickle
import subprocess
from pathlib import Path

import druse
import numpy as np
import PIL.Image
import pytest
from drawings import BLUE, CLEAR, HALF, RED, WHITE, markup, parse, pixel, run_python


def decoded(png):
    return np.asarray(PIL.Image.open(io.BytesIO(png)))


def test_a_file_becomes_an_array_and_a_png(tmp_path):
    (tmp_path / "in.svgz").write_bytes(gzip.compress(HALF.encode()))
    image = druse.load(tmp_path / "in.svgz").render()
    expected = np.zeros((20, 40, 4), np.uint8)
    expected[:, :20] = RED
    assert np.array_equal(image, expected)
    image.save(tmp_path / "out.png")
    for png in (tmp_path / "out.png").read_bytes(), image.to_png(), image._repr_png_():
        assert np.array_equal(decoded(png), expected)
    assert np.array_equal(druse.Image.load(tmp_path / "out.png"), expected)
    assert np.array_equal(pickle.loads(pickle.dumps(image)), expected)


def test_the_array_is_the_librarys_own_memory_and_outlives_all_else():
    renderer = druse.Renderer()
    image = druse.parse(HALF).render(renderer=renderer)
    array = np.asarray(image)
    assert np.shares_memory(array, image.pixels)
    assert not array.flags.owndata
    assert array.flags.writeable
    assert not np.shares_memory(np.array(image), array)
    del image, renderer
    gc.collect()
    assert array[0, 0].tolist() == RED


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"width": 80}, (80, 40)),
        ({"height": np.int64(10)}, (20, 10)),
        ({"width": 80, "height": 10}, (20, 10)),
        ({"zoom": 3}, (120, 60)),
        ({"area": (10, 0, 20, 5)}, (20, 5)),
        ({"area": (19.5, 0, 1, 1), "width": 64}, (64, 64)),
    ],
)
def test_the_size_and_the_area_keep_the_edge_in_the_middle(options, size):
    image = druse.parse(HALF).render(background="white", **options)
    assert (image.width, image.height) == size
    assert (pixel(image, image.width // 2 - 1, 0), pixel(image, image.width // 2, 0)) == (RED, WHITE)


def test_the_picture_is_the_programs_with_text_in_the_environments_fonts(program, tmp_path):
    (tmp_path / "in.svg").write_text(markup('<text y="15" font-family="monospace">Druse</text>'))
    subprocess.run([program, "render", "in.svg", "-w", "99", "-o", "program.png"], cwd=tmp_path, check=True)
    code = f"import sys; sys.path.insert(0, {druse.__path__[0].removesuffix('druse')!r}); import druse;"
    code += "druse.load('in.svg').render(width=99).save('python.png')"
    # No environment is activated.
    run_python("-c", code, cwd=tmp_path, env={"HOME": str(Path.home())})
    picture = decoded((tmp_path / "python.png").read_bytes())
    assert picture[..., 3].any()
    assert np.array_equal(picture, decoded((tmp_path / "program.png").read_bytes()))


def test_a_picture_wider_than_a_texture_is_streamed_to_a_file(tmp_path):
    document = druse.parse(markup('<rect width="4500" height="4" fill="red"/>', 'width="9000" height="4"'))
    document.render_to_file(tmp_path / "out.png", background="blue")
    picture = decoded((tmp_path / "out.png").read_bytes())
    assert picture.shape == (4, 9000, 4)
    assert (picture[:, :4500] == RED).all()
    assert (picture[:, 4500:] == BLUE).all()


@pytest.mark.parametrize("backend", ["cpu", "tile"])
def test_a_document_is_encoded_once_and_leaves_the_renderer_when_dropped(backend):
    renderer = druse.Renderer(backend=backend)
    document = druse.parse(HALF)
    document.render(renderer=renderer)
    assert renderer.counters["path_encodes"] == 1
    document.find("#left")["fill"] = "blue"
    assert pixel(document.render(zoom=2, renderer=renderer), 0, 0) == BLUE
    assert renderer.counters["path_encodes"] == 1
    assert renderer.resident_bytes > 0
    del document
    assert renderer.resident_bytes == 0


def test_the_adapter_and_the_back_end_can_be_chosen():
    best = druse.adapters()[0]
    renderer = druse.Renderer(adapter=best.name, backend="slug")
    assert renderer.adapter == best
    assert pixel(druse.parse(HALF).render(renderer=renderer), 5, 5) == RED
    assert renderer.counters["draw_calls"] > 0


SQUARE = '<rect width="20" height="20" fill="red" {}/>'


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (SQUARE.format(""), {"stylesheet": "rect { fill: blue !important }"}),
        (SQUARE.format('style="fill: light-dark(red, blue)"'), {"color_scheme": "dark"}),
        (SQUARE.format("") + SQUARE.format('style="fill: blue" systemLanguage="ru"'), {"languages": ["ru"]}),
        (SQUARE.format('id="a" style="fill: blue"') + SQUARE.format(""), {"only_id": "a"}),
        (SQUARE.format("") + '<rect width="0.05in" height="20" fill="blue"/>', {"dpi": 400}),
        (SQUARE.format("") + '<rect width="0.3em" height="20" fill="blue"/>', {"font_size": 60}),
    ],
)
def test_each_option_of_loading_reaches_the_picture(body, options):
    assert pixel(parse(body).render(), 10, 10) == RED
    assert pixel(parse(body, **options).render(), 10, 10) == BLUE


def test_a_document_without_a_size_sees_the_window():
    svg = markup('<rect id="r" width="50vw" height="10"/>', "")
    assert druse.parse(svg, window=(300, 100)).find("#r").bounds == (0, 0, 150, 10)


def test_an_animation_is_drawn_at_any_time():
    turn = '<set attributeName="fill" to="blue" begin="1s" dur="2s"/>'
    document = parse(f'<rect width="20" height="20" fill="red">{turn}</rect>', time=2)
    assert document.duration == 3
    assert pixel(document.render(), 5, 5) == BLUE
    document.seek(0)
    assert pixel(document.render(), 5, 5) == RED


def test_links_read_only_the_folders_that_are_allowed(tmp_path):
    druse.Image(np.full((1, 1, 3), BLUE[:3], np.uint8)).save(tmp_path / "dot.png")
    body = '<image href="dot.png" width="20" height="20"/>'
    assert pixel(parse(body, resources_dir=tmp_path).render(), 10, 10) == BLUE
    with pytest.warns(druse.NotDrawnWarning, match="external_files=False"):
        assert pixel(parse(body, resources_dir=tmp_path, external_files=False).render(), 10, 10) == CLEAR

    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/in.svg").write_text(markup(body.replace("dot.png", "../dot.png")))
    with pytest.warns(druse.NotDrawnWarning, match="allow it with allowed_dirs="):
        druse.load(tmp_path / "inner/in.svg")
    assert pixel(druse.load(tmp_path / "inner/in.svg", allowed_dirs=[tmp_path]).render(), 10, 10) == BLUE


def test_fonts_can_leave_out_the_systems():
    assert druse.Fonts(system=False).families() == ["DejaVu Sans"]
    assert len(druse.Fonts().families()) > 1
    text = '<text id="t" y="15" font-family="monospace">iiii</text>'
    widths = [
        parse(text, fonts=druse.Fonts(monospace=family)).find("#t").bounds[2]
        for family in ("DejaVu Sans", "Inconsolata")
    ]
    assert widths[0] < 0.7 * widths[1]


def test_text_is_read_whatever_encoding_it_once_declared():
    svg = '<?xml version="1.0" encoding="ISO-8859-1"?>' + markup("<title>café</title>")
    assert druse.parse(svg).find("title").text == "café"
    assert druse.parse(svg.encode("latin-1")).find("title").text == "café"


def test_jupyter_gets_a_large_document_at_a_modest_size():
    assert decoded(druse.parse(HALF)._repr_png_()).shape == (20, 40, 4)
    large = druse.parse(markup("", 'width="80000" height="5000"'))
    assert decoded(large._repr_png_()).shape == (64, 1024, 4)
