#include "text/color_line.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "druse/image.h"
#include "geometry/curve.h"

namespace druse::text {
namespace {

Color color_at(const ColorLine& line, double position) {
  if (line.stops.empty()) return Color::transparent();
  double offset = (position - line.first) / (line.last - line.first);
  if (line.spread == Spread::kRepeat) offset -= std::floor(offset);
  if (line.spread == Spread::kReflect) offset = std::abs(std::remainder(offset, 2.0));
  const auto after =
      std::ranges::find_if(line.stops, [offset](const GradientStop& stop) { return stop.offset > offset; });
  if (after == line.stops.begin()) return after->color;
  if (after == line.stops.end()) return line.stops.back().color;
  const GradientStop& before = *(after - 1);
  const auto t = static_cast<float>((offset - before.offset) / (after->offset - before.offset));
  const auto mix = [&](float Color::* channel) {
    return std::lerp(before.color.*channel, after->color.*channel, t);
  };
  return {mix(&Color::red), mix(&Color::green), mix(&Color::blue), mix(&Color::alpha)};
}

}  // namespace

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

ImagePaint sweep_gradient(const ColorLine& line, Point center, double start_radians, double end_radians,
                          const Transform& transform, const Rect& area) {
  constexpr std::uint32_t kSide = 256;
  const Transform to_glyph =
      Transform::translate(area.x, area.y) * Transform::scale(area.width / kSide, area.height / kSide);
  const Transform to_gradient = transform.inverse().value_or(Transform{}) * to_glyph;
  Image image = {kSide, kSide};
  for (std::uint32_t y = 0; y < kSide; ++y) {
    for (std::uint32_t x = 0; x < kSide; ++x) {
      const Point ray = to_gradient.apply({x + 0.5, y + 0.5}) - center;
      const double radians = std::atan2(-ray.y, -ray.x) + std::numbers::pi;
      const Color color = color_at(line, (radians - start_radians) / (end_radians - start_radians));
      for (const float channel : {color.red, color.green, color.blue, color.alpha}) {
        image.pixels.push_back(static_cast<std::uint8_t>(std::lround(channel * 255)));
      }
    }
  }
  return {std::make_shared<const Image>(std::move(image)), to_glyph};
}

}  // namespace druse::text
