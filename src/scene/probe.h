#pragma once

#include "druse/paint.h"
#include "druse/path.h"
#include "scene/box_forest.h"

namespace druse::scene {

/// What a hit test asks about: the points within `radius` of a box, which may be a single point.
struct Probe {
  Box box;
  double radius = 0;

  /// Whether any of it lies in the fill of the mapped path. It allocates nothing.
  bool touches(const Path& path, FillRule rule, const Transform& transform) const;
};

}  // namespace druse::scene
