#pragma once

#include <cstdint>
#include <string_view>

#include "base/allowance.h"
#include "base/bytes.h"
#include "druse/image.h"
#include "druse/result.h"

namespace druse::image {

/// As decode_image(). An image spends its pixels even if it then turns out to be damaged.
[[nodiscard]] Result<Image> decode(Bytes bytes, Allowance& pixels);

[[nodiscard]] Result<Image> decode_png(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Image> decode_jpeg(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Image> decode_webp(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Image> decode_gif(Bytes bytes, Allowance& pixels);

/// A transparent image for a decoder to fill, unless the size is zero or past the limit.
[[nodiscard]] Result<Image> allocate(std::uint32_t width, std::uint32_t height, Allowance& pixels);
/// The error for a file that its library could not decode.
std::unexpected<Error> damaged(std::string_view format, std::string_view cause);

}  // namespace druse::image
