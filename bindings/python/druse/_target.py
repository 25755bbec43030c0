"""Pictures that last from one frame to the next."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from druse import _checks, _core
from druse._errors import ArgumentError
from druse._image import Image
from druse._renderer import Renderer

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Target:
    """Pixels that Document.draw() keeps up to date on the CPU: 8-bit sRGB with premultiplied alpha.

    `pixels` is drawn into where it is, and kept alive. It is an array of uint8 of shape (height, width, 4),
    whose rows may have gaps, or with a `size` of width and height any flat buffer. `size` alone makes them.
    """

    def __init__(
        self,
        pixels: "NDArray[np.uint8] | WriteableBuffer | None" = None,
        *,
        size: tuple[int, int] | None = None,
        renderer: Renderer | None = None,
    ) -> None:
        if renderer is not None and renderer.backend != "cpu":
            raise ArgumentError(f'a Target needs the "cpu" back end, not "{renderer.backend}"')
        self._pixels = _array_of(pixels, size)
        self._core = _core.Target((renderer or Renderer())._core, self._pixels)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """Of shape (height, width, 4). Call invalidate() after writing to it."""
        return self._pixels.view()

    @property
    def width(self) -> int:
        return int(self._pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self._pixels.shape[0])

    def invalidate(self) -> None:
        """Make the next frame draw every pixel, and not just those that edits have changed."""
        self._core.invalidate()

    def read(self) -> Image:
        """Return a copy with straight alpha. It raises if the last frame failed."""
        return Image(self._core.read())

    def __repr__(self) -> str:
        return f"<druse.Target {self.width} x {self.height} px>"


def _array_of(
    pixels: "NDArray[np.uint8] | WriteableBuffer | None", size: tuple[int, int] | None
) -> NDArray[np.uint8]:
    shape = None
    if size is not None:
        width, height = size
        shape = _checks.whole("the height", height, 1, 2**15), _checks.whole("the width", width, 1, 2**15), 4
    if pixels is None:
        if shape is None:
            raise ArgumentError("give the pixels to draw into, or a size")
        return np.zeros(shape, np.uint8)

    # A memoryview is never a copy, and keeps a bytearray from being resized and an mmap from being closed.
    array: NDArray[Any] = np.asarray(memoryview(pixels))
    if shape is not None and array.ndim == 1 and array.flags.c_contiguous and array.size == np.prod(shape):
        array = array.reshape(shape)
    fits = array.shape == shape if shape else array.shape[2:] == (4,)
    if array.dtype != np.uint8 or not fits or array.size == 0:
        raise ArgumentError(
            f"pixels must be uint8 of shape {shape or '(height, width, 4)'},"
            f" not {array.dtype} of shape {array.shape}"
        )
    if not array.flags.writeable:
        raise ArgumentError("the pixels are read-only")
    return array
