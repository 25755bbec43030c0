#pragma once

#include <array>
#include <vector>

#include "druse/path.h"

namespace druse::geometry {

/// A start, a control point and an end. A line has its control point in the middle.
using Quadratic = std::array<Point, 3>;

/// Appends the segment as quadratics along which neither x nor y turns back. They stray from it by about
/// `tolerance` at most, and each starts exactly where the one before ends.
void append_monotonic(const Segment& segment, double tolerance, std::vector<Quadratic>& out);

}  // namespace druse::geometry
