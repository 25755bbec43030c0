#include "encoding/segments.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/curve.h"

namespace druse::encoding {
namespace {

using geometry::dot;

constexpr double kMinimumWeight = 0.7;  // Just under that of a quarter circle.
constexpr int kMaximumDepth = 6;

/// The control points of a quadratic that points the way the curve does.
std::array<Point, 3> hodograph(const Segment& curve) {
  const auto& p = curve.points;
  if (curve.verb == Verb::kCubic) return {p[1] - p[0], p[2] - p[1], p[3] - p[2]};
  return {(p[1] - p[0]) * curve.weight, (p[2] - p[0]) * 0.5, (p[2] - p[1]) * curve.weight};
}

/// The first parameter inside the curve at which it stops and turns back, or 0.
double find_cusp(const Segment& curve) {
  const auto [h0, h1, h2] = hodograph(curve);
  if (dot(h0, h1) >= 0 && dot(h1, h2) >= 0 && dot(h0, h2) >= 0) return 0;

  const Point a = h0 - h1 * 2 + h2;
  const Point b = (h1 - h0) * 2;
  // A turn that is slower than this is tight, but wide enough for the GPU to follow.
  const double stopped = 1e-8 * std::max({dot(h0, h0), dot(h1, h1), dot(h2, h2)});
  double first = 0;
  const auto consider = [&](double t) {
    if (!(t > 1e-6 && t < 1 - 1e-6) || (first != 0 && t >= first)) return;
    const Point velocity = (a * t + b) * t + h0;
    if (dot(velocity, velocity) <= stopped) first = t;
  };
  for (const auto axis : {&Point::x, &Point::y}) {
    const double discriminant = std::max(0.0, b.*axis * b.*axis - 4 * a.*axis * h0.*axis);
    const double q = -(b.*axis + std::copysign(std::sqrt(discriminant), b.*axis)) / 2;
    consider(q / a.*axis);
    consider(h0.*axis / q);
  }
  return first;
}

/// The two parts of a curve, which meet at exactly the same point and keep its ends exactly.
std::array<Segment, 2> split(const Segment& curve, double t) {
  std::array parts = {geometry::subsegment(curve, 0, t), geometry::subsegment(curve, t, 1)};
  parts[0].points[0] = curve.points[0];
  parts[1].points[0] = parts[0].end();
  parts[1].points[curve.degree()] = curve.end();
  return parts;
}

void append_curve(PlainSegment plain, Point epsilon, int depth, std::vector<PlainSegment>& out) {
  Segment& curve = plain.segment;
  const std::size_t last = curve.degree();
  // A control point that is on an end but for rounding must not decide the direction there.
  bool straight = true;
  for (std::size_t i = 1; i < last; ++i) {
    if (is_near(curve.points[i], curve.points[0], epsilon)) curve.points[i] = curve.points[0];
    if (is_near(curve.points[i], curve.end(), epsilon)) curve.points[i] = curve.end();
    straight &=
        curve.points[i] == curve.points[i == 1 ? 0 : last] || (last == 2 && curve.points[1] == curve.end());
  }
  if (straight) {
    if (is_near(curve.points[0], curve.end(), epsilon)) return;
    out.push_back({{Verb::kLine, {curve.points[0], curve.end()}}, plain.ends_in_cusp});
    return;
  }

  const double cusp = depth < kMaximumDepth ? find_cusp(curve) : 0;
  if (cusp == 0 && (curve.weight >= kMinimumWeight || depth >= kMaximumDepth)) {
    out.push_back(plain);
    return;
  }
  auto [before, after] = split(curve, cusp != 0 ? cusp : 0.5);
  if (cusp != 0) before.points[last - 1] = after.points[1] = before.end();
  append_curve({before, cusp != 0}, epsilon, depth + 1, out);
  append_curve({after, plain.ends_in_cusp}, epsilon, depth + 1, out);
}

void append_paced(const PlainSegment& plain, const Transform& metric, int depth,
                  std::vector<PlainSegment>& out) {
  if (plain.segment.verb != Verb::kLine && depth < kMaximumDepth) {
    const auto [h0, h1, h2] = hodograph(transformed(plain.segment, metric));
    const auto [slow, fast] = std::minmax({dot(h0, h0), dot(h1, h1), dot(h2, h2)});
    if (slow < 0.92 * fast) {
      const auto [before, after] = split(plain.segment, 0.5);
      append_paced({before, false}, metric, depth + 1, out);
      append_paced({after, plain.ends_in_cusp}, metric, depth + 1, out);
      return;
    }
  }
  out.push_back(plain);
}

}  // namespace

void append_plain(Segment curve, Point epsilon, std::vector<PlainSegment>& out) {
  if (curve.verb != Verb::kConic) curve.weight = 1;
  append_curve({curve}, epsilon, 0, out);
}

void append_evenly_paced(const PlainSegment& plain, const Transform& metric, std::vector<PlainSegment>& out) {
  append_paced(plain, metric, 0, out);
}

Segment transformed(Segment segment, const Transform& transform) {
  for (Point& point : segment.points) point = transform.apply(point);
  return segment;
}

}  // namespace druse::encoding
