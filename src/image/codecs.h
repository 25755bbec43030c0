#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "druse/image.h"
#include "druse/result.h"

namespace druse::image {

Result<Image> decode_png(Bytes bytes, std::uint64_t max_pixels);
Result<Image> decode_jpeg(Bytes bytes, std::uint64_t max_pixels);
Result<Image> decode_webp(Bytes bytes, std::uint64_t max_pixels);
Result<Image> decode_gif(Bytes bytes, std::uint64_t max_pixels);

/// A transparent image for a decoder to fill, unless the size is zero or past the limit.
Result<Image> allocate(std::uint32_t width, std::uint32_t height, std::uint64_t max_pixels);
/// The error for a file that its library could not decode.
std::unexpected<Error> damaged(std::string_view format, std::string_view cause);

}  // namespace druse::image
