import io

import druse
import numpy as np
import PIL.Image
import pytest
from drawings import BLUE, CLEAR, HALF, markup, pixel


@pytest.mark.parametrize(("name", "kind"), [("out.png", "PNG"), ("out.jpg", "JPEG"), ("out.webp", "WEBP")])
def test_a_file_has_the_format_that_its_name_says(tmp_path, name, kind):
    document = druse.parse(HALF)
    image = document.render()
    in_memory = getattr(image, f"to_{kind.lower()}")()
    assert PIL.Image.open(io.BytesIO(in_memory)).format == kind
    for write in image.save, document.render_to_file:
        write(tmp_path / name)
        assert (tmp_path / name).read_bytes() == in_memory
        with pytest.raises(druse.ArgumentError, match=r"cannot be written as \.pdf"):
            write(tmp_path / "out.pdf")


def test_quality_reaches_the_encoder(tmp_path):
    document = druse.parse(HALF)
    image = document.render()
    assert image.to_jpeg(quality=5) != image.to_jpeg()
    for write in image.save, document.render_to_file:
        write(tmp_path / "out.webp", quality=5)
        assert (tmp_path / "out.webp").read_bytes() == image.to_webp(quality=5) != image.to_webp()
        with pytest.raises(druse.ArgumentError, match="quality must be from 1 to 100"):
            write(tmp_path / "out.jpg", quality=0)


def test_a_linked_file_is_not_replaced(tmp_path):
    PIL.Image.new("RGB", (1, 1)).save(tmp_path / "photo.png")
    (tmp_path / "photo.svg").write_text(markup('<image href="photo.png"/>'))
    with pytest.raises(druse.ArgumentError, match="would replace the input"):
        druse.load(tmp_path / "photo.svg").render_to_file(tmp_path / "photo.png")
    assert druse.Image.load(tmp_path / "photo.png").width == 1


def test_a_cut_file_gives_what_it_has_with_a_warning(tmp_path):
    file = tmp_path / "cut.png"
    PIL.Image.fromarray(np.full((20, 40, 4), BLUE, np.uint8)).save(file, compress_level=0)
    file.write_bytes(file.read_bytes()[:1700])
    with pytest.warns(druse.NotDrawnWarning, match=r"cut\.png: .*ends early"):
        image = druse.Image.load(file)
    assert (pixel(image, 0, 5), pixel(image, 0, 15)) == (BLUE, CLEAR)
