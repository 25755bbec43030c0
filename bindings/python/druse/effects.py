"""Filters and shaders over pictures.

A step is a CSS filter list, a built-in or a Shader. Steps run in turn, in sRGB, and their lengths are pixels.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from druse import _checks, _core
from druse._checks import StrPath
from druse._errors import ArgumentError, warn_of
from druse._image import Image
from druse._options import load_options
from druse._renderer import Renderer, borrowed, device_of

__all__ = [
    "Blend",
    "Chain",
    "ColorMatrix",
    "Composite",
    "ConvolveMatrix",
    "DropShadow",
    "GaussianBlur",
    "Morphology",
    "Offset",
    "Shader",
    "Step",
    "apply",
]

# Each is in the order of its enumeration in the library.
Edges = Literal["none", "duplicate", "wrap"]
Operator = Literal["over", "in", "out", "atop", "xor", "lighter", "arithmetic"]
BlendMode = Literal[
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn",
    "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity",
]  # fmt: skip

Value = float | Sequence[float]


def _lengths(name: str, value: float | tuple[float, float]) -> list[float]:
    both = _checks.numbers(name, value if isinstance(value, Iterable) else (value, value), 2)
    return [_checks.finite(name, length, 0) for length in both]


@dataclass(frozen=True)
class GaussianBlur:
    """`deviation` is one length, or those in x and y. `edges` is what lies past the picture's."""

    deviation: float | tuple[float, float]
    edges: Edges = "duplicate"

    def _add_to(self, chain: _core.Chain) -> None:
        x, y = _lengths("deviation", self.deviation)
        chain.add_gaussian_blur(x, y, _checks.choice("edges", self.edges, get_args(Edges)))


@dataclass(frozen=True)
class DropShadow:
    dx: float
    dy: float
    deviation: float = 0
    color: str = "black"

    def _add_to(self, chain: _core.Chain) -> None:
        dx, dy = _checks.finite("dx", self.dx), _checks.finite("dy", self.dy)
        chain.add_drop_shadow(dx, dy, _checks.finite("deviation", self.deviation, 0), self.color)


@dataclass(frozen=True)
class Offset:
    dx: float
    dy: float

    def _add_to(self, chain: _core.Chain) -> None:
        chain.add_offset(_checks.finite("dx", self.dx), _checks.finite("dy", self.dy))


@dataclass(frozen=True)
class Morphology:
    operator: Literal["erode", "dilate"]
    radius: float | tuple[float, float]

    def _add_to(self, chain: _core.Chain) -> None:
        x, y = _lengths("radius", self.radius)
        chain.add_morphology(x, y, bool(_checks.choice("operator", self.operator, ("erode", "dilate"))))


@dataclass(frozen=True)
class ColorMatrix:
    """Maps straight red, green, blue, alpha and a constant 1 through four rows of five values."""

    values: ArrayLike

    def _add_to(self, chain: _core.Chain) -> None:
        chain.add_color_matrix(_checks.numbers("values", np.ravel(self.values), 20))


@dataclass(frozen=True)
class ConvolveMatrix:
    """Convolves with a kernel of rows, about its middle. `divisor` defaults to its sum, or 1 if that is 0."""

    kernel: ArrayLike
    _: KW_ONLY
    divisor: float | None = None
    bias: float = 0
    edges: Edges = "duplicate"
    preserve_alpha: bool = False

    def _add_to(self, chain: _core.Chain) -> None:
        kernel = np.asarray(self.kernel, float)
        if kernel.ndim != 2 or kernel.size == 0:
            raise ArgumentError(f"kernel must be rows of numbers, not of shape {kernel.shape}")
        if self.divisor == 0:
            raise ArgumentError("divisor must not be 0")
        rows, columns = kernel.shape
        chain.add_convolve_matrix(
            columns,
            rows,
            _checks.numbers("kernel", kernel.flat, kernel.size),
            _checks.finite("divisor", self.divisor or kernel.sum() or 1),
            _checks.finite("bias", self.bias),
            _checks.choice("edges", self.edges, get_args(Edges)),
            bool(self.preserve_alpha),
        )


