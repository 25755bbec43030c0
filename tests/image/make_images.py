"""Writes one picture in each common format, and folders of colour spaces, rare layouts and cut files."""

import io
import itertools
import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

from PIL import ExifTags, Image

type Rgb = tuple[int, int, int]

COLOR = (200, 80, 70)
D50 = (0.9642, 1.0, 0.8249)
P3_COLORANTS = ((0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407))
P3_CHROMATICITIES = (31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
SRGB_CHROMATICITIES = (31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
SRGB_CURVE = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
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


def fixed(*numbers: float) -> bytes:
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def profile(kind: bytes, tags: dict[bytes, bytes]) -> bytes:
    """Return an ICC profile. `kind` is its class, its colour space and its connection space."""
    notice = b"text\0\0\0\0No copyright: this profile was made up for Druse's tests.\0"
    tags = {b"cprt": notice, b"wtpt": b"XYZ \0\0\0\0" + fixed(*D50), **tags}
    start = 132 + 12 * len(tags)
    table, data = b"", b""
    for name, tag in tags.items():
        table += name + struct.pack(">II", start + len(data), len(tag))
        data += tag + bytes(-len(tag) % 4)
    header = struct.pack(">I4xI12s12x4s28x", start + len(data), 0x02400000, kind, b"acsp") + fixed(*D50)
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def display_p3() -> bytes:
    tags = {}
    for channel, colorant in zip((b"r", b"g", b"b"), P3_COLORANTS, strict=True):
        tags[channel + b"XYZ"] = b"XYZ \0\0\0\0" + fixed(*colorant)
        tags[channel + b"TRC"] = b"para\0\0\0\0\0\3\0\0" + fixed(*SRGB_CURVE)
    return profile(b"mntrRGB XYZ ", tags)


def linear_gray() -> bytes:
    return profile(b"mntrGRAYXYZ ", {b"kTRC": b"curv" + bytes(8)})


def gray_inks() -> bytes:
    """Return a CMYK profile in which paper is white, and any full ink is the grey of lightness 50."""
    ramp = struct.pack(">2H", 0, 65535)
    corners = [struct.pack(">3H", 0x7F80 if corner else 0xFF00, 0x8000, 0x8000) for corner in range(16)]
    head = b"mft2\0\0\0\0\4\3\2\0" + fixed(1, 0, 0, 0, 1, 0, 0, 0, 1) + struct.pack(">2H", 2, 2)
    return profile(b"prtrCMYKLab ", {b"A2B0": head + ramp * 4 + b"".join(corners) + ramp * 3})


def chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(
    pixel: Callable[[int, int], bytes],
    *chunks: bytes,
    depth: int = 8,
    kind: int = 2,
    interlaced: bool = False,
) -> bytes:
    """Return 16 by 16 pixels, uncompressed so that a cut falls where it is expected."""
    rows = b"".join(
        b"\0" + b"".join(pixel(x, y) for x in range(left, 16, step_x))
        for left, top, step_x, step_y in (ADAM7 if interlaced else [(0, 0, 1, 1)])
        for y in range(top, 16, step_y)
    )
    header = chunk(b"IHDR", struct.pack(">2I5B", 16, 16, depth, kind, 0, 0, interlaced))
    data = chunk(b"IDAT", zlib.compress(rows, 0))
    return b"\x89PNG\r\n\x1a\n" + header + b"".join(chunks) + data + chunk(b"IEND", b"")


def encoded(image: Image.Image, format_name: str, **options: object) -> bytes:
    stream = io.BytesIO()
    image.save(stream, format_name, **options)
    return stream.getvalue()


def bmp(
    bits: int,
    rows: bytes,
    *,
    size: tuple[int, int] = (4, 2),
    compression: int = 0,
    header_bytes: int = 40,
    more: bytes = b"",
    palette: bytes = b"",
    trailer: bytes = b"",
) -> bytes:
    """`more` follows the 40 bytes that all headers but the first have."""
    fields = (header_bytes, *size, 1, bits, compression, len(rows), 0, 0, len(palette) // 4, 0)
    header = (struct.pack("<I2i2H6I", *fields) + more).ljust(header_bytes, b"\0")
    if header_bytes == 12:
        header = struct.pack("<I4H", 12, *size, 1, bits)
    start = 14 + len(header) + len(palette)
    return b"BM" + struct.pack("<I4xI", start + len(rows), start) + header + palette + rows + trailer


def color_spaces() -> dict[str, bytes]:
    def tagged(*chunks: bytes) -> bytes:
        return png(lambda x, y: bytes(COLOR), *chunks)

    def icc(data: bytes) -> bytes:
        return chunk(b"iCCP", b"name\0\0" + zlib.compress(data))

    def gamma(value: int) -> bytes:
        return chunk(b"gAMA", struct.pack(">I", value))

    def cicp(*codes: int) -> bytes:
        return chunk(b"cICP", bytes(codes))

    def v5(space: bytes, ends: bytes = b"", trailer: bytes = b"") -> bytes:
        more = bytes(16) + space + ends.ljust(48, b"\0") + struct.pack("<3I", 4, 124 + 24, len(trailer))
        return bmp(24, bytes(COLOR[::-1]) * 8, header_bytes=124, more=more, trailer=trailer)

    p3, srgb = display_p3(), chunk(b"sRGB", b"\0")
    wide, usual = (chunk(b"cHRM", struct.pack(">8I", *xy)) for xy in (P3_CHROMATICITIES, SRGB_CHROMATICITIES))
    color, gray = Image.new("RGB", (16, 16), COLOR), Image.new("L", (16, 16), 128)
    cyan = Image.new("CMYK", (16, 16), (255, 0, 0, 0))
    ends = [
        round(n * 2**30 / 1e5)
        for x, y in itertools.batched(P3_CHROMATICITIES[2:], 2, strict=True)
        for n in (x, y, 1e5 - x - y)
    ]
    return {
        "p3.png": tagged(icc(p3)),
        "p3-alpha.png": png(lambda x, y: bytes([*COLOR, 128]), icc(p3), kind=6),
        "p3-palette.png": png(lambda x, y: b"\0", icc(p3), chunk(b"PLTE", bytes(COLOR)), kind=3),
        "p3-deep.png": png(lambda x, y: struct.pack(">3H", *(257 * n for n in COLOR)), icc(p3), depth=16),
        "p3.jpg": encoded(color, "JPEG", quality=100, icc_profile=p3),
        "p3-large.jpg": encoded(color.resize((400, 400)), "JPEG", quality=100, icc_profile=p3),
        "p3.webp": encoded(color, "WEBP", lossless=True, icc_profile=p3),
        "p3.bmp": v5(b"DEBM", trailer=p3),
        "calibrated.bmp": v5(bytes(4), struct.pack("<12I", *ends, *[0x10000] * 3)),
        "srgb.bmp": v5(b"BGRs"),
        "gray.png": png(lambda x, y: b"\x80", icc(linear_gray()), kind=0),
        "gray.jpg": encoded(gray, "JPEG", quality=100, icc_profile=linear_gray()),
        "gray-large.jpg": encoded(gray.resize((400, 400)), "JPEG", quality=100, icc_profile=linear_gray()),
        "gray-with-rgb-profile.jpg": encoded(gray, "JPEG", quality=100, icc_profile=p3),
        "inks.jpg": encoded(cyan, "JPEG", quality=100, icc_profile=gray_inks()),
        "inks-large.jpg": encoded(cyan.resize((400, 400)), "JPEG", quality=100, icc_profile=gray_inks()),
        "inks-with-rgb-profile.jpg": encoded(cyan, "JPEG", quality=100, icc_profile=p3),
        "rgb-with-gray-profile.png": tagged(icc(linear_gray())),
        "broken-profile.jpg": encoded(color, "JPEG", quality=100, icc_profile=p3[:200]),
        "linear.png": tagged(gamma(100000)),
        "gamma-2.2.png": png(lambda x, y: bytes([20, 80, 200]), gamma(45455)),
        "gamma-2.2-primaries.png": png(lambda x, y: bytes([20, 80, 200]), gamma(45455), usual),
        "gamma-1.8.png": tagged(gamma(55556)),
        "primaries.png": tagged(wide),
        "linear-primaries.png": tagged(gamma(100000), wide),
        "srgb-over-gamma.png": tagged(srgb, gamma(100000), wide),
        "srgb-and-profile.png": tagged(icc(p3), srgb),
        "profile-over-gamma.png": tagged(icc(p3), gamma(100000)),
        "cicp-p3.png": tagged(cicp(12, 13, 0, 1)),
        "cicp-over-profile.png": tagged(cicp(1, 8, 0, 1), icc(p3)),
        "cicp-709.png": tagged(cicp(1, 1, 0, 1)),
        "cicp-2020.png": tagged(cicp(9, 14, 0, 1)),
        "cicp-narrow.png": tagged(cicp(12, 13, 0, 0)),
        "cicp-pq.png": png(lambda x, y: bytes([120, 100, 90]), cicp(9, 16, 0, 1)),
        "cicp-hlg.png": png(lambda x, y: bytes([120, 100, 90]), cicp(9, 18, 0, 1)),
    }


def png_layouts() -> dict[str, bytes]:
    """All but the first have 16 x in their first channel and 16 y in their second."""

    def deep(x: int, y: int) -> bytes:
        return struct.pack(">3H", 16 * x * 257, 16 * y * 257, 0)

    return {
        "deep-linear.png": png(
            lambda x, y: struct.pack(">3H", 80, 400, 14146),
            chunk(b"gAMA", struct.pack(">I", 100000)),
            depth=16,
        ),
        "deep.png": png(deep, depth=16),
        "deep-interlaced.png": png(deep, depth=16, interlaced=True),
        "deep-keyed.png": png(deep, chunk(b"tRNS", deep(1, 1)), depth=16, interlaced=True),
        "deep-gray-alpha.png": png(lambda x, y: deep(x, y)[:4], depth=16, kind=4, interlaced=True),
    }


def bmp_layouts() -> dict[str, bytes]:
    """Each has a row of red, red, lime and blue over a row of white, unless it says otherwise."""
    colors: list[Rgb] = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
    palette = b"".join(bytes([*color[::-1], 0]) for color in colors)
    top, bottom = [0, 0, 1, 2], [3] * 4

    def words(code: str, *values: int) -> bytes:
        return struct.pack(f"<8{code}", *(values[index] for index in bottom + top))

    def masks(*values: int) -> bytes:
        return struct.pack(f"<{len(values)}I", *values)

    plain = words("I", 0xFF0000, 0xFF00, 0xFF, 0xFFFFFF)
    faint = words("I", 0x80FF0000, 0x8000FF00, 0x800000FF, 0x80FFFFFF)
    argb = masks(0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    return {
        "2.bmp": bmp(2, b"\xff\0\0\0\x06\0\0\0", palette=palette),
        "4.bmp": bmp(4, b"\x33\x33\0\0\x00\x12\0\0", palette=palette),
        "8.bmp": bmp(8, bytes(bottom + top), palette=palette),
        "top-down.bmp": bmp(8, bytes(top + bottom), size=(4, -2), palette=palette),
        "os2.bmp": bmp(
            4,
            b"\x33\x33\0\0\x00\x12\0\0",
            header_bytes=12,
            palette=b"".join(bytes(color[::-1]) for color in colors * 4),
        ),
        "555.bmp": bmp(16, words("H", 0x7C00, 0x3E0, 0x1F, 0x7FFF)),
        "565.bmp": bmp(
            16, words("H", 0xF800, 0x7E0, 0x1F, 0xFFFF), compression=3, more=masks(0xF800, 0x7E0, 0x1F)
        ),
        "32.bmp": bmp(32, plain),
        "unused-byte.bmp": bmp(32, faint),
        "zero-alpha.bmp": bmp(32, plain, compression=3, header_bytes=124, more=argb + b"BGRs"),
        "ten-bits.bmp": bmp(
            32,
            words("I", 0x3FF, 0xFFC00, 0x3FF00000, 0x3FFFFFFF),
            compression=3,
            more=masks(0x3FF, 0xFFC00, 0x3FF00000),
        ),
        "rle8.bmp": bmp(8, b"\4\3\0\0" + b"\1\0\0\3\0\1\2\0\0\1", compression=1, palette=palette),
        "rle4.bmp": bmp(4, b"\0\4\x33\x33\0\0" + b"\2\0\2\x12\0\1", compression=2, palette=palette),
        "half-alpha.bmp": bmp(32, faint, compression=3, header_bytes=108, more=argb + b"BGRs"),
        "half-alpha-plain.bmp": bmp(32, faint, header_bytes=124, more=argb + b"BGRs"),
        "skipping.bmp": bmp(8, b"\0\2\2\1\2\x01\0\1", compression=1, palette=palette),
    }


def cut_files() -> dict[str, bytes]:
    """Each is six tenths of an opaque picture of noise."""
    noise = Image.frombytes("RGB", (64, 64), bytes(zlib.crc32(b"%d" % n) % 256 for n in range(64 * 64 * 3)))
    whole = {
        "plain.png": encoded(noise, "PNG"),
        "interlaced.png": png(lambda x, y: bytes([16 * x, 16 * y, 0]), interlaced=True),
        "plain.jpg": encoded(noise, "JPEG", quality=95),
        "progressive.jpg": encoded(noise, "JPEG", quality=95, progressive=True),
        "plain.gif": encoded(noise, "GIF", interlace=False),
        "interlaced.gif": encoded(noise, "GIF", interlace=True),
        "lossy.webp": encoded(noise, "WEBP", quality=95),
        "lossless.webp": encoded(noise, "WEBP", lossless=True),
        "plain.bmp": encoded(noise, "BMP"),
    }
    cut = {name: data[: len(data) * 6 // 10] for name, data in whole.items()}
    return cut | {f"whole-{name}": data for name, data in whole.items()}


def write_common(folder: Path) -> None:
    """Each has red, lime, blue and white quarters of 32 by 16 pixels."""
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
    picture.save(folder / "plain.bmp")
    picture.quantize().save(folder / "palette.bmp")
    for orientation, transpose in enumerate(STORED, start=2):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        for extension in "png", "jpg", "webp":
            picture.transpose(transpose).save(
                folder / f"turned{orientation}.{extension}", quality=100, exif=exif
            )


def main(folder: Path) -> None:
    write_common(folder)
    for make in color_spaces, png_layouts, bmp_layouts, cut_files:
        (folder / make.__name__).mkdir(exist_ok=True)
        for name, data in make().items():
            (folder / make.__name__ / name).write_bytes(data)
    (folder / "color_spaces/p3.icc").write_bytes(display_p3())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
