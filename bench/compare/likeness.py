"""Whether a peer drew what Druse drew."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from pathlib import Path

from PIL import Image, ImageChops, ImageOps

ALLOWED_SHARE = 0.02
TOLERANCE = 12


def premultiplied(path: Path) -> list[Image.Image]:
    with Image.open(path) as image:
        return list(image.convert("RGBA").convert("RGBa").split())


def brightest_around(channel: Image.Image) -> Image.Image:
    """Return the maximum over the 3x3 pixels around each."""
    width, height = channel.size
    rows = reduce(ImageChops.lighter, (channel.crop((x, 0, x + width, height)) for x in (-1, 0, 1)))
    return reduce(ImageChops.lighter, (rows.crop((0, y, width, y + height)) for y in (-1, 0, 1)))


def range_around(channel: Image.Image) -> Image.Image:
    darkest = ImageOps.invert(brightest_around(ImageOps.invert(channel)))
    return ImageChops.subtract(brightest_around(channel), darkest)


def is_plain(channels: list[Image.Image]) -> bool:
    return all(low == high for low, high in (channel.getextrema() for channel in channels))


def flaw(picture: Path, reference: Path) -> str | None:
    """Return why the picture is not the reference's, or None.

    A pixel differs when a premultiplied channel is off by more than TOLERANCE plus half the reference's
    range over the 3x3 pixels around it, which forgives another way of anti-aliasing. The share is of the
    pixels that either picture paints, so empty space hides nothing.
    """
    if picture.read_bytes() == reference.read_bytes():
        return None
    actual, expected = premultiplied(picture), premultiplied(reference)
    (width, height), (wanted_width, wanted_height) = actual[0].size, expected[0].size
    if max(abs(width - wanted_width), abs(height - wanted_height)) > 1:
        return f"unlike: {width} x {height} px, not {wanted_width} x {wanted_height}"
    # Engines round a fitted side differently, and stretch the page to it.
    actual = [channel.resize(expected[0].size, Image.Resampling.BILINEAR) for channel in actual]
    if is_plain(actual) and not is_plain(expected):
        return "blank"
    error = reduce(ImageChops.lighter, map(ImageChops.difference, actual, expected))
    contrast = reduce(ImageChops.lighter, map(range_around, expected))
    excess = ImageChops.subtract(error, contrast.point(lambda value: TOLERANCE + value // 2))
    differing = sum(excess.histogram()[1:])
    painted = sum(ImageChops.lighter(actual[3], expected[3]).histogram()[1:])
    if differing > ALLOWED_SHARE * painted:
        return f"unlike: {differing / painted:.1%} of pixels"
    return None


def is_empty(picture: Path) -> bool:
    return is_plain(premultiplied(picture))


def flaws(pairs: dict[str, tuple[Path, Path]]) -> dict[str, str | None]:
    """Compare each picture with its reference, side by side, since that takes longer than drawing them.

    To match an empty reference proves nothing, so such a picture shares the flaw of the scene's others.
    """
    with ProcessPoolExecutor(len(pairs), multiprocessing.get_context("fork")) as pool:
        pending = {name: pool.submit(flaw, *pair) for name, pair in pairs.items()}
    found = {name: future.result() for name, future in pending.items()}
    shared = next(filter(None, found.values()), None)
    if shared is None:
        return found
    return {name: own or (shared if is_empty(pairs[name][1]) else None) for name, own in found.items()}
