#pragma once

#include "druse/color.h"
#include "druse/geometry.h"

namespace druse {

/// How a scene is seen.
struct View {
  Transform transform = {};  ///< From the scene's space to the target's pixels.
  Color background = Color::transparent();
  double pixel_ratio = 1;  ///< Target pixels for each pixel of a non-scaling stroke.

  bool operator==(const View&) const = default;
};

}  // namespace druse
