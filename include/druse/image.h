#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "druse/result.h"

namespace druse {

/// 8-bit sRGB pixels with straight alpha: red, green, blue and alpha, in unpadded rows from the top.
struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> pixels = {};

  bool operator==(const Image&) const = default;
};

/// Decodes a PNG, JPEG, WebP or GIF (its first frame), turned upright by its EXIF orientation.
/// An image of more than `max_pixels` is refused before it is decoded.
Result<Image> decode_image(std::span<const std::uint8_t> bytes, std::uint64_t max_pixels = 1U << 28U);
Result<std::vector<std::uint8_t>> encode_png(const Image& image);
/// Writes under a temporary name and renames, so a failure leaves an existing file whole.
Status save_png(const Image& image, const std::filesystem::path& file);

}  // namespace druse
