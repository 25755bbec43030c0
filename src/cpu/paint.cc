#include "cpu/paint.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "display/mip_levels.h"

namespace druse::cpu {

using display::Texel;

MipLevels::MipLevels(std::shared_ptr<const Image> image, Memory& memory)
    : image_(std::move(image)), texels_(memory, display::texels_with_mips(*image_) * sizeof(Texel)) {}

Pixels MipLevels::level_for(Point pixel_size) {
  const std::scoped_lock lock(mutex_);
  std::span level(reinterpret_cast<Texel*>(texels_.data()), texels_.size() / sizeof(Texel));
  std::uint32_t width = image_->width;
  std::uint32_t height = image_->height;
  if (levels_made_ == 0) display::premultiply(*image_, level);
  std::size_t count = 1;
  for (; (pixel_size.x * width > 2 || pixel_size.y * height > 2) && std::max(width, height) > 1; ++count) {
    const std::span<Texel> next = level.subspan(std::size_t{width} * height);
    if (count >= levels_made_) display::reduce(level, width, height, next);
    level = next;
    width = static_cast<std::uint32_t>(display::halved(width));
    height = static_cast<std::uint32_t>(display::halved(height));
  }
  levels_made_ = std::max(levels_made_, count);
  return {level.data()->data(), width, height, width * sizeof(Texel)};
}

void DrawPaint::set_gradient(const display::Gradient& gradient) {
  constexpr std::array kKinds = {Kind::kLinear, Kind::kRadial, Kind::kConic};
  kind = kKinds[std::to_underlying(gradient.kind)];
  spread = gradient.spread;
  to_paint = gradient.to_paint;
  const auto shape = kind == Kind::kConic
                         ? std::array{gradient.start_offset, gradient.offset_per_turn, 0.0, 0.0}
                         : std::array{gradient.end_center.x, gradient.end_center.y, gradient.focal_radius,
                                      gradient.radius_growth};
  std::ranges::transform(shape, cone.begin(), [](double value) { return static_cast<float>(value); });

  const auto channels = [](Color color) {
    using display::saturated;
    return std::array{saturated(color.red), saturated(color.green), saturated(color.blue),
                      saturated(color.alpha)};
  };
  ramps.clear();
  float offset = display::saturated(gradient.stops.front().offset);
  std::array<float, 4> color = channels(gradient.stops.front().color);
  for (const GradientStop& stop : gradient.stops.subspan(1)) {
    const float end = std::max(offset, display::saturated(stop.offset));
    Ramp& ramp = ramps.emplace_back(end, 1 / std::max(end - offset, 1e-30F), color);
    color = channels(stop.color);
    std::ranges::transform(color, ramp.start_color, ramp.change.begin(), std::minus());
    offset = end;
  }
}

PlacedPaint::PlacedPaint(const DrawPaint& of_draw, const Transform& pixels_to_draw)
    : paint(&of_draw), to_paint(of_draw.to_paint * pixels_to_draw), picture(of_draw.picture) {
  if (paint->kind != DrawPaint::Kind::kPicture) return;
  const Point pixel_size = {std::hypot(to_paint.a, to_paint.c), std::hypot(to_paint.b, to_paint.d)};
  if (paint->image) picture = paint->image->level_for(paint->is_nearest ? Point{} : pixel_size);
  if (paint->is_nearest) return;
  footprint = {static_cast<float>(std::clamp(pixel_size.x * picture.width_px, 1e-6, 2.0)),
               static_cast<float>(std::clamp(pixel_size.y * picture.height_px, 1e-6, 2.0))};
}

}  // namespace druse::cpu
