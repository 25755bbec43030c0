#include "druse/path.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/bounds.h"
#include "geometry/curve.h"

namespace druse {
namespace {

constexpr double kQuarterTurnWeight = std::numbers::sqrt2 / 2;
constexpr double kMinConicWeight = 1e-6;

void add_curve(geometry::Bounds& bounds, const Segment& curve) {
  // A curve stays inside its control points, which on smooth outlines are mostly inside already.
  if (bounds.contains(curve.points[1]) && bounds.contains(curve.points[curve.degree() - 1])) return;
  for (const Point axis : {Point{1, 0}, Point{0, 1}}) {
    for (const double t : geometry::extrema(curve, axis)) bounds.add(geometry::point_at(curve, t));
  }
}

}  // namespace

Path Path::rect(const Rect& rect) {
  const std::array<Point, 4> corners = {
      {{rect.x, rect.y}, {rect.right(), rect.y}, {rect.right(), rect.bottom()}, {rect.x, rect.bottom()}}};
  return polygon(corners);
}

Path Path::rounded_rect(const Rect& rect, double radius_x, double radius_y) {
  const double rx = std::min(radius_x, rect.width / 2);
  const double ry = std::min(radius_y, rect.height / 2);
  if (!(rx > 0 && ry > 0)) return Path::rect(rect);
  const double left = rect.x;
  const double top = rect.y;
  const double right = rect.right();
  const double bottom = rect.bottom();
  Path path;
  path.move_to({left + rx, top});
  path.line_to({right - rx, top}).conic_to({right, top}, {right, top + ry}, kQuarterTurnWeight);
  path.line_to({right, bottom - ry}).conic_to({right, bottom}, {right - rx, bottom}, kQuarterTurnWeight);
  path.line_to({left + rx, bottom}).conic_to({left, bottom}, {left, bottom - ry}, kQuarterTurnWeight);
  path.line_to({left, top + ry}).conic_to({left, top}, {left + rx, top}, kQuarterTurnWeight);
  path.close();
  return path;
}

Path Path::ellipse(Point center, double radius_x, double radius_y) {
  const Point across = {radius_x, 0};
  const Point down = {0, radius_y};
  Path path;
  path.move_to(center + across);
  path.conic_to(center + across + down, center + down, kQuarterTurnWeight);
  path.conic_to(center - across + down, center - across, kQuarterTurnWeight);
  path.conic_to(center - across - down, center - down, kQuarterTurnWeight);
  path.conic_to(center + across - down, center + across, kQuarterTurnWeight);
  path.close();
  return path;
}

Path Path::polyline(std::span<const Point> points) {
  Path path;
  if (points.empty()) return path;
  path.reserve(points.size() + 1, points.size());
  path.move_to(points.front());
  for (const Point point : points.subspan(1)) path.line_to(point);
  return path;
}

Path Path::polygon(std::span<const Point> points) {
  Path path = polyline(points);
  path.close();
  return path;
}

Path& Path::move_to(Point point) {
  verbs_.push_back(Verb::kMove);
  points_.push_back(point);
  subpath_start_ = point;
  return *this;
}

Path& Path::line_to(Point point) {
  begin_segment();
  verbs_.push_back(Verb::kLine);
  points_.push_back(point);
  return *this;
}

Path& Path::quad_to(Point control, Point end) {
  begin_segment();
  verbs_.push_back(Verb::kQuad);
  points_.push_back(control);
  points_.push_back(end);
  return *this;
}

Path& Path::conic_to(Point control, Point end, double weight) {
  begin_segment();
  verbs_.push_back(Verb::kConic);
  points_.push_back(control);
  points_.push_back(end);
  points_.push_back({weight > kMinConicWeight ? std::min(weight, 1.0) : kMinConicWeight, 0});
  return *this;
}

Path& Path::cubic_to(Point control1, Point control2, Point end) {
  begin_segment();
  verbs_.push_back(Verb::kCubic);
  points_.push_back(control1);
  points_.push_back(control2);
  points_.push_back(end);
  return *this;
}

Path& Path::arc_to(double radius_x, double radius_y, double rotation_degrees, bool large_arc, bool sweep,
                   Point end) {
  const Point start = current_point();
  if (start == end) return *this;

  // Work where the ellipse is the unit circle. Radii too small to span the chord grow until they do.
  Transform to_ellipse =
      Transform::rotate(rotation_degrees) * Transform::scale(std::abs(radius_x), std::abs(radius_y));
  const std::optional<Transform> to_circle = to_ellipse.inverse();
  if (!to_circle) return line_to(end);
  const Point half_chord = to_circle->apply_to_vector((end - start) * 0.5);
  const double reach = geometry::length(half_chord);
  if (!std::isnormal(reach)) return line_to(end);
  to_ellipse = to_ellipse * Transform::scale(std::max(reach, 1.0));

  const double short_half_angle = std::asin(std::min(reach, 1.0));
  const double half_angle = large_arc ? std::numbers::pi - short_half_angle : short_half_angle;
  const int pieces = std::max(1, static_cast<int>(std::ceil(half_angle / (std::numbers::pi / 4) - 1e-9)));
  const double half_step = half_angle / pieces;
  const double weight = std::cos(half_step);

  // Each piece is placed by its chord from the start rather than from the centre, which for a huge radius
  // would cancel away the precision. A tangent and the chord it starts differ by half the arc between.
  const double chord_angle = std::atan2(half_chord.y, half_chord.x);
  const auto offset = [&](double turned, double distance) {
    const double angle = chord_angle + (sweep ? turned - half_angle : half_angle - turned);
    return to_ellipse.apply_to_vector(Point{std::cos(angle), std::sin(angle)} * distance);
  };
  for (int piece = 0; piece < pieces; ++piece) {
    const Point control = current_point() + offset(2 * piece * half_step, std::tan(half_step));
    const double half_done = (piece + 1) * half_step;
    conic_to(control, piece + 1 == pieces ? end : start + offset(half_done, 2 * std::sin(half_done)), weight);
  }
  return *this;
}

Path& Path::close() {
  if (!verbs_.empty() && verbs_.back() != Verb::kClose) verbs_.push_back(Verb::kClose);
  return *this;
}

Path& Path::append(const Path& other, const Transform& transform) {
  // Growing a path would move it from under its own iterator.
  const Path own_copy = this == &other ? other : Path();
  for (const Segment& segment : this == &other ? own_copy : other) {
    geometry::append(*this, geometry::transformed(segment, transform));
  }
  return *this;
}

void Path::clear() {
  verbs_.clear();
  points_.clear();
  subpath_start_ = {};
}

void Path::reserve(std::size_t steps, std::size_t points) {
  verbs_.reserve(steps);
  points_.reserve(points);
}

Point Path::current_point() const {
  if (verbs_.empty() || verbs_.back() == Verb::kClose) return subpath_start_;
  return points_[points_.size() - (verbs_.back() == Verb::kConic ? 2 : 1)];
}

std::optional<Rect> Path::bounds(const Transform& transform) const {
  geometry::Bounds bounds;
  bool starts_subpath = false;
  for (const Segment& segment : *this) {
    if (segment.verb != Verb::kMove) {
      if (starts_subpath) bounds.add(transform.apply(segment.points[0]));
      bounds.add(transform.apply(segment.end()));
      if (segment.degree() > 1) add_curve(bounds, geometry::transformed(segment, transform));
    }
    starts_subpath = segment.verb == Verb::kMove;
  }
  return bounds.rect();
}

std::optional<Rect> Path::control_bounds() const {
  geometry::Bounds bounds;
  const Point* point = points_.begin();
  for (const Verb verb : verbs_) {
    if (verb == Verb::kClose) continue;
    bounds.add(*point++);
    if (verb == Verb::kMove || verb == Verb::kLine) continue;
    bounds.add(*point++);
    if (verb == Verb::kCubic) bounds.add(*point);
    if (verb != Verb::kQuad) ++point;
  }
  return bounds.rect();
}

Path Path::transformed(const Transform& transform) const {
  Path path;
  path.reserve(verbs_.size(), points_.size());
  path.append(*this, transform);
  return path;
}

Path::Iterator Path::begin() const { return {verbs_.begin(), verbs_.end(), points_.begin()}; }

Path::Iterator Path::end() const { return {verbs_.end(), verbs_.end(), points_.end()}; }

bool Path::operator==(const Path& other) const { return verbs_ == other.verbs_ && points_ == other.points_; }

void Path::begin_segment() {
  if (verbs_.empty() || verbs_.back() == Verb::kClose) move_to(subpath_start_);
}

Path::Iterator::Iterator(const Verb* verb, const Verb* last_verb, const Point* point)
    : verb_(verb), last_verb_(last_verb), point_(point) {
  load();
}

Path::Iterator& Path::Iterator::operator++() {
  ++verb_;
  load();
  return *this;
}

void Path::Iterator::load() {
  if (verb_ == last_verb_) return;
  auto& points = segment_.points;
  points[0] = segment_.end();
  segment_.verb = *verb_;
  segment_.weight = 1;
  switch (*verb_) {
    case Verb::kMove: points[0] = subpath_start_ = *point_++; break;
    case Verb::kLine: points[1] = *point_++; break;
    case Verb::kClose: points[1] = subpath_start_; break;
    case Verb::kQuad:
    case Verb::kConic:
    case Verb::kCubic:
      points[1] = *point_++;
      points[2] = *point_++;
      if (*verb_ == Verb::kCubic) points[3] = *point_++;
      if (*verb_ == Verb::kConic) segment_.weight = (point_++)->x;
      break;
  }
}

}  // namespace druse