@dataclass(frozen=True)
class Blend:
    """Blends the result so far onto the untouched input."""

    mode: BlendMode

    def _add_to(self, chain: _core.Chain) -> None:
        chain.add_blend(_checks.choice("mode", self.mode, get_args(BlendMode)))


@dataclass(frozen=True)
class Composite:
    """Combines the result so far with the untouched input, which is behind it. `k` is for "arithmetic"."""

    operator: Operator
    k: tuple[float, float, float, float] = (0, 0, 0, 0)

    def _add_to(self, chain: _core.Chain) -> None:
        operator = _checks.choice("operator", self.operator, get_args(Operator))
        chain.add_composite(operator, _checks.numbers("k", self.k, 4))


@dataclass(frozen=True)
class Shader:
    """WGSL with one entry point, and first values for members of its `struct Parameters`.

    Its `input0` is the result so far, `input1` the untouched input, and `input2` the chain's previous output.
    """

    code: str
    parameters: Mapping[str, Value] = field(default_factory=dict)
    #: For messages.
    name: str = "<shader>"

    @classmethod
    def load(cls, path: StrPath, parameters: Mapping[str, Value] | None = None) -> Self:
        return cls(_checks.read(path).decode(errors="replace"), parameters or {}, os.fspath(path))


_BuiltIn = GaussianBlur | DropShadow | Offset | Morphology | ColorMatrix | ConvolveMatrix | Blend | Composite
Step = str | Shader | _BuiltIn


class Chain:
    """Steps that are compiled once, for any number of pictures whose `size` is this width and height.

    A filter list's `url(file.svg#id)` reads under `resources_dir`, and without one reads nothing.
    It runs where `renderer` draws, which by default is the CPU. A Shader needs a device, for the whole chain.
    """

    def __init__(
        self,
        *steps: Step,
        size: tuple[int, int],
        resources_dir: StrPath | None = None,
        renderer: Renderer | None = None,
    ) -> None:
        width, height = size
        self._size = _checks.side("the width", width), _checks.side("the height", height)
        if any(isinstance(step, Shader) for step in steps):
            self._core = _core.Chain(device_of(renderer), *self._size)
        else:
            with borrowed(renderer) as core:
                self._core = _core.Chain(core, *self._size)
        shaders: list[tuple[int, Shader]] = []
        for step in steps:
            if isinstance(step, Shader):
                shaders.append((self._core.add_shader(_checks.printable(step.name), step.code), step))
            elif isinstance(step, _BuiltIn):
                step._add_to(self._core)
            elif not isinstance(step, str):
                raise TypeError(f"a step must be a CSS filter list, a built-in or a Shader, not {step!r}")
            elif step.strip() not in ("", "none"):
                warn_of(self._core.add_css_filter(step, load_options(resources_dir=resources_dir)))
        self._core.compile()
        self._shaders = [node for node, _ in shaders]
        for node, shader in shaders:
            for name, value in shader.parameters.items():
                self._set(node, name, value)

    def set(self, /, **parameters: Value) -> None:
        """Set each parameter in every shader that has it, for the pictures from now on."""
        for name, value in parameters.items():
            owners = [node for node in self._shaders if self._core.has_parameter(node, name)]
            if not owners:
                raise ArgumentError(f"no shader of the chain has a parameter {name!r}")
            for node in owners:
                self._set(node, name, value)

    def apply(self, image: ArrayLike, *, time: float = 0) -> Image:
        """Run the steps over an Image or an array. `time` is the shaders' `clock.time`."""
        source = Image(image)
        if (source.width, source.height) != self._size:
            width, height = self._size
            raise ArgumentError(
                f"the chain takes {width} x {height} px, not {source.width} x {source.height}"
            )
        return Image(self._core.apply(source.pixels, _checks.finite("time", time)))

    def _set(self, node: int, name: str, value: Value) -> None:
        self._core.set(node, name, np.asarray(value, float).ravel().tolist())


def apply(
    image: ArrayLike, *steps: Step, resources_dir: StrPath | None = None, renderer: Renderer | None = None
) -> Image:
    """Run the steps over one Image or array. For many of one size, a Chain compiles them only once."""
    source = Image(image)
    size = source.width, source.height
    return Chain(*steps, size=size, resources_dir=resources_dir, renderer=renderer).apply(source)
