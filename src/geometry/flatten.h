#pragma once

#include <vector>

#include "druse/geometry.h"
#include "druse/path.h"

namespace druse::geometry {

struct Polyline {
  std::vector<Point> points;
  bool closed = false;  ///< A line runs from the last point back to the first.
};

/// One polyline for each subpath that draws, nowhere further than `tolerance` from it.
std::vector<Polyline> flatten(const Path& path, double tolerance);

}  // namespace druse::geometry
