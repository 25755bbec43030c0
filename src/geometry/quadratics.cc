#include "geometry/quadratics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/curve.h"

namespace druse::geometry {
namespace {

constexpr double kMostParts = 64;

/// How many equal steps of the parameter keep a quadratic for each within the tolerance.
int part_count(const Segment& curve, double tolerance) {
  const auto& p = curve.points;
  double parts = 1;
  if (curve.verb == Verb::kCubic) {
    // The error is the third difference times a constant, and so falls with the cube of the step.
    parts = std::cbrt(length(p[3] - p[0] + (p[1] - p[2]) * 3) * std::numbers::sqrt3 / 36 / tolerance);
  } else if (curve.verb == Verb::kConic) {
    // The gap between the two curves' middles falls with the fourth power.
    const double gap = length(p[0] - p[1] * 2 + p[2]) * (1 - curve.weight) / (4 + 4 * curve.weight);
    parts = std::sqrt(std::sqrt(gap / tolerance));
  }
  return parts > 1 ? static_cast<int>(std::ceil(std::min(parts, kMostParts))) : 1;
}

void append_split(const Segment& quad, std::vector<Quadratic>& out) {
  std::array<double, 3> ends = {1, 1, 1};
  for (const double t : extrema(quad, {1, 0})) ends[0] = t;
  for (const double t : extrema(quad, {0, 1})) ends[1] = t;
  if (ends[0] > ends[1]) std::swap(ends[0], ends[1]);
  double start = 0;
  for (const double end : ends) {
    if (end == start) continue;
    const auto points = subsegment(quad, start, end).points;
    out.push_back({points[0], points[1], points[2]});
    start = end;
  }
}

}  // namespace

void append_monotonic(const Segment& segment, double tolerance, std::vector<Quadratic>& out) {
  if (segment.degree() < 2) {
    out.push_back({segment.points[0], lerp(segment.points[0], segment.end(), 0.5), segment.end()});
    return;
  }
  const int parts = part_count(segment, tolerance);
  for (int index = 0; index < parts; ++index) {
    const Segment part = subsegment(segment, static_cast<double>(index) / parts, (index + 1.0) / parts);
    const auto& p = part.points;
    const Point control = part.verb == Verb::kCubic ? ((p[1] + p[2]) * 3 - p[0] - p[3]) * 0.25 : p[1];
    append_split({Verb::kQuad, {p[0], control, part.end()}}, out);
  }
}

}  // namespace druse::geometry
