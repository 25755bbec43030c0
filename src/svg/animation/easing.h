#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "css/reader.h"
#include "druse/geometry.h"

namespace druse::svg::animation {

/// A CSS easing function or a SMIL key spline. The default is linear.
class Easing {
 public:
  /// The control points' x must lie between 0 and 1.
  static Easing cubic(Point first, Point second);
  static Easing ease() { return cubic({0.25, 0.1}, {0.25, 1}); }
  static std::optional<Easing> read(css::Reader& reader);

  /// `is_before` is true while an animation fills backwards, when a step at the start has not been taken.
  double operator()(double progress, bool is_before = false) const;

 private:
  static Easing steps(double count, bool jumps_at_start, bool jumps_at_end);
  static std::optional<Easing> read_cubic(css::Reader arguments);
  static std::optional<Easing> read_steps(css::Reader arguments);
  static std::optional<Easing> read_stops(css::Reader arguments);

  std::vector<Point> controls_;  ///< Of a cubic.
  std::shared_ptr<const std::vector<Point>>
      stops_;  ///< Of `linear()`. Each keyframe has a copy of its easing.
  double step_count_ = 0;
  bool jumps_at_start_ = false;
  bool jumps_at_end_ = false;
};

}  // namespace druse::svg::animation
