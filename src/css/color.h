#pragma once

#include <optional>

#include "css/reader.h"
#include "druse/color.h"

namespace druse::css {

struct ColorContext {
  Color current = {};  ///< What `currentColor` stands for.
  bool dark = false;   ///< The scheme in use, for `light-dark()` and system colours.
};

/// Any colour of CSS Color 4, a relative colour, `color-mix()` or `light-dark()`, clipped to sRGB.
std::optional<Color> read_color(Reader& reader, const ColorContext& context);

}  // namespace druse::css
