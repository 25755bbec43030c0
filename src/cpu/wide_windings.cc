#include "cpu/wide_windings.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace druse::cpu {
namespace {

constexpr std::size_t kLanesPerRow = std::tuple_size_v<ColumnWindings> / kTileSide;

/// The number with this low byte that is nearest to `near`.
std::int32_t unwrapped(std::int8_t low_byte, std::int32_t near) {
  return near + static_cast<std::int8_t>(low_byte - near);
}

// These two take a copy, since a loop over arrays that may overlap would not be vectorised.
void unwrap_each(ColumnWindings low_bytes, WideColumn& column) {
  for (std::size_t lane = 0; lane < column.size(); ++lane)
    column[lane] = unwrapped(low_bytes[lane], column[lane]);
}

void add(WideColumn& sums, WideColumn terms) {
  for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += terms[lane];
}

/// About `value * scale`, with the sign and the parity of `value`.
std::int32_t scaled_winding(std::int32_t value, double scale) {
  if (value == 0) return 0;
  auto size = static_cast<std::int32_t>(std::max(1.0, std::round(std::abs(value) * scale)));
  size += (size ^ value) & 1;
  return value < 0 ? -size : size;
}

}  // namespace

WideColumn widen(const StripCarry& carry) {
  WideColumn column;
  for (std::size_t lane = 0; lane < column.size(); ++lane)
    column[lane] =
        unwrapped(carry.windings[lane], carry.areas[lane / kLanesPerRow * kTileSide] >> kFullAreaShift);
  return column;
}

void WideWindings::catch_up(const TileSums& sums) {
  for (std::size_t column = 0; column < kTileSide; ++column)
    unwrap_each(sums.windings[column], windings_[column]);
  unwrap_each(sums.carried_windings, carried_);
}

void WideWindings::take_carry(WideColumn& carry) {
  for (WideColumn& column : windings_) add(column, carry);
  add(carry, carried_);
}

bool WideWindings::fit_into_bytes(TileSums& sums, int sample_count) const {
  // Most crowded tiles are a map's coasts, whose windings are all from -64 to 63.
  std::int32_t any_bits = 0;
  for (const std::int32_t area : sums.areas) any_bits |= (area >> kFullAreaShift) + 64;
  for (const WideColumn& column : windings_)
    for (const std::int32_t winding : column) any_bits |= winding + 64;
  if ((any_bits & ~INT8_MAX) == 0) return false;

  bool has_changed = false;
  for (std::size_t pixel = 0; pixel < kTilePixels; ++pixel) {
    const std::size_t column = pixel % kTileSide;
    const std::size_t first_lane = pixel / kTileSide * kLanesPerRow;
    const auto samples = std::span(windings_[column]).subspan(first_lane, sample_count);
    const std::int32_t base = sums.areas[pixel] >> kFullAreaShift;
    std::int32_t least = base;
    std::int32_t greatest = base;
    for (const std::int32_t winding : samples) {
      least = std::min(least, winding);
      greatest = std::max(greatest, winding);
    }
    if (greatest - base <= INT8_MAX && base - least <= INT8_MAX) continue;

    // The end of the range that is nearer to 0 goes to 1 or 2, by its parity, and the other end to about 60.
    const std::int32_t origin = std::clamp(0, least, greatest);
    const std::int32_t new_origin = scaled_winding(origin, 0);
    const std::int32_t reach = std::max(greatest - origin, origin - least);
    const double scale = (60.0 + reach % 2) / reach;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
      sums.windings[column][first_lane + sample] =
          static_cast<std::int8_t>(new_origin + scaled_winding(samples[sample] - origin, scale));
    }
    const double mean = new_origin + (static_cast<double>(sums.areas[pixel]) / kFullArea - origin) * scale;
    sums.areas[pixel] = static_cast<std::int32_t>(std::lround(mean * kFullArea));
    has_changed = true;
  }
  return has_changed;
}

}  // namespace druse::cpu
