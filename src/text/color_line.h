#pragma once

#include <cstdint>
#include <vector>

#include "druse/paint.h"

namespace druse::text {

/// The colours of a COLR gradient, with their offsets rescaled to run from 0 to 1.
struct ColorLine {
  std::vector<GradientStop> stops;
  /// The font's own offsets of the first and last stop, which may lie anywhere.
  double first = 0;
  double last = 1;
  Spread spread = Spread::kPad;
};

// Each takes the gradient as COLR describes it, and the transform from its space to the glyph's.

LinearGradient linear_gradient(const ColorLine& line, Point start, Point end, const Transform& transform);
RadialGradient radial_gradient(const ColorLine& line, Point start, double start_radius, Point end,
                               double end_radius, const Transform& transform);
ConicGradient sweep_gradient(const ColorLine& line, Point center, double start_radians, double end_radians,
                             const Transform& transform);

}  // namespace druse::text
