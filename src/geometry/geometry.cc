#include "druse/geometry.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/bounds.h"

namespace druse {

Rect Rect::united(const Rect& other) const {
  return from_edges(std::min(x, other.x), std::min(y, other.y), std::max(right(), other.right()),
                    std::max(bottom(), other.bottom()));
}

Rect Rect::intersected(const Rect& other) const {
  const double left = std::max(x, other.x);
  const double top = std::max(y, other.y);
  return from_edges(left, top, std::max(left, std::min(right(), other.right())),
                    std::max(top, std::min(bottom(), other.bottom())));
}

Transform Transform::rotate(double degrees) {
  const double turn = std::remainder(degrees, 360.0);
  const double radians = turn * (std::numbers::pi / 180);
  double cosine = std::cos(radians);
  double sine = std::sin(radians);
  if (std::fmod(turn, 90.0) == 0) {
    cosine = std::round(cosine);
    sine = std::round(sine);
  }
  return {cosine, sine, -sine, cosine, 0, 0};
}

Transform Transform::fit(const Rect& from, const Rect& to) {
  // fmin, because a line's missing dimension gives 0 / 0.
  double factor = std::fmin(to.width / from.width, to.height / from.height);
  if (!std::isfinite(factor)) factor = 1;
  const Point offset = to.center() - from.center() * factor;
  return {factor, 0, 0, factor, offset.x, offset.y};
}

Rect Transform::map_bounds(const Rect& rect) const {
  geometry::Bounds bounds;
  bounds.add(apply({rect.x, rect.y}));
  bounds.add(apply({rect.x, rect.bottom()}));
  bounds.add(apply({rect.right(), rect.y}));
  bounds.add(apply({rect.right(), rect.bottom()}));
  return bounds.rect().value_or(Rect{});
}

std::optional<Transform> Transform::inverse() const {
  const double area = determinant();
  if (area == 0 || !std::isfinite(area)) return std::nullopt;
  Transform result = {d / area, -b / area, -c / area, a / area, 0, 0};
  const Point origin = result.apply_to_vector({-e, -f});
  result.e = origin.x;
  result.f = origin.y;
  if (!result.is_finite()) return std::nullopt;
  return result;
}

double Transform::max_scale() const {
  // A 2x2 matrix is a scaled rotation plus a scaled reflection, and its largest singular value is the
  // sum of the two scales.
  return (std::hypot(a + d, b - c) + std::hypot(a - d, b + c)) / 2;
}

bool Transform::is_finite() const {
  return std::isfinite(a) && std::isfinite(b) && std::isfinite(c) && std::isfinite(d) && std::isfinite(e) &&
         std::isfinite(f);
}

}  // namespace druse
