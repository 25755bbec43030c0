// Windows bitmaps, from BITMAPCOREHEADER to BITMAPV5HEADER:
// https://learn.microsoft.com/en-us/windows/win32/gdi/bitmap-storage
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "base/format.h"
#include "base/sizes.h"
#include "base/try.h"
#include "image/codecs.h"
#include "image/color_space.h"

namespace druse::image {
namespace {

constexpr std::size_t kBmpFileHeaderBytes = 14;
constexpr std::uint32_t kCoreHeaderBytes = 12;
constexpr std::uint32_t kInfoHeaderBytes = 40;
constexpr std::uint32_t kHeaderWithAlphaBytes = 56;
constexpr std::uint32_t kV5HeaderBytes = 124;

// Values of biCompression.
constexpr std::uint32_t kBiRgb = 0;
constexpr std::uint32_t kBiRle8 = 1;
constexpr std::uint32_t kBiRle4 = 2;
constexpr std::uint32_t kBiBitFields = 3;
constexpr std::uint32_t kBiAlphaBitFields = 6;

using BmpColor = std::array<std::uint8_t, 4>;
constexpr BmpColor kBmpBlack = {0, 0, 0, 255};

std::uint32_t little_endian(Bytes bytes, std::size_t offset, std::size_t size) {
  return read_number(bytes, offset, size, false);
}

struct BmpHeader {
  std::int64_t width = 0;
  std::int64_t height = 0;  ///< Negative if the top row comes first.
  std::uint32_t bits = 0;
  std::uint32_t compression = kBiRgb;
  std::array<std::uint32_t, 4> masks = {};
  std::array<BmpColor, 256> palette = {};
  Bytes data;
  Bytes icc;
};

bool is_supported(const BmpHeader& header) {
  switch (header.compression) {
    case kBiRgb: return header.bits == 24 || (std::has_single_bit(header.bits) && header.bits <= 32);
    case kBiRle8: return header.bits == 8;
    case kBiRle4: return header.bits == 4;
    case kBiBitFields:
    case kBiAlphaBitFields: return header.bits == 16 || header.bits == 32;
    default: return false;
  }
}

/// The masks are members of the later headers, and follow a BITMAPINFOHEADER at the same offsets.
std::array<std::uint32_t, 4> read_masks(const BmpHeader& header, Bytes info, std::uint32_t header_bytes) {
  const auto mask = [&](std::size_t index) { return little_endian(info, kInfoHeaderBytes + 4 * index, 4); };
  const bool has_alpha = header_bytes >= kHeaderWithAlphaBytes || header.compression == kBiAlphaBitFields;
  const std::uint32_t alpha = has_alpha ? mask(3) : 0;
  if (header.compression != kBiRgb) return {mask(0), mask(1), mask(2), alpha};
  if (header.bits == 16) return {0x7c00, 0x3e0, 0x1f, 0};
  return {0xff0000, 0xff00, 0xff, header.bits == 32 ? alpha : 0};
}

Result<BmpHeader> read_bmp_header(Bytes bytes) {
  const std::uint32_t header_bytes = little_endian(bytes, kBmpFileHeaderBytes, 4);
  const std::size_t palette_at = saturated_size(std::uint64_t{kBmpFileHeaderBytes} + header_bytes);
  const std::size_t data_at = little_endian(bytes, 10, 4);
  if (std::max(palette_at, data_at) >= bytes.size()) return damaged("BMP", kEndsEarly);
  if (header_bytes < kCoreHeaderBytes || data_at < palette_at) return damaged("BMP", "its header is invalid");

  const Bytes info = bytes.subspan(kBmpFileHeaderBytes);
  // OS/2's headers may stop at any member, and the rest are zero.
  const auto member = [&](std::size_t at, std::size_t size) {
    return little_endian(info.first(header_bytes), at, size);
  };
  const bool is_core = header_bytes == kCoreHeaderBytes;
  BmpHeader header = {.width = static_cast<std::int32_t>(member(4, is_core ? 2 : 4)),
                      .height = static_cast<std::int32_t>(is_core ? member(6, 2) : member(8, 4)),
                      .bits = member(is_core ? 10 : 14, 2),
                      .compression = member(16, 4),
                      .data = bytes.subspan(data_at)};
  if (header.width < 0) return damaged("BMP", "its header is invalid");
  if (!is_supported(header)) {
    return fail(ErrorCode::kUnsupported,
                formatted("a BMP image of {} bits with compression {} is not supported", header.bits,
                          header.compression));
  }
  header.masks = read_masks(header, info, header_bytes);

  const std::size_t entry_bytes = is_core ? 3 : 4;
  header.palette.fill(kBmpBlack);
  for (std::size_t index = 0; index < std::min((data_at - palette_at) / entry_bytes, 256UZ); ++index) {
    const Bytes entry = bytes.subspan(palette_at + index * entry_bytes);
    header.palette[index] = {entry[2], entry[1], entry[0], 255};
  }

  // Browsers take only an embedded profile: not calibrated end points, nor the name of a file.
  constexpr std::uint32_t kProfileEmbedded = 0x4d424544;
  if (header_bytes >= kV5HeaderBytes && member(56, 4) == kProfileEmbedded) {
    const Bytes rest = info.subspan(std::min<std::size_t>(member(112, 4), info.size()));
    header.icc = rest.first(std::min<std::size_t>(member(116, 4), rest.size()));
  }
  return header;
}

/// The pixel at an index of a stored row, whose first pixel is in the highest bits of its first byte.
BmpColor bmp_pixel(const BmpHeader& header, Bytes row, std::size_t x) {
  const std::uint64_t bit = std::uint64_t{x} * header.bits;
  const auto at = static_cast<std::size_t>(bit / 8);
  if (header.bits <= 8) {
    const unsigned byte = row[at];
    return header.palette[(byte >> (8 - header.bits - bit % 8)) & ((1U << header.bits) - 1)];
  }
  if (header.bits == 24) return {row[at + 2], row[at + 1], row[at], 255};
  const std::uint32_t word = little_endian(row, at, header.bits / 8);
  BmpColor color = kBmpBlack;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    if (const std::uint64_t mask = header.masks[channel]; mask != 0)
      color[channel] = static_cast<std::uint8_t>(((word & mask) * 255 + mask / 2) / mask);
  }
  return color;
}

std::uint8_t* stored_row(const BmpHeader& header, Image& image, std::size_t index) {
  return &image.pixels[(header.height < 0 ? index : image.height - 1 - index) * image.width * 4];
}

/// Each of these gives the number of rows that the file has.
std::size_t read_plain_rows(const BmpHeader& header, Image& image) {
  const std::uint64_t row_bits = std::uint64_t{image.width} * header.bits;
  const auto stride = static_cast<std::size_t>((row_bits + 31) / 32 * 4);
  std::size_t y = 0;
  for (; y < image.height && y * stride + (row_bits + 7) / 8 <= header.data.size(); ++y) {
    const Bytes source = header.data.subspan(y * stride);
    std::uint8_t* target = stored_row(header, image, y);
    for (std::size_t x = 0; x < image.width; ++x)
      std::ranges::copy(bmp_pixel(header, source, x), target + 4 * x);
  }
  return y;
}

/// https://learn.microsoft.com/en-us/windows/win32/gdi/bitmap-compression
std::size_t read_run_length_rows(const BmpHeader& header, Image& image) {
  constexpr std::uint8_t kEndOfLine = 0;
  constexpr std::uint8_t kEndOfBitmap = 1;
  constexpr std::uint8_t kDelta = 2;
  std::size_t x = 0;
  std::size_t y = 0;
  // A run repeats the pixels of its one byte.
  const auto put = [&](Bytes source, std::size_t count) {
    const std::size_t period = source.size() * 8 / header.bits;
    for (std::size_t index = 0; index < count && x < image.width; ++index, ++x)
      std::ranges::copy(bmp_pixel(header, source, index % period), stored_row(header, image, y) + 4 * x);
  };
  for (Bytes rest = header.data; y < image.height && rest.size() >= 2;) {
    const Bytes code = rest.first(2);
    const std::size_t literal_bytes = (std::size_t{code[1]} * header.bits + 15) / 16 * 2;
    rest = rest.subspan(2);
    if (code[0] != 0) {
      put(code.last(1), code[0]);
    } else if (code[1] == kEndOfLine || code[1] == kEndOfBitmap) {
      x = 0;
      y = code[1] == kEndOfLine ? y + 1 : image.height;
    } else if (code[1] == kDelta && rest.size() >= 2) {
      x += rest[0];
      y += rest[1];
      rest = rest.subspan(2);
    } else if (code[1] != kDelta && rest.size() >= literal_bytes) {
      put(rest.first(literal_bytes), code[1]);
      rest = rest.subspan(literal_bytes);
    } else {
      break;
    }
  }
  const std::size_t rows = std::min<std::size_t>(x >= image.width ? y + 1 : y, image.height);
  // What the codes skip is black.
  for (y = 0; y < rows; ++y) {
    for (x = 0; x < image.width; ++x) stored_row(header, image, y)[4 * x + 3] = 255;
  }
  return rows;
}

}  // namespace

Result<Decoded> decode_bmp(Bytes bytes, Allowance& pixels) {
  const Result<BmpHeader> header = read_bmp_header(bytes);
  DRUSE_TRY(header);
  Result<Decoded> decoded = allocate(static_cast<std::uint32_t>(header->width),
                                     static_cast<std::uint32_t>(std::abs(header->height)), pixels);
  DRUSE_TRY(decoded);
  Image& image = decoded->image;
  const bool has_runs = header->compression == kBiRle8 || header->compression == kBiRle4;
  const std::size_t rows = has_runs ? read_run_length_rows(*header, image) : read_plain_rows(*header, image);
  if (rows == 0) return damaged("BMP", kEndsEarly);
  if (rows < image.height) decoded->warnings.push_back(partly_decoded("BMP", kEndsEarly));
  convert_to_srgb(*decoded, {header->icc});
  return decoded;
}

}  // namespace druse::image
