#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "image/codecs.h"

namespace druse::image {

/// CIE x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;
inline constexpr Chromaticities kSrgbChromaticities = {0.64F, 0.33F, 0.3F,    0.6F,
                                                       0.15F, 0.06F, 0.3127F, 0.329F};

struct TransferFunction {
  enum class Kind : std::uint8_t { kSrgb, kPower, kPq, kHlg };
  Kind kind = Kind::kSrgb;
  float exponent = 1;  ///< Of kPower.
};

/// What a file says that its samples mean: an ICC profile, or else primaries and a transfer function.
struct ColorSpace {
  /// From the code points of https://www.itu.int/rec/T-REC-H.273, unless Druse lacks that transfer function.
  /// Those of video cameras leave the display's curve open, so the caller names it.
  static std::optional<ColorSpace> from_cicp(unsigned primaries, unsigned transfer, TransferFunction video);

  bool is_srgb() const {
    return icc.empty() && chromaticities == kSrgbChromaticities &&
           transfer.kind == TransferFunction::Kind::kSrgb;
  }

  Bytes icc = {};
  Chromaticities chromaticities = kSrgbChromaticities;
  TransferFunction transfer = {};
};

/// What a decoder has put in the four channels of each pixel.
enum class Samples : std::uint8_t {
  kRgba,
  kGrayAlpha,     ///< With the grey in each of the first three.
  kInvertedCmyk,  ///< 255 is bare paper. The fourth channel is left as it is.
};

/// Converts the pixels in place. If the file has more than 8 bits, they come from `deep` instead. It is false
/// if the space cannot be used, which leaves the samples as they are and adds a warning.
bool convert_to_srgb(Decoded& decoded, const ColorSpace& space, Samples samples = Samples::kRgba,
                     std::span<const std::uint16_t> deep = {});
Warning ignored_color_space(std::string_view cause);
inline constexpr std::string_view kUnusableProfile = "its ICC profile is damaged, or is for other channels";

/// An ICC profile for files that Druse writes.
const std::vector<std::uint8_t>& srgb_profile();

}  // namespace druse::image
