#pragma once

#include <cstdint>

namespace druse {

/// An sRGB colour with straight alpha. Channels run from 0 to 1.
struct Color {
  float red = 0;
  float green = 0;
  float blue = 0;
  float alpha = 1;

  /// An opaque colour from 0xRRGGBB.
  static constexpr Color rgb(std::uint32_t hex) {
    const auto channel = [hex](unsigned shift) { return static_cast<float>((hex >> shift) & 255U) / 255; };
    return {channel(16), channel(8), channel(0), 1};
  }
  static constexpr Color transparent() { return {0, 0, 0, 0}; }

  constexpr Color with_alpha(float value) const { return {red, green, blue, value}; }
  bool operator==(const Color&) const = default;
};

/// The modes of CSS Compositing and Blending, in its order.
enum class BlendMode : std::uint8_t {
  kNormal,
  kMultiply,
  kScreen,
  kOverlay,
  kDarken,
  kLighten,
  kColorDodge,
  kColorBurn,
  kHardLight,
  kSoftLight,
  kDifference,
  kExclusion,
  kHue,
  kSaturation,
  kColor,
  kLuminosity,
  kPlusLighter,  ///< Adds the premultiplied colours, and their alphas.
};

}  // namespace druse
