#pragma once

#include <optional>
#include <string_view>

#include "druse/color.h"

namespace druse::css {

/// A named or system colour, or `transparent`. `name` is in lower case.
std::optional<Color> named_color(std::string_view name, bool dark);

}  // namespace druse::css
