#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace druse::css {

enum class ColorSpace : std::uint8_t {
  kSrgb,
  kSrgbLinear,
  kDisplayP3,
  kA98Rgb,
  kProphotoRgb,
  kRec2020,
  kXyzD50,
  kXyzD65,
  kHsl,
  kHwb,
  kLab,
  kLch,
  kOklab,
  kOklch,
};

/// In the order of ColorSpace, for Reader::take_one_of().
inline constexpr std::string_view kColorSpaceNames =
    "srgb srgb-linear display-p3 a98-rgb prophoto-rgb rec2020 xyz-d50 xyz-d65|xyz hsl hwb lab lch oklab "
    "oklch";

/// In the ranges that CSS writes as numbers: RGB to 1, HSL's and HWB's percentages to 100, hues in degrees.
using Channels = std::array<double, 3>;

/// Which channel is a hue, in a polar space.
std::optional<std::size_t> hue_channel(ColorSpace space);
/// Colours outside a gamut keep their out-of-range values. The hue of a grey comes out as NaN.
Channels convert(const Channels& channels, ColorSpace from, ColorSpace to);

}  // namespace druse::css
