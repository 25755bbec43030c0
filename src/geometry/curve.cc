#include "geometry/curve.h"

#include <algorithm>
#include <utility>

#include "geometry/measure.h"

namespace druse::geometry {
namespace {

/// A point of a conic before the perspective divide.
struct Weighted {
  Point point;
  double weight;

  Point projected() const { return {point.x / weight, point.y / weight}; }
};

// A blossom is de Casteljau's construction with its own parameter at each level. With all of them equal
// it gives a point of the curve, and with a mix of t0 and t1 the control points of that part.

Weighted conic_blossom(const Segment& segment, double u, double v) {
  const double first = (1 - u) * (1 - v);
  const double middle = (u * (1 - v) + v * (1 - u)) * segment.weight;
  const double last = u * v;
  const auto& p = segment.points;
  return {p[0] * first + p[1] * middle + p[2] * last, first + middle + last};
}

Point quad_blossom(Point p0, Point p1, Point p2, double u, double v) {
  return lerp(lerp(p0, p1, u), lerp(p1, p2, u), v);
}

Point cubic_blossom(const Segment& segment, double u, double v, double w) {
  const auto& p = segment.points;
  return quad_blossom(lerp(p[0], p[1], u), lerp(p[1], p[2], u), lerp(p[2], p[3], u), v, w);
}

/// The control points of a quadratic that points as the curve's derivative does at every t.
std::array<Point, 3> hodograph(const Segment& segment) {
  const auto& p = segment.points;
  if (segment.verb == Verb::kCubic) return {p[1] - p[0], p[2] - p[1], p[3] - p[2]};
  const double weight = segment.verb == Verb::kConic ? segment.weight : 1;
  return {(p[1] - p[0]) * weight, (p[2] - p[0]) * 0.5, (p[2] - p[1]) * weight};
}

Point direction_at(const Segment& segment, double t) {
  if (segment.degree() < 2) return segment.end() - segment.points[0];
  const auto [first, middle, last] = hodograph(segment);
  const Point velocity = quad_blossom(first, middle, last, t, t);
  const double noise = 1e-24 * (dot(first, first) + dot(middle, middle) + dot(last, last));
  if (dot(velocity, velocity) > noise) return velocity;
  // At rest, the curve leaves along its acceleration and arrives against it.
  const Point acceleration = lerp(middle - first, last - middle, t);
  if (dot(acceleration, acceleration) > noise) return t < 1 ? acceleration : acceleration * -1;
  return segment.end() - segment.points[0];
}

}  // namespace

bool is_degenerate(const Segment& segment) {
  for (std::size_t index = 1; index <= segment.degree(); ++index) {
    if (segment.points[index] != segment.points[0]) return false;
  }
  return true;
}

Point point_at(const Segment& segment, double t) {
  const auto& p = segment.points;
  switch (segment.verb) {
    case Verb::kMove: return p[0];
    case Verb::kLine:
    case Verb::kClose: return lerp(p[0], p[1], t);
    case Verb::kQuad: return quad_blossom(p[0], p[1], p[2], t, t);
    case Verb::kConic: return conic_blossom(segment, t, t).projected();
    case Verb::kCubic: return cubic_blossom(segment, t, t, t);
  }
  std::unreachable();
}

Point derivative_at(const Segment& segment, double t) {
  if (segment.degree() < 2) return segment.end() - segment.points[0];
  const auto [first, middle, last] = hodograph(segment);
  const Point velocity = quad_blossom(first, middle, last, t, t);
  if (segment.verb != Verb::kConic) return velocity * static_cast<double>(segment.degree());
  const double weight = 1 + 2 * (segment.weight - 1) * t * (1 - t);
  return velocity * (2 / (weight * weight));
}

Point tangent_at(const Segment& segment, double t) {
  const Point direction = direction_at(segment, t);
  const double size = length(direction);
  return size > 0 ? Point{direction.x / size, direction.y / size} : Point{1, 0};
}

Segment subsegment(const Segment& segment, double t0, double t1) {
  const auto& p = segment.points;
  const Point start = point_at(segment, t0);
  const Point end = point_at(segment, t1);
  switch (segment.verb) {
    case Verb::kMove: return segment;
    case Verb::kLine:
    case Verb::kClose: return {Verb::kLine, {start, end}};
    case Verb::kQuad: return {Verb::kQuad, {start, quad_blossom(p[0], p[1], p[2], t0, t1), end}};
    case Verb::kConic: {
      const Weighted control = conic_blossom(segment, t0, t1);
      const double ends = conic_blossom(segment, t0, t0).weight * conic_blossom(segment, t1, t1).weight;
      return {Verb::kConic, {start, control.projected(), end}, control.weight / std::sqrt(ends)};
    }
    case Verb::kCubic:
      return {Verb::kCubic,
              {start, cubic_blossom(segment, t0, t0, t1), cubic_blossom(segment, t0, t1, t1), end}};
  }
  std::unreachable();
}

Segment transformed(Segment segment, const Transform& transform) {
  for (std::size_t index = 0; index <= segment.degree(); ++index) {
    segment.points[index] = transform.apply(segment.points[index]);
  }
  return segment;
}

double length(const Segment& segment) { return SegmentMeasure(segment).length(); }

void append(Path& path, const Segment& segment) {
  const auto& p = segment.points;
  switch (segment.verb) {
    case Verb::kMove: path.move_to(p[0]); break;
    case Verb::kLine: path.line_to(p[1]); break;
    case Verb::kQuad: path.quad_to(p[1], p[2]); break;
    case Verb::kConic: path.conic_to(p[1], p[2], segment.weight); break;
    case Verb::kCubic: path.cubic_to(p[1], p[2], p[3]); break;
    case Verb::kClose: path.close(); break;
  }
}

Parameters extrema(const Segment& segment, Point direction) {
  Parameters roots;
  if (segment.degree() < 2) return roots;
  const auto [first, middle, last] = hodograph(segment);
  const double a = dot(first - middle * 2 + last, direction);
  const double half_b = dot(middle - first, direction);
  const double c = dot(first, direction);
  const double discriminant = half_b * half_b - a * c;
  if (discriminant < 0) return roots;
  // This form loses no precision as `a` vanishes: the root that runs off to infinity fails the range test.
  const double q = -(half_b + std::copysign(std::sqrt(discriminant), half_b));
  for (const double t : {q / a, c / q}) {
    if (t > 0 && t < 1) roots.values[roots.count++] = t;
  }
  if (roots.count == 2 && roots.values[0] > roots.values[1]) std::swap(roots.values[0], roots.values[1]);
  return roots;
}

}  // namespace druse::geometry
