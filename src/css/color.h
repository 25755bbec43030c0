#pragma once

#include <cstdint>
#include <optional>

#include "css/color_space.h"
#include "css/reader.h"
#include "druse/color.h"

namespace druse::css {

struct ColorContext {
  Color current = {};  ///< What `currentColor` stands for.
  bool dark = false;   ///< The scheme in use, for `light-dark()` and system colours.
};

/// Any colour of CSS Color 4, a relative colour, `color-mix()` or `light-dark()`, clipped to sRGB.
std::optional<Color> read_color(Reader& reader, const ColorContext& context);

enum class HueArc : std::uint8_t { kShorter, kLonger, kIncreasing, kDecreasing };

/// https://www.w3.org/TR/css-color-4/#color-interpolation-method
struct InterpolationMethod {
  ColorSpace space = ColorSpace::kOklab;
  HueArc arc = HueArc::kShorter;
};

/// From `in` on.
std::optional<InterpolationMethod> read_interpolation_method(Reader& reader);
/// Interpolates with premultiplied alpha, and clips to sRGB.
Color mix(Color from, Color to, double share, InterpolationMethod method);

}  // namespace druse::css
