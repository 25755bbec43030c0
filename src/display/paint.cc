#include "display/paint.h"

#include <cmath>
#include <optional>

#include "druse/image.h"

namespace druse::display {
namespace {

Color last_color(std::span<const GradientStop> stops) {
  return stops.empty() ? Color::transparent() : stops.back().color;
}

bool all_opaque(std::span<const GradientStop> stops) {
  return std::ranges::all_of(stops, [](const GradientStop& stop) { return stop.color.alpha >= 1; });
}

ResolvedPaint resolved(Color color) { return color; }

ResolvedPaint resolved(const LinearGradient& gradient) {
  const Point along = gradient.end - gradient.start;
  const Transform from_unit = {along.x, along.y, -along.y, along.x, gradient.start.x, gradient.start.y};
  const std::optional<Transform> to_paint = (gradient.transform * from_unit).inverse();
  if (!to_paint || gradient.stops.size() < 2) return last_color(gradient.stops);
  return Gradient{*to_paint, gradient.spread, gradient.stops, all_opaque(gradient.stops)};
}

ResolvedPaint resolved(const RadialGradient& gradient) {
  const double unit = std::max({gradient.radius, gradient.focal_radius, 0.0});
  const Transform from_unit = {unit, 0, 0, unit, gradient.focal_center.x, gradient.focal_center.y};
  const std::optional<Transform> to_paint = (gradient.transform * from_unit).inverse();
  if (!to_paint || gradient.stops.size() < 2) return last_color(gradient.stops);

  const Point center = (gradient.center - gradient.focal_center) * (1 / unit);
  const double growth = (gradient.radius - gradient.focal_radius) / unit;
  // Unless each circle holds those before it, they sweep a cone, and nothing is painted outside that.
  const bool fills_plane = std::hypot(center.x, center.y) < 0.99 * growth;
  return Gradient{.to_paint = *to_paint,
                  .spread = gradient.spread,
                  .stops = gradient.stops,
                  .is_opaque = fills_plane && all_opaque(gradient.stops),
                  .kind = Gradient::Kind::kRadial,
                  .end_center = center,
                  .focal_radius = gradient.focal_radius / unit,
                  .radius_growth = growth};
}

ResolvedPaint resolved(const ConicGradient& gradient) {
  const double sweep_degrees = gradient.end_degrees - gradient.start_degrees;
  const std::optional<Transform> to_paint =
      (gradient.transform * Transform::translate(gradient.center.x, gradient.center.y)).inverse();
  if (!to_paint || gradient.stops.size() < 2 || !std::isnormal(sweep_degrees))
    return last_color(gradient.stops);
  return Gradient{.to_paint = *to_paint,
                  .spread = gradient.spread,
                  .stops = gradient.stops,
                  .is_opaque = all_opaque(gradient.stops),
                  .kind = Gradient::Kind::kConic,
                  .start_offset = -gradient.start_degrees / sweep_degrees,
                  .offset_per_turn = 360 / sweep_degrees};
}

ResolvedPaint resolved(const ImagePaint& paint) {
  const Image* image = paint.image.get();
  if (image == nullptr || image->pixels.size() / 4 < std::uint64_t{image->width} * image->height)
    return Color::transparent();
  const auto to_paint = (paint.transform * Transform::scale(image->width, image->height)).inverse();
  return to_paint ? ResolvedPaint(ImageFill{*to_paint, &paint}) : Color::transparent();
}

ResolvedPaint resolved(const PatternPaint& pattern) {
  const auto [width, height] = pattern.cell;
  const auto to_paint = (pattern.transform * Transform::scale(width, height)).inverse();
  return to_paint && width > 0 && height > 0 ? ResolvedPaint(PatternFill{*to_paint}) : Color::transparent();
}

}  // namespace

ResolvedPaint resolve(const Paint& paint) {
  return std::visit([](const auto& value) { return resolved(value); }, paint);
}

}  // namespace druse::display
