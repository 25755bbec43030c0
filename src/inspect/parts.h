#pragma once

#include <cstdint>
#include <vector>

#include "druse/geometry.h"
#include "druse/scene.h"

namespace druse::inspect {

// Rough prices of a tile's work, in units of shading one plain colour. They guide the search for costly
// elements and share measured times out among tiles; no reported time is derived from them alone.
inline constexpr double kPaintWork = 3;
inline constexpr double kEdgeWork = 0.1;
inline constexpr double kFilterPrimitiveWork = 8;

/// A visible node of a scene.
struct Part {
  using Index = std::uint32_t;

  Node node;
  Index end = 0;               ///< One past its last descendant.
  double work = 0;             ///< A guess at the cost of all that it draws.
  double filter_work = 0;      ///< Of its own filter, in each tile.
  Rect filter_region_px = {};  ///< Within the picture.
  bool has_effects = false;    ///< A filter or mask, whose cost is not that of any child.
};

/// The visible nodes in paint order, each before its descendants. The first is the root.
std::vector<Part> visible_parts(const Scene& scene, const Transform& view, const Rect& picture_px);

}  // namespace druse::inspect
