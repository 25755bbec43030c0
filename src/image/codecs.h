#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/allowance.h"
#include "base/bytes.h"
#include "druse/image.h"
#include "druse/result.h"

namespace druse::image {

struct Decoded {
  Image image;
  std::vector<Warning> warnings = {};
  /// A colour transform or an AV1 decoder was set up, which takes a while however few the pixels are.
  bool had_costly_setup = false;
};

/// As decode_image(). An image spends its pixels even if it then turns out to be damaged, and some more
/// afterwards if it had a costly setup. So check whether `pixels` is exhausted, even after a success.
[[nodiscard]] Result<Image> decode(Bytes bytes, Allowance& pixels, std::vector<Warning>* warnings = nullptr);

[[nodiscard]] Result<Decoded> decode_png(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Decoded> decode_jpeg(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Decoded> decode_webp(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Decoded> decode_gif(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Decoded> decode_bmp(Bytes bytes, Allowance& pixels);
[[nodiscard]] Result<Decoded> decode_avif(Bytes bytes, Allowance& pixels);
bool is_avif(Bytes bytes);

/// A transparent image for a decoder to fill, unless the size is zero or past the limit.
[[nodiscard]] Result<Decoded> allocate(std::uint32_t width, std::uint32_t height, Allowance& pixels);
/// The error for a file that its library could not decode.
std::unexpected<Error> damaged(std::string_view format, std::string_view cause);
/// The warning for a file of which only a part could be.
Warning partly_decoded(std::string_view format, std::string_view cause);

inline constexpr std::string_view kEndsEarly = "its data ends early";

}  // namespace druse::image
