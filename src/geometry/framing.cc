#include "druse/framing.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/format.h"

namespace druse {
namespace {

/// Keeps rounding error in a whole number from adding a pixel.
constexpr double kSlackPx = 1e-6;

double round_up(double length_px) { return std::ceil(length_px - kSlackPx); }
double round_down(double length_px) { return std::floor(length_px + kSlackPx); }
double nearest(double length_px) { return std::max(1.0, std::round(length_px)); }

Size scaled(Size natural, const SizeRequest& request) {
  const auto other_side = [](double length_px, double ratio) {
    return std::max(1.0, round_up(length_px * ratio));
  };
  if (request.height_px) {
    const double width_px = other_side(*request.height_px, natural.width / natural.height);
    if (!request.width_px || width_px < *request.width_px)
      return {width_px, static_cast<double>(*request.height_px)};
  }
  if (request.width_px) {
    return {static_cast<double>(*request.width_px),
            other_side(*request.width_px, natural.height / natural.width)};
  }
  return {nearest(natural.width * request.zoom), nearest(natural.height * request.zoom)};
}

}  // namespace

Area Area::page(Size size) {
  const Size whole = {nearest(size.width), nearest(size.height)};
  const Transform stretch = Transform::scale(whole.width / size.width, whole.height / size.height);
  return {whole, stretch.is_finite() ? stretch : Transform{}};
}

Area Area::around(const Rect& rect) {
  return {{rect.width, rect.height}, Transform::translate(-rect.x, -rect.y)};
}

std::optional<Area> Area::view_box(const Rect& box, Size page, const Transform& user_transform) {
  const std::optional<Transform> to_user_space = user_transform.inverse();
  const double scale = std::min(page.width / box.width, page.height / box.height);
  const Transform from_user_space = Transform::scale(scale) * Transform::translate(-box.x, -box.y);
  if (!to_user_space || !from_user_space.is_finite()) return std::nullopt;
  return Area{{box.width * scale, box.height * scale}, from_user_space * *to_user_space};
}

std::optional<Framing> Framing::cropped(const Rect& rect) const {
  const Rect touched = transform.map_bounds(rect);
  const Rect whole = {0, 0, static_cast<double>(width_px), static_cast<double>(height_px)};
  const Rect kept = Rect::from_edges(round_down(touched.x), round_down(touched.y), round_up(touched.right()),
                                     round_up(touched.bottom()))
                        .intersected(whole);
  if (kept.empty()) return std::nullopt;
  return Framing{static_cast<std::uint32_t>(kept.width), static_cast<std::uint32_t>(kept.height),
                 Transform::translate(-kept.x, -kept.y) * transform};
}

Result<Framing> framing_for(const Area& area, const SizeRequest& request) {
  const Size size = scaled(area.size_px, request);
  constexpr double kLongest = std::numeric_limits<std::uint32_t>::max();
  if (!(size.width <= kLongest && size.height <= kLongest)) {
    return fail(
        ErrorCode::kLimit,
        formatted(
            "a side of the picture would be longer than {:.0f} px (choose a size with --width and --height)",
            kLongest));
  }
  const double x = size.width / area.size_px.width;
  const double y = size.height / area.size_px.height;
  // The drawing keeps its aspect ratio. A snapshot completes the side that was rounded up: see PageEdge.
  const Transform scale =
      request.width_px || request.height_px ? Transform::scale(std::min(x, y)) : Transform::scale(x, y);
  return Framing{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height),
                 scale * area.from_scene};
}

}  // namespace druse
