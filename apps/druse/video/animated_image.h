#pragma once

#include <string_view>

namespace druse::cli {

/// Whether the bytes are a PNG, WebP, GIF or AVIF of several frames, of which decode_image() gives the first.
bool is_animated_image(std::string_view bytes);

}  // namespace druse::cli
