#include "text/color_line.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/curve.h"

namespace druse::text {

LinearGradient linear_gradient(const ColorLine& line, Point start, Point end, const Transform& transform) {
  return {geometry::lerp(start, end, line.first), geometry::lerp(start, end, line.last), line.stops,
          line.spread, transform};
}

RadialGradient radial_gradient(const ColorLine& line, Point start, double start_radius, Point end,
                               double end_radius, const Transform& transform) {
  const auto radius_at = [&](double t) { return std::max(0.0, std::lerp(start_radius, end_radius, t)); };
  return {.center = geometry::lerp(start, end, line.last),
          .radius = radius_at(line.last),
          .focal_center = geometry::lerp(start, end, line.first),
          .focal_radius = radius_at(line.first),
          .stops = line.stops,
          .spread = line.spread,
          .transform = transform};
}

ConicGradient sweep_gradient(const ColorLine& line, Point center, double start_radians, double end_radians,
                             const Transform& transform) {
  const auto degrees_at = [&](double t) {
    return std::lerp(start_radians, end_radians, t) * 180 / std::numbers::pi;
  };
  return {center, degrees_at(line.first), degrees_at(line.last), line.stops, line.spread, transform};
}

}  // namespace druse::text
