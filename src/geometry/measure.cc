#include "geometry/measure.h"

#include <algorithm>
#include <cmath>

#include "geometry/curve.h"

namespace druse::geometry {
namespace {

/// The length between two parameters, by five-point Gauss-Legendre quadrature.
double integrate_speed(const Segment& segment, double t0, double t1) {
  const double middle = (t0 + t1) / 2;
  const double half = (t1 - t0) / 2;
  const auto speed = [&](double node) { return length(derivative_at(segment, middle + half * node)); };
  return half * (0.5688888888888889 * speed(0) +
                 0.4786286704993665 * (speed(-0.5384693101056831) + speed(0.5384693101056831)) +
                 0.2369268850561891 * (speed(-0.9061798459386640) + speed(0.9061798459386640)));
}

}  // namespace

SegmentMeasure::SegmentMeasure(const Segment& segment) : segment_(segment) {
  if (segment.degree() < 2) {
    length_ = geometry::length(segment.end() - segment.points[0]);
    return;
  }
  for (std::size_t span = 0; span < kSpans; ++span) {
    const double start = static_cast<double>(span) / kSpans;
    length_ += integrate_speed(segment, start, start + 1.0 / kSpans);
    distances_[span] = length_;
  }
}

double SegmentMeasure::parameter_at(double distance) const {
  if (!(distance > 0)) return 0;
  if (!(distance < length_)) return 1;
  if (segment_.degree() < 2) return distance / length_;

  const auto span =
      static_cast<std::size_t>(std::ranges::upper_bound(distances_, distance) - distances_.begin());
  const double before = span == 0 ? 0 : distances_[span - 1];
  const double start = static_cast<double>(span) / kSpans;

  // Newton's method, which bisects instead where a cusp would throw it out of the bracket.
  constexpr int kMaxSteps = 32;
  double low = start;
  double high = start + 1.0 / kSpans;
  double t = std::lerp(low, high, (distance - before) / (distances_[span] - before));
  for (int step = 0; step < kMaxSteps; ++step) {
    const double excess = before + integrate_speed(segment_, start, t) - distance;
    if (std::abs(excess) <= 1e-10 * length_) break;
    (excess > 0 ? high : low) = t;
    t -= excess / geometry::length(derivative_at(segment_, t));
    if (!(t > low && t < high)) t = (low + high) / 2;
  }
  return t;
}

PathMeasure::PathMeasure(const Path& path) : start_(path.empty() ? Point{} : path.begin()->points[0]) {
  for (const Segment& segment : path) {
    const SegmentMeasure measure(segment);
    if (!(measure.length() > 0)) continue;
    ends_.push_back(length() + measure.length());
    segments_.push_back(measure);
  }
}

PathPosition PathMeasure::position_at(double distance) const {
  if (segments_.empty()) return {start_};
  const auto index =
      static_cast<std::size_t>(std::lower_bound(ends_.begin(), ends_.end() - 1, distance) - ends_.begin());
  const SegmentMeasure& measure = segments_[index];
  const double t = measure.parameter_at(distance - (index == 0 ? 0 : ends_[index - 1]));
  return {point_at(measure.segment(), t), tangent_at(measure.segment(), t)};
}

double length(const Path& path) {
  double total = 0;
  for (const Segment& segment : path) total += length(segment);
  return total;
}

}  // namespace druse::geometry
