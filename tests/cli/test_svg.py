"""SVG's clips, masks and compositing, from markup to pixels whose values follow from the specifications."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PAGE = 'width="40" height="40"'
BOX = 'x="4" y="8" width="32" height="16"'
LEFT, RIGHT = '<rect width="24" height="40"/>', '<rect x="16" width="24" height="40"/>'


def clipped(clip, attributes=""):
    return f'<clipPath id="c" {attributes}>{clip}</clipPath><rect {BOX} clip-path="url(#c)"/>'


def masked(mask, attributes=""):
    return f'<mask id="m" fill="white" {attributes}>{mask}</mask><rect {BOX} mask="url(#m)"/>'


def shaped(shape):
    return f'<rect {BOX} stroke="black" stroke-width="4" style="clip-path: {shape}"/>'


def mutual(kind, attribute, entry):
    first = LEFT.replace("/>", f' {attribute}="url(#b)"/>')
    second = RIGHT.replace("/>", f' {attribute}="url(#a)"/>')
    return f"""<g fill="white"><{kind} id="a">{first}</{kind}><{kind} id="b">{second}</{kind}></g>
      <rect {BOX} {attribute}="url(#{entry})"/>"""


# What is drawn: its left, top, right and bottom, and its area in pixels.
COVERAGE = {
    "union": (clipped(LEFT + RIGHT), (4, 8, 36, 24), 512),
    "empty clip": (clipped(""), None, 0),
    "clip rule": (clipped('<path d="M0 0H24V40H0zM8 0H16V40H8z" clip-rule="evenodd"/>'), (4, 8, 24, 24), 192),
    "clip in box units": (
        clipped('<rect width=".5" height=".5"/>', 'clipPathUnits="objectBoundingBox"'),
        (4, 8, 20, 16),
        128,
    ),
    "moved clip": (clipped(LEFT, 'transform="translate(-8)"'), (4, 8, 16, 24), 192),
    "clipped clip": (
        f'<clipPath id="d">{RIGHT}</clipPath>' + clipped(LEFT, 'clip-path="url(#d)"'),
        (16, 8, 24, 24),
        128,
    ),
    "use of a shape in a clip": (
        '<defs><rect id="r" width="8" height="40"/></defs>' + clipped('<use href="#r" x="8"/>'),
        (8, 8, 16, 24),
        128,
    ),
    "use of a use in a clip": (
        '<defs><rect id="r" width="8" height="40"/><use id="u" href="#r"/></defs>'
        + clipped('<use href="#u"/>'),
        None,
        0,
    ),
    "300 nested clips": (
        f'<clipPath id="c"><path d="M0 0H24L0 24z"/></clipPath>{'<g clip-path="url(#c)">' * 300}'
        f'<rect width="8" height="8"/>{"</g>" * 300}',
        (0, 0, 8, 8),
        64,
    ),
    "inset": (shaped("inset(2px 25%)"), (11, 8, 29, 24), 288),
    "circle": (shaped("circle() fill-box"), (12, 8, 28, 24), np.pi * 64),
    "ellipse": (shaped("ellipse(8px 4px at 50% 16px) view-box"), (12, 12, 28, 20), np.pi * 32),
    "polygon": (shaped("polygon(0 0, 50% 0, 0 100%) fill-box"), (4, 8, 20, 24), 128),
    "path": (shaped("path('M0 0h4v6h-4z')"), (2, 6, 6, 12), 24),
    "box of a group with a turned child": (
        '<g clip-path="inset(0 50% 0 25%) fill-box"><circle r="10" transform="matrix(1 1 -1 1 20 20)"'
        ' stroke="black" stroke-width="30"/></g>',
        (10, 0, 20, 40),
        400,
    ),
    "luminance": (masked(LEFT.replace("/>", ' fill="lime"/>')), (4, 8, 24, 24), 320 * 0.7154),
    "alpha": (
        masked('<rect width="24" height="40" fill="#0008"/>', 'mask-type="alpha"'),
        (4, 8, 24, 24),
        320 * 8 / 15,
    ),
    "mask region": (masked(LEFT, 'x=".25" height=".5" y="0"'), (12, 8, 24, 16), 96),
    "clip cycle from its first element": (mutual("clipPath", "clip-path", "a"), (16, 8, 24, 24), 128),
    "clip cycle from its second": (mutual("clipPath", "clip-path", "b"), (16, 8, 36, 24), 320),
    "mask cycle from its second": (mutual("mask", "mask", "b"), (16, 8, 36, 24), 320),
    "nested viewport": ('<svg x="4" y="4" width="8" height="8"><circle r="99"/></svg>', (4, 4, 12, 12), 64),
    "marker with the root's overflow": (
        '<marker id="m" overflow="inherit" opacity=".5"><rect width="8" height="8"/></marker>'
        '<path d="M0 0L4 4" marker-end="url(#m)"/>',
        (4, 4, 12, 12),
        32,
    ),
    "path length of zero": (
        '<path d="M0 2H40" stroke="black" stroke-width="4" stroke-dasharray="1 1" pathLength="0"/>',
        (0, 0, 40, 4),
        160,
    ),
    "prefixed properties": (
        '<rect width="8" height="8" style="-webkit-transform: scale(2); -webkit-clip-path: inset(1px)"/>',
        (2, 2, 14, 14),
        144,
    ),
}


def test_clips_masks_and_viewports_cover_their_area(druse, svg, backend):
    files = [svg(body, PAGE, f"{index}.svg") for index, (body, _, _) in enumerate(COVERAGE.values())]
    druse("render", *files, "--out-dir", ".", "--backend", backend)
    for file, (name, (_, box, area)) in zip(files, COVERAGE.items(), strict=True):
        alpha = Image.open(Path(file).with_suffix(".png")).getchannel("A")
        assert alpha.getbbox() == box, name
        assert np.asarray(alpha).sum() / 255 == pytest.approx(area, rel=0.02), name


def luminosity(color):
    return color @ (0.3, 0.59, 0.11)


def with_luminosity(color, wanted):
    color = color + wanted - luminosity(color)
    room = min(wanted / (wanted - color.min()), (1 - wanted) / (color.max() - wanted), 1)
    return wanted + (color - wanted) * room


def with_saturation(color, like):
    return (color - color.min()) * np.ptp(like) / np.ptp(color)


def hard_light(back, source):
    return np.where(source <= 0.5, 2 * back * source, 1 - 2 * (1 - back) * (1 - source))


def soft_light(back, source):
    lifted = np.where(back <= 0.25, ((16 * back - 12) * back + 4) * back, np.sqrt(back))
    return back + (2 * source - 1) * np.where(source <= 0.5, back * (1 - back), lifted - back)


BLEND_MODES = {
    "normal": lambda _, source: source,
    "multiply": np.multiply,
    "screen": lambda back, source: back + source - back * source,
    "overlay": lambda back, source: hard_light(source, back),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color-dodge": lambda back, source: np.minimum(1, back / (1 - source)),
    "color-burn": lambda back, source: 1 - np.minimum(1, (1 - back) / source),
    "hard-light": hard_light,
    "soft-light": soft_light,
    "difference": lambda back, source: abs(back - source),
    "exclusion": lambda back, source: back + source - 2 * back * source,
    "hue": lambda back, source: with_luminosity(with_saturation(source, back), luminosity(back)),
    "saturation": lambda back, source: with_luminosity(with_saturation(back, source), luminosity(back)),
    "color": lambda back, source: with_luminosity(source, luminosity(back)),
    "luminosity": lambda back, source: with_luminosity(back, luminosity(source)),
}


def test_every_blend_mode_follows_its_formula(druse, svg, backend):
    backs, sources = np.random.default_rng(1).integers(1, 255, (2, 16, 3))
    body = "".join(
        f'<rect y="{y}" width="16" height="1" fill="#{bytes(back.tolist()).hex()}"/>'
        + "".join(
            f'<rect x="{x}" y="{y}" width="1" height="1" fill="#{bytes(source.tolist()).hex()}"'
            f' style="mix-blend-mode: {mode}"/>'
            for x, mode in enumerate(BLEND_MODES)
        )
        for y, (back, source) in enumerate(zip(backs, sources, strict=True))
    )
    druse("render", svg(body, 'width="16" height="16"'), "-o", "out.png", "--backend", backend)
    pixels = np.asarray(Image.open("out.png").convert("RGB"))
    for x, (mode, blend) in enumerate(BLEND_MODES.items()):
        wanted = [255 * blend(back / 255, source / 255) for back, source in zip(backs, sources, strict=True)]
        assert np.abs(pixels[:, x] - wanted).max() < 2, mode
