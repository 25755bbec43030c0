#pragma once

#include <optional>

namespace druse {

/// A position or a direction. The y axis points down.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
  friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Point operator*(Point a, double scale) { return {a.x * scale, a.y * scale}; }
};

struct Size {
  double width = 0;
  double height = 0;

  bool operator==(const Size&) const = default;
};

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  static constexpr Rect from_edges(double left, double top, double right, double bottom) {
    return {left, top, right - left, bottom - top};
  }

  constexpr double right() const { return x + width; }
  constexpr double bottom() const { return y + height; }
  constexpr Point center() const { return {x + width / 2, y + height / 2}; }
  /// True when the rectangle has no area.
  constexpr bool empty() const { return !(width > 0 && height > 0); }
  constexpr Rect inflated(double dx, double dy) const {
    return {x - dx, y - dy, width + 2 * dx, height + 2 * dy};
  }
  /// The smallest rectangle around both. One without area still counts, as a line or a point.
  Rect united(const Rect& other) const;
  /// The common part, which is empty() where there is none.
  Rect intersected(const Rect& other) const;
  bool operator==(const Rect&) const = default;
};

/// An affine map, as SVG's matrix(a b c d e f): x' = a x + c y + e, y' = b x + d y + f.
struct Transform {
  double a = 1;
  double b = 0;
  double c = 0;
  double d = 1;
  double e = 0;
  double f = 0;

  static constexpr Transform translate(double x, double y) { return {1, 0, 0, 1, x, y}; }
  static constexpr Transform scale(double x, double y) { return {x, 0, 0, y, 0, 0}; }
  static constexpr Transform scale(double factor) { return scale(factor, factor); }
  /// Clockwise on the screen. Exact at multiples of 90 degrees.
  static Transform rotate(double degrees);
  /// Scales `from` uniformly to fit inside `to`, and centres it there.
  static Transform fit(const Rect& from, const Rect& to);

  /// Applies `inner` first and then `outer`.
  friend constexpr Transform operator*(const Transform& outer, const Transform& inner) {
    const Point x = outer.apply_to_vector({inner.a, inner.b});
    const Point y = outer.apply_to_vector({inner.c, inner.d});
    const Point origin = outer.apply(Point{inner.e, inner.f});
    return {x.x, x.y, y.x, y.y, origin.x, origin.y};
  }

  constexpr Point apply(Point point) const { return apply_to_vector(point) + Point{e, f}; }
  constexpr Point apply_to_vector(Point vector) const {
    return {a * vector.x + c * vector.y, b * vector.x + d * vector.y};
  }
  /// The bounds of the mapped rectangle.
  Rect map_bounds(const Rect& rect) const;

  constexpr double determinant() const { return a * d - b * c; }
  /// Nothing when the map is singular or not finite.
  std::optional<Transform> inverse() const;
  /// The most that the map stretches any direction.
  double max_scale() const;
  bool is_finite() const;
  bool operator==(const Transform&) const = default;
};

}  // namespace druse
