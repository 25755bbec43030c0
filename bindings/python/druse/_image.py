"""Pictures in memory."""

import os
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from druse import _checks, _core
from druse._checks import StrPath
from druse._errors import ArgumentError, in_file, warn_of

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
        """Decode a PNG, JPEG, WebP, AVIF, GIF or BMP (its first frame) to sRGB, from a file or from bytes.

        One that is cut short gives the pixels that it has, with a NotDrawnWarning.
        """
        most = _checks.whole("max_pixels", max_pixels)
        name = "" if isinstance(source, bytes) else os.fspath(source)
        with in_file(name):
            pixels, found = _core.decode_image(
                source if isinstance(source, bytes) else _checks.read(name), most
            )
        warn_of((message, name, 0, 0, not_drawn) for message, *_, not_drawn in found)
        return cls(pixels)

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
        return _core.encode_image(self._pixels, ".png", None)

    def to_jpeg(self, *, quality: int | None = None) -> bytes:
        """JPEG has no alpha, so the picture is put on white. `quality` is 1 to 100, and 90 by default."""
        return _core.encode_image(self._pixels, ".jpg", _checks.quality(quality))

    def to_webp(self, *, quality: int | None = None) -> bytes:
        """It is lossless unless it has a `quality`, from 1 to 100."""
        return _core.encode_image(self._pixels, ".webp", _checks.quality(quality))

    def save(self, path: StrPath, *, quality: int | None = None) -> None:
        """Write a PNG, JPEG or WebP file, as its name says. A failure leaves an existing file whole."""
        _core.save_image(self._pixels, path, _checks.quality(quality))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[np.generic]:
        return np.asarray(self._pixels, dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<druse.Image {self.width} x {self.height} px>"

    def _repr_png_(self) -> bytes:
        return self.to_png()
