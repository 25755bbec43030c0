#include "effects/graph/half_float.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace druse::effects::graph {
namespace {

constexpr int kMaxUnorm = 0xFFFF;
constexpr int kFractionBits = 10;
constexpr int kMinExponent = -14;
constexpr int kHalfOne = 0x3C00;
constexpr int kHalfInfinity = 0x7C00;

int to_half(int unorm) {
  if (unorm == 0) return 0;
  const double value = static_cast<double>(unorm) / kMaxUnorm;
  const int exponent = std::max(std::ilogb(value), kMinExponent);
  // The leading 1 of a normal number carries into the exponent's field.
  return ((exponent - kMinExponent) << kFractionBits) +
         static_cast<int>(std::lround(std::ldexp(value, kFractionBits - exponent)));
}

int to_unorm(int half) {
  if (half > kHalfInfinity) return 0;  // Negative, or not a number.
  if (half >= kHalfOne) return kMaxUnorm;
  const int steps = std::max((half >> kFractionBits) - 1, 0);
  const double value = std::ldexp(half - (steps << kFractionBits), steps + kMinExponent - kFractionBits);
  return static_cast<int>(std::lround(value * kMaxUnorm));
}

template <int (*kConvert)(int)>
void convert_by_table(std::span<std::uint16_t> values) {
  static const std::vector<std::uint16_t> table = [] {
    std::vector<std::uint16_t> all(kMaxUnorm + 1);
    for (int i = 0; i <= kMaxUnorm; ++i) all[i] = static_cast<std::uint16_t>(kConvert(i));
    return all;
  }();
  for (std::uint16_t& value : values) value = table[value];
}

}  // namespace

void unorm_to_half(std::span<std::uint16_t> values) { convert_by_table<to_half>(values); }

void half_to_unorm(std::span<std::uint16_t> values) { convert_by_table<to_unorm>(values); }

}  // namespace druse::effects::graph
