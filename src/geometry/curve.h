#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "druse/geometry.h"
#include "druse/path.h"

/// Arithmetic on one Segment. The parameter `t` runs from 0 to 1.
namespace druse::geometry {

constexpr double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
constexpr double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double length(Point vector) { return std::sqrt(dot(vector, vector)); }
/// Exact at both ends.
constexpr Point lerp(Point a, Point b, double t) { return a * (1 - t) + b * t; }
/// Turned a quarter clockwise on the screen.
constexpr Point perpendicular(Point vector) { return {-vector.y, vector.x}; }

/// True when all the segment's points coincide.
bool is_degenerate(const Segment& segment);

Point point_at(const Segment& segment, double t);
Point derivative_at(const Segment& segment, double t);
/// The unit direction of travel, also where control points coincide. (1, 0) for a degenerate segment.
Point tangent_at(const Segment& segment, double t);
/// The exact part from `t0` to `t1`. That of a close is a line.
Segment subsegment(const Segment& segment, double t0, double t1);
Segment transformed(Segment segment, const Transform& transform);
double length(const Segment& segment);

/// Draws the segment on from the path's current point.
void append(Path& path, const Segment& segment);

/// Up to two values of `t`, strictly between 0 and 1 and in order.
struct Parameters {
  std::array<double, 2> values = {};
  std::size_t count = 0;

  const double* begin() const { return values.data(); }
  const double* end() const { return values.data() + count; }
};

/// Where the segment stops advancing along `direction`.
Parameters extrema(const Segment& segment, Point direction);

}  // namespace druse::geometry
