"""Pictures in memory."""

import os
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from druse import _checks, _core
from druse._checks import StrPath
from druse._errors import ArgumentError, in_file

MAX_PIXELS = 2**28


class Image:
    """8-bit sRGB pixels with straight alpha. NumPy takes it without a copy, and Jupyter shows it."""

    def __init__(self, pixels: ArrayLike) -> None:
        """Take an array of uint8 with 3 or 4 channels. One that is RGBA and contiguous is shared."""
        array = np.asarray(pixels)
        if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] not in (3, 4) or array.size == 0:
            raise ArgumentError(
                f"pixels must be uint8 of shape (height, width, 3 or 4),"
                f" not {array.dtype} of shape {array.shape}"
            )
        if array.shape[2] == 3:
            array = np.pad(array, ((0, 0), (0, 0), (0, 1)), constant_values=255)
        self._pixels = np.ascontiguousarray(array)

    @classmethod
    def load(cls, source: StrPath | bytes, *, max_pixels: int = MAX_PIXELS) -> Self:
        """Decode a PNG, JPEG, WebP or GIF (its first frame), from a file or from bytes."""
        most = _checks.whole("max_pixels", max_pixels)
        if isinstance(source, bytes):
            return cls(_core.decode_image(source, most))
        with in_file(os.fspath(source)):
            return cls(_core.decode_image(_checks.read(source), most))

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """Red, green, blue and alpha, of shape (height, width, 4). Writing to it changes the image."""
        return self._pixels

    @property
    def width(self) -> int:
        return int(self._pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self._pixels.shape[0])

    def to_png(self) -> bytes:
        return _core.encode_png(self._pixels)

    def save(self, path: StrPath) -> None:
        """Write a PNG file. A failure leaves an existing file whole."""
        _core.save_png(self._pixels, path)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[np.generic]:
        return np.asarray(self._pixels, dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<druse.Image {self.width} x {self.height} px>"

    def _repr_png_(self) -> bytes:
        return self.to_png()
