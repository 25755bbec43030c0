"""Writes one picture in each format and variant: red, lime, blue and white quarters of 32 by 16 pixels."""

import sys
from pathlib import Path

from PIL import ExifTags, Image

# What a camera does to a picture that it stores with each EXIF orientation from 2 up.
STORED = [
    Image.Transpose.FLIP_LEFT_RIGHT,
    Image.Transpose.ROTATE_180,
    Image.Transpose.FLIP_TOP_BOTTOM,
    Image.Transpose.TRANSPOSE,
    Image.Transpose.ROTATE_90,
    Image.Transpose.TRANSVERSE,
    Image.Transpose.ROTATE_270,
]


def main(folder: Path) -> None:
    picture = Image.new("RGB", (64, 32), "white")
    for color, corner in ("red", (0, 0)), ("lime", (32, 0)), ("blue", (0, 16)):
        picture.paste(Image.new("RGB", (32, 16), color), corner)
    later = {"save_all": True, "append_images": [Image.new("RGB", picture.size)]}

    picture.save(folder / "plain.png")
    picture.quantize().save(folder / "palette.png")
    picture.save(folder / "plain.jpg", quality=100)
    picture.save(folder / "progressive.jpg", quality=100, progressive=True)
    picture.convert("CMYK").save(folder / "cmyk.jpg", quality=100)
    picture.save(folder / "lossy.webp", quality=100)
    picture.save(folder / "animated.webp", None, lossless=True, **later)
    picture.save(folder / "interlaced.gif", interlace=True)
    picture.save(folder / "animated.gif", None, **later)
    for orientation, transpose in enumerate(STORED, start=2):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        for extension in "png", "jpg", "webp":
            picture.transpose(transpose).save(
                folder / f"turned{orientation}.{extension}", quality=100, exif=exif
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
