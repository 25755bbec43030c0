#pragma once

#include <vector>

#include "druse/path.h"
#include "druse/stroke_style.h"

namespace druse::geometry {

/// A stroke with more dashes than this is not cut ahead of drawing. The GPU makes just those in view, at some
/// cost in their precision.
inline constexpr double kMostCutDashes = 100'000;

/// False when the dash list is empty, sums to zero, or holds a negative or infinite length.
bool is_dashed(const StrokeStyle& style);

/// A dash pattern as one period, for a back end that cuts it as it draws.
struct DashPattern {
  struct Dash {
    double start = 0;
    double end = 0;
  };

  /// The style must be dashed. It keeps the memory of the pattern before.
  void assign(const StrokeStyle& style);

  std::vector<Dash> dashes;
  double period = 0;
  double offset = 0;       ///< Within the period.
  double drawn_share = 1;  ///< Of the ink of a solid stroke.
};

/// A cheap estimate, on the high side, of how many dashes dash() would make. 0 for a solid stroke.
double dash_count(const Path& path, const StrokeStyle& style);

/// The dashes of a stroke's centre line, each an open subpath of exact sub-curves. The pattern restarts on
/// each subpath. On a closed one the last dash joins the first, and an unbroken one stays closed.
///
/// A dash of no length becomes a very short line along the path, which orients its caps, or is left out
/// when they are butt. The work grows with dash_count(), so check that first for untrusted input.
Path dash(const Path& path, const StrokeStyle& style);

}  // namespace druse::geometry
