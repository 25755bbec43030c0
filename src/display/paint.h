#pragma once

// Paints with their degenerate cases settled, so that no back end has to.

#include <algorithm>
#include <cstdint>
#include <span>
#include <variant>

#include "druse/paint.h"

namespace druse::display {

/// Each `to_paint` maps the shape's space to the paint's.
struct Gradient {
  enum class Kind : std::uint8_t { kLinear, kRadial, kConic };

  /// A linear gradient's offset is then x. A radial one's focus is the origin, and its larger radius 1.
  /// A conic one's centre is the origin.
  Transform to_paint;
  Spread spread = Spread::kPad;
  std::span<const GradientStop> stops;  ///< At least two.
  bool is_opaque = false;               ///< At every point.
  Kind kind = Kind::kLinear;
  /// A radial gradient is the two-point conical one of HTML's createRadialGradient(): the circle at offset t
  /// has the centre t * end_center, and the radius focal_radius + t * radius_growth.
  Point end_center = {};
  double focal_radius = 0;
  double radius_growth = 0;
  /// A conic gradient's offset on the x axis, and what a whole turn adds to it.
  double start_offset = 0;
  double offset_per_turn = 0;
};

struct ImageFill {
  Transform to_paint;  ///< The image is then the unit square.
  const ImagePaint* paint = nullptr;
};

struct PatternFill {
  Transform to_paint;  ///< One cell is then the unit square.
};

/// It points into the Paint that it was made from.
using ResolvedPaint = std::variant<Color, Gradient, ImageFill, PatternFill>;

/// A gradient with no extent or under two stops is its last colour (SVG 2, sections 14.2.2 to 14.2.4). An
/// image or a pattern that cannot be drawn is transparent.
ResolvedPaint resolve(const Paint& paint);

/// Clamps an opacity or a channel to [0, 1]. Not a number counts as 0.
inline float saturated(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

}  // namespace druse::display
