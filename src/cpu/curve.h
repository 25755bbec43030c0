#pragma once

// The segments of an encoded path, in doubles. It is the twin of tile/modules/curve.wgsl.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "cpu/polyline.h"
#include "encoding/encoding.h"
#include "geometry/curve.h"

namespace druse::cpu {

using encoding::EncodedPoint;

/// How far a polyline may be from its curve.
inline constexpr double kTolerancePx = 0.05;

inline Point decoded(const EncodedPoint& point) {
  constexpr double kLowUnit = 0x1p-24 / 32767;
  return {point.x + point.low[0] * kLowUnit * std::abs(point.x),
          point.y + point.low[1] * kLowUnit * std::abs(point.y)};
}

inline std::uint32_t degree_of(const EncodedPoint& first) { return first.tag & EncodedPoint::kDegreeMask; }

/// The pixels that polylines are made in.
struct PolylineSpace {
  Transform to_pixels;  ///< From the draw's space.
  /// Curves need be smooth only in here, and all else is projected onto its edges.
  std::optional<Box> clip = {};
  double pixel_ratio = 1;

  /// Whether a line that is `error` from its curve could change the picture.
  bool is_too_coarse(Point start, Point end, double error) const {
    if (!(error > kTolerancePx * 1.1 && error < 1e100)) return false;
    const double room = 2 * error + 1;
    return !clip ||
           (std::max(start.x, end.x) + room > (*clip)[0] && std::max(start.y, end.y) + room > (*clip)[1] &&
            std::min(start.x, end.x) - room < (*clip)[2] && std::min(start.y, end.y) - room < (*clip)[3]);
  }
  /// The equal steps to start with, given the error of one. A huge curve starts with few, and halves those in
  /// sight.
  std::uint32_t steps_for(double error) const {
    const double wanted = std::sqrt(error * (1 / kTolerancePx));
    const double most = clip ? 32 : 4096;
    return 1 + static_cast<std::uint32_t>(wanted < most ? wanted : most);
  }
};

/// No step is halved more often than this.
inline constexpr int kMostHalvings = 40;

/// Lines, conics and cubics all take the form of one rational cubic Bézier curve:
/// start + (c1 s²t + c2 st² + c3 t³) / (1 + bulge st), where s = 1 - t.
class Curve {
 public:
  Curve(const EncodedPoint* points, const Transform& to_pixels) {
    const std::uint32_t degree = degree_of(*points);
    const Point p0 = decoded(points[0]);
    const Point p3 = decoded(points[degree]);
    start_ = to_pixels.apply(p0);
    end_ = to_pixels.apply(p3);
    h0_ = h1_ = h2_ = chord_ = p3 - p0;
    c1_ = c3_ = to_pixels.apply_to_vector(chord_);
    c2_ = c3_ * 2;
    if (degree == EncodedPoint::kLine) return;

    const Point p1 = decoded(points[1]);
    const Point p2 = decoded(points[degree - 1]);
    const Point first = to_pixels.apply_to_vector(p1 - p0);
    const Point last = to_pixels.apply_to_vector(p3 - p2);
    if (degree == EncodedPoint::kConic) {
      const double weight = points[1].tag * 0x1p-31;
      c1_ = first * (2 * weight);
      c2_ = c1_ + c3_;
      bulge_ = 2 * weight - 2;
      h0_ = (p1 - p0) * weight;
      h1_ = chord_ * 0.5;
      h2_ = (p3 - p2) * weight;
      bend_ = 2 * geometry::length(last - first);
      if (bulge_ != 0) bend_ -= bulge_ * geometry::length(c3_);
      return;
    }
    const Point middle = to_pixels.apply_to_vector(p2 - p1);
    c1_ = first * 3;
    c2_ = (first + middle) * 3;
    h0_ = (points->tag & EncodedPoint::kShortStart) != 0 ? Point{} : p1 - p0;
    h1_ = p2 - p1;
    h2_ = (points->tag & EncodedPoint::kShortEnd) != 0 ? Point{} : p3 - p2;
    bend_ = 6 * std::sqrt(std::max(geometry::dot(middle - first, middle - first),
                                   geometry::dot(last - middle, last - middle)));
  }

  /// In pixels. The ends are exactly those of its neighbours.
  Point start() const { return start_; }
  Point end() const { return end_; }
  Point inner_point(double t) const {
    const double s = 1 - t;
    const double scale = bulge_ == 0 ? t : t / (1 + bulge_ * s * t);
    return start_ + (c1_ * (s * s) + c2_ * (s * t) + c3_ * (t * t)) * scale;
  }
  Point point(double t) const { return t <= 0 ? start_ : t >= 1 ? end_ : inner_point(t); }
  /// A vector along it, in the draw's space. Where a control point coincides with an end, the next one gives
  /// that.
  Point direction(double t) const {
    const double s = 1 - t;
    const Point along = h0_ * (s * s) + h1_ * (2 * s * t) + h2_ * (t * t);
    return along != Point{} ? along : h1_ != Point{} ? h1_ : chord_;
  }
  /// From its start to its end, in the draw's space.
  Point chord() const { return chord_; }
  /// A bound on how far a step over this much of the parameter is from its chord, in pixels: Wang's formula.
  double error_of(double extent) const { return bend_ * extent * extent * (1.0 / 8); }
  /// A bound on the first derivative, in pixels.
  double speed(const Transform& to_pixels) const {
    const auto pixels = [&](Point vector) { return geometry::length(to_pixels.apply_to_vector(vector)); };
    return bend_ == 0 ? pixels(chord_) : 3 * (pixels(h0_) + pixels(h1_) + pixels(h2_));
  }

 private:
  Point start_, end_, c1_, c2_, c3_;
  double bulge_ = 0;
  double bend_ = 0;  ///< A bound on the second derivative.
  /// The control points of a quadratic that points the way the curve does: its hodograph, up to a factor.
  Point h0_, h1_, h2_;
  Point chord_;
};

}  // namespace druse::cpu
