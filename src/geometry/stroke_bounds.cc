#include "geometry/stroke_bounds.h"

#include <array>
#include <cmath>

#include "geometry/bounds.h"
#include "geometry/curve.h"

namespace druse::geometry {
namespace {

/// Visits the points of a stroke's outline that can be extreme once transformed.
class StrokeBounds {
 public:
  StrokeBounds(const StrokeStyle& style, const Transform& transform)
      : style_(style),
        transform_(transform),
        radius_(style.width / 2),
        axes_{unit({transform.a, transform.c}), unit({transform.b, transform.d})} {}

  void add(const Segment& segment) {
    if (segment.verb == Verb::kMove) {
      finish_subpath();
      start_ = end_ = segment.points[0];
      return;
    }
    draws_ = true;
    if (!is_degenerate(segment)) add_body(segment);
    if (segment.verb == Verb::kClose && has_length_) {
      add_join(start_, end_tangent_, start_tangent_);
      draws_ = false;
    }
  }

  std::optional<Rect> finish() {
    finish_subpath();
    return bounds_.rect();
  }

 private:
  static Point unit(Point vector) { return vector == Point{} ? vector : vector * (1 / length(vector)); }

  void add_point(Point point) { bounds_.add(transform_.apply(point)); }

  void add_cross_section(Point center, Point tangent) {
    const Point side = perpendicular(tangent) * radius_;
    add_point(center + side);
    add_point(center - side);
  }

  void add_body(const Segment& segment) {
    const Point leaving = tangent_at(segment, 0);
    if (has_length_) {
      add_join(end_, end_tangent_, leaving);
    } else {
      start_tangent_ = leaving;
    }
    has_length_ = true;
    end_ = segment.end();
    end_tangent_ = segment.degree() > 1 ? tangent_at(segment, 1) : leaving;
    add_cross_section(segment.points[0], leaving);
    add_cross_section(end_, end_tangent_);
    if (segment.degree() > 1) add_curve_interior(segment);
  }

  void add_curve_interior(const Segment& curve) {
    for (const Point axis : axes_) {
      for (const double t : extrema(curve, axis)) add_cross_section(point_at(curve, t), perpendicular(axis));
    }
    // Where the curve bends tighter than the stroke is wide, the inner edge doubles back at a cusp. The edge
    // is at rest there, so samples land very close to it. Round ends would cover it anyway.
    if (style_.cap == LineCap::kRound && style_.join == LineJoin::kRound) return;
    constexpr int kSamples = 16;
    for (int sample = 1; sample < kSamples; ++sample) {
      const double t = static_cast<double>(sample) / kSamples;
      add_cross_section(point_at(curve, t), tangent_at(curve, t));
    }
  }

  /// The arc of a round join, whose directions lie ahead of `arriving` and behind `leaving`.
  void add_arc(Point center, Point arriving, Point leaving) {
    for (const Point axis : axes_) {
      for (const Point direction : {axis, axis * -1}) {
        if (dot(direction, arriving) >= 0 && dot(direction, leaving) <= 0)
          add_point(center + direction * radius_);
      }
    }
  }

  void add_join(Point center, Point arriving, Point leaving) {
    if (style_.join == LineJoin::kRound) add_arc(center, arriving, leaving);
    if (style_.join == LineJoin::kRound || style_.join == LineJoin::kBevel) return;

    // Of half the angle turned.
    const double cosine = length(arriving + leaving) / 2;
    const double sine = length(arriving - leaving) / 2;
    if (sine < 1e-9) return;
    const Point outward = (arriving - leaving) * (0.5 / sine);
    if (cosine * style_.miter_limit >= 1) {
      add_point(center + outward * (radius_ / cosine));
    } else if (style_.join == LineJoin::kMiterClip) {
      const Point middle = center + outward * (radius_ * style_.miter_limit);
      const Point side = perpendicular(outward) * (radius_ * (1 - style_.miter_limit * cosine) / sine);
      add_point(middle + side);
      add_point(middle - side);
    }
  }

  void add_cap(Point center, Point outward) {
    add_point(center);
    if (style_.cap == LineCap::kRound) add_arc(center, outward, outward * -1);
    if (style_.cap == LineCap::kSquare) add_cross_section(center + outward * radius_, outward);
  }

  void finish_subpath() {
    if (draws_) {
      add_cap(start_, start_tangent_ * -1);
      add_cap(end_, end_tangent_);
    }
    draws_ = has_length_ = false;
    start_tangent_ = end_tangent_ = {1, 0};
  }

  const StrokeStyle& style_;
  const Transform transform_;
  const double radius_;
  /// The local directions in which the transformed x and y grow fastest.
  const std::array<Point, 2> axes_;
  Bounds bounds_;

  Point start_;
  Point start_tangent_;
  Point end_;
  Point end_tangent_;
  bool draws_ = false;  ///< The subpath has segments, and so far is open.
  bool has_length_ = false;
};

}  // namespace

std::optional<Rect> stroke_bounds(const Path& path, const StrokeStyle& style, const Transform& transform) {
  StrokeBounds bounds(style, style.non_scaling ? Transform{} : transform);
  for (const Segment& segment : path)
    bounds.add(style.non_scaling ? transformed(segment, transform) : segment);
  return bounds.finish();
}

}  // namespace druse::geometry
