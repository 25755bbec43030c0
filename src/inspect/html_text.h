#pragma once

#include <string>
#include <string_view>

#include "druse/image.h"
#include "druse/result.h"

namespace druse::inspect {

/// Any text, made safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);
/// The image as a PNG in a `data:` URL.
[[nodiscard]] Result<std::string> data_url(const Image& image);

}  // namespace druse::inspect
