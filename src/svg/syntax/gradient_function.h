#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "css/color.h"
#include "svg/syntax/basic_shape.h"

namespace druse::svg {

/// How far a radial gradient or a ray reaches from a point in a box.
enum class Extent : std::uint8_t { kClosestSide, kFarthestSide, kClosestCorner, kFarthestCorner };

/// `linear-gradient()`, `radial-gradient()`, `conic-gradient()` or a repeating one, as it is written:
/// https://www.w3.org/TR/css-images-4/#gradients
struct GradientFunction {
  enum class Kind : std::uint8_t { kLinear, kRadial, kConic };

  struct Stop {
    std::optional<Color> color;           ///< Nothing for a transition hint.
    std::optional<css::Length> position;  ///< In a conic gradient, a percentage of a turn.
  };

  Kind kind = Kind::kLinear;
  bool repeats = false;
  /// Clockwise from the top: a linear gradient's direction, or where a conic one starts.
  double degrees = 0;
  std::optional<Point> corner = {};  ///< The signs of the corner that a linear gradient points to instead.
  Position center = Position::center();
  bool is_circle = false;
  Extent extent = Extent::kFarthestCorner;
  std::vector<css::Length> radii = {};  ///< In place of the extent: one for a circle, two for an ellipse.
  css::InterpolationMethod method = {};
  std::vector<Stop> stops = {};  ///< The first and the last have a colour, and no two hints are neighbours.
};

std::optional<Extent> read_extent(css::Reader& reader);
/// The distances along x and y from `point` to the closest or farthest sides of `box`, which are also those
/// to the corner.
Point distances_to(Extent extent, Point point, const Rect& box);
/// The same as one radius.
double distance_to(Extent extent, Point point, const Rect& box);

std::optional<GradientFunction> read_gradient_function(css::Reader& reader, const css::Units& units,
                                                       const css::ColorContext& colors);

}  // namespace druse::svg
