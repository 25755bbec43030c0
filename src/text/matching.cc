#include "text/matching.h"

#include <algorithm>
#include <cmath>

#include "text/unicode.h"

namespace druse::text {
namespace {

/// Further than any two weights or widths are apart.
constexpr float kWrongSide = 10000;

float nearest(Range range, float wanted) { return std::max(range.low, std::min(wanted, range.high)); }

float width_distance(Range range, float wanted) {
  const float excess = nearest(range, wanted) - wanted;
  const bool preferred_side = wanted <= 100 ? excess <= 0 : excess >= 0;
  return std::abs(excess) + (preferred_side ? 0 : kWrongSide);
}

float slant_distance(Slant slant, Slant wanted) {
  if (slant == wanted) return 0;
  const Slant second_choice = wanted == Slant::kOblique ? Slant::kItalic : Slant::kOblique;
  return slant == second_choice ? 1 : 2;
}

float weight_distance(Range range, float wanted) {
  const float offered = nearest(range, wanted);
  const float distance = std::abs(offered - wanted);
  if (wanted > 500) return distance + (offered >= wanted ? 0 : kWrongSide);
  if (wanted < 400) return distance + (offered <= wanted ? 0 : kWrongSide);
  // Text weights look up to 500, then down, and only then at bold faces.
  if (offered < wanted) return distance + kWrongSide;
  return distance + (offered <= 500 ? 0 : 2 * kWrongSide);
}

}  // namespace

StyleDistance style_distance(const FaceTraits& traits, const FaceStyle& wanted) {
  return {width_distance(traits.width_percent, wanted.width_percent),
          slant_distance(traits.slant, wanted.slant), weight_distance(traits.weight, wanted.weight)};
}

std::string family_key(std::string_view name) {
  std::string key = fold_case(name);
  std::erase(key, ' ');
  return key;
}

}  // namespace druse::text
