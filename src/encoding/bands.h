#pragma once

#include <array>
#include <cstdint>

#include "druse/stroke_style.h"
#include "encoding/encoding.h"

namespace druse::encoding {

inline constexpr std::uint32_t kMostBands = 256;
/// A stroke with more dashes than this has no outline that a GPU could hold.
inline constexpr double kMostOutlinedDashes = 500'000;

/// The start of Encoding::bands. All offsets are from here. There follow:
///
/// - for each row and then each column, and once more for the end, the offset of its list, in 4 bytes;
/// - the lists, which hold the offsets of curves in 16 bytes, sorted so that those that reach furthest
///   along the band come first;
/// - the curves: monotonic quadratics as a start and a control point. Each ends where the next starts.
///
/// Rows and columns divide the encoding's bounds equally.
struct BandHeader {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  /// The hull is the bounds with the corners cut off. This is the share of both sides that each cut takes,
  /// clockwise from the top left.
  std::array<std::uint16_t, 4> cuts = {};
};

/// A path's fill, in bands for the slug back end.
Encoding encode_bands(const Path& path);
/// The same for the outline of its stroke, whose widths and lengths are those under `metric`.
Encoding encode_bands(const Path& path, const StrokeStyle& style, const Transform& metric);

}  // namespace druse::encoding
