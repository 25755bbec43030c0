#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "druse/path.h"

namespace druse::encoding {

/// A segment that the GPU can stroke without special cases: a line, a cubic, or a conic of at most
/// a quarter turn, whose direction changes continuously.
struct PlainSegment {
  Segment segment;
  bool ends_in_cusp = false;
};

/// Coordinates are clamped to this, so that the GPU can square them.
inline constexpr double kFarthest = 1e17;

inline Point clamped(Point point, double limit) {
  return {std::clamp(point.x, -limit, limit), std::clamp(point.y, -limit, limit)};
}

inline bool is_near(Point a, Point b, Point epsilon) {
  return std::abs(a.x - b.x) <= epsilon.x && std::abs(a.y - b.y) <= epsilon.y;
}

/// Appends `curve` as plain segments, or nothing if it stays within `epsilon` of one point.
void append_plain(Segment curve, Point epsilon, std::vector<PlainSegment>& out);

/// Appends `plain` in parts whose speed under `metric` is nearly constant.
void append_evenly_paced(const PlainSegment& plain, const Transform& metric, std::vector<PlainSegment>& out);

Segment transformed(Segment segment, const Transform& transform);

}  // namespace druse::encoding
