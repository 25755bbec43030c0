#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "druse/geometry.h"
#include "druse/path.h"
#include "geometry/curve.h"

namespace druse::geometry {

struct Polyline {
  std::vector<Point> points;
  bool closed = false;  ///< A line runs from the last point back to the first.
};

inline constexpr double kMaxLinesPerCurve = 1U << 16U;

/// How many equal steps of the parameter keep a curve's chords within the tolerance. A chord over a step h
/// strays by at most h^2 / 8 times the largest second derivative.
inline int line_count(const Segment& curve, double tolerance) {
  const auto& p = curve.points;
  double acceleration = 2 * length(p[0] - p[1] * 2 + p[2]);
  if (curve.verb == Verb::kCubic) {
    acceleration = std::max(3 * acceleration, 6 * length(p[1] - p[2] * 2 + p[3]));
  } else if (curve.verb == Verb::kConic) {
    // The denominator, at least a half, adds terms that vanish as the weight nears one.
    acceleration += 8 * (1 - curve.weight) * (length(p[1] - p[0]) + length(p[2] - p[1]));
  }
  const double count = std::ceil(std::sqrt(acceleration / (8 * tolerance)));
  return count > 1 ? static_cast<int>(std::min(count, kMaxLinesPerCurve)) : 1;
}

/// One polyline for each subpath that draws, nowhere further than `tolerance` from it.
inline std::vector<Polyline> flatten(const Path& path, double tolerance) {
  std::vector<Polyline> polylines;
  bool starts_subpath = false;
  for (const Segment& segment : path) {
    if (starts_subpath && segment.verb != Verb::kMove) polylines.push_back({{segment.points[0]}});
    starts_subpath = segment.verb == Verb::kMove;
    if (starts_subpath) continue;

    Polyline& polyline = polylines.back();
    if (segment.verb == Verb::kClose) {
      polyline.closed = true;
      continue;
    }
    const int count = segment.degree() > 1 ? line_count(segment, tolerance) : 1;
    for (int step = 1; step < count; ++step) {
      polyline.points.push_back(point_at(segment, static_cast<double>(step) / count));
    }
    polyline.points.push_back(segment.end());
  }
  return polylines;
}

}  // namespace druse::geometry
