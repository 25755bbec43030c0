#include "svg/text/html/rounded_box.h"

#include <cmath>
#include <numbers>

namespace druse::svg::html {
namespace {

/// Scales the radii down together until no two overlap.
void fit_radii(RoundedBox& box) {
  double scale = 1;
  for (std::size_t side = 0; side < 4; ++side) {
    const auto length = side % 2 == 0 ? &Size::width : &Size::height;
    const double sum = box.radii[side].*length + box.radii[(side + 1) % 4].*length;
    if (sum > 0) scale = std::min(scale, Size{box.rect.width, box.rect.height}.*length / sum);
  }
  for (Size& radius : box.radii) {
    radius = {radius.width * scale, radius.height * scale};
    if (!(radius.width > 0 && radius.height > 0)) radius = {};
  }
}

}  // namespace

Rect snapped(const Rect& rect) {
  const auto snap = [](double start, double size) {
    constexpr double kLeastVisiblePx = 1.0 / 16;
    const double from = std::floor(start + 0.5);
    return std::pair(from,
                     std::max(std::floor(start + size + 0.5) - from, size > kLeastVisiblePx ? 1.0 : 0.0));
  };
  const auto [x, width] = snap(rect.x, rect.width);
  const auto [y, height] = snap(rect.y, rect.height);
  return {x, y, width, height};
}

RoundedBox RoundedBox::of(const Style& style, const Rect& rect) {
  RoundedBox box = {rect};
  for (std::size_t index = 0; index < 4; ++index) {
    const auto& [x, y] = box_style(style).border_radius[index];
    box.radii[index] = {resolve(x, rect.width), resolve(y, rect.height)};
  }
  fit_radii(box);
  return box;
}

RoundedBox RoundedBox::inside(const Edges& edges) const {
  RoundedBox box = {deflated(rect, edges)};
  for (std::size_t index = 0; index < 4; ++index) {
    if (radii[index] == Size{}) continue;
    box.radii[index] = {
        std::max(0.0, radii[index].width - (index == 0 || index == 3 ? edges.left : edges.right)),
        std::max(0.0, radii[index].height - (index < 2 ? edges.top : edges.bottom))};
  }
  fit_radii(box);
  return box;
}

Point RoundedBox::corner(std::size_t index) const {
  index %= 4;
  return {index == 0 || index == 3 ? rect.x : rect.right(), index < 2 ? rect.y : rect.bottom()};
}

Path RoundedBox::outline() const {
  if (rect.empty()) return {};
  if (!is_rounded()) return Path::rect(rect);
  constexpr Sides<Point> kDirections = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const auto along = [&](std::size_t side, std::size_t at) {
    return Point{kDirections[side % 4].x * radii[at % 4].width,
                 kDirections[side % 4].y * radii[at % 4].height};
  };
  Path path;
  path.move_to(corner(0) + along(0, 0));
  for (std::size_t next = 1; next <= 4; ++next) {
    path.line_to(corner(next) - along(next - 1, next));
    if (radii[next % 4] != Size{})
      path.conic_to(corner(next), corner(next) + along(next, next), std::numbers::sqrt2 / 2);
  }
  return path.close();
}

double RoundedBox::perimeter() const {
  double length = 2 * (rect.width + rect.height);
  // Ramanujan's approximation of each quarter ellipse.
  for (const auto [a, b] : radii)
    length += std::numbers::pi / 4 * (3 * (a + b) - std::sqrt((3 * a + b) * (a + 3 * b))) - a - b;
  return length;
}

}  // namespace druse::svg::html
