#pragma once

#include <cstdint>
#include <vector>

namespace druse {

enum class LineCap : std::uint8_t { kButt, kRound, kSquare };
enum class LineJoin : std::uint8_t { kMiter, kMiterClip, kRound, kBevel };

/// The shape of a stroke, with SVG's meanings and defaults.
struct StrokeStyle {
  double width = 1;
  LineCap cap = LineCap::kButt;
  LineJoin join = LineJoin::kMiter;
  double miter_limit = 4;
  /// Lengths of dashes and gaps in turn. An odd list counts twice. The stroke is solid when the
  /// list is empty, sums to zero or holds a negative length.
  std::vector<double> dashes = {};
  double dash_offset = 0;
  /// Width and dashes are in pixels (times View::pixel_ratio), whatever the transforms.
  bool non_scaling = false;

  bool operator==(const StrokeStyle&) const = default;
};

}  // namespace druse
