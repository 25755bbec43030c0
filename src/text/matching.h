#pragma once

#include <array>
#include <string>
#include <string_view>

#include "text/font_request.h"

namespace druse::text {

struct Range {
  float low = 0;
  float high = 0;
};

/// The styles that one face offers. A variable font has ranges.
struct FaceTraits {
  Range weight = {400, 400};
  Range width_percent = {100, 100};
  Slant slant = Slant::kUpright;
};

/// Orders faces by CSS Fonts' matching algorithm: the least is the best.
using StyleDistance = std::array<float, 3>;
StyleDistance style_distance(const FaceTraits& traits, const FaceStyle& wanted);

/// The form in which family names are compared: case-folded, and without spaces.
/// https://www.w3.org/TR/css-fonts-4/#localized-name-matching
std::string family_key(std::string_view name);

}  // namespace druse::text
