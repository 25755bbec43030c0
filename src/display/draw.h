#pragma once

// What an item draws: the fill or the stroke of a shape. These read the scene, so they are for the time of an
// update, and what they return points into it.

#include "display/item.h"
#include "display/paint.h"
#include "scene/store.h"

namespace druse::display {

/// The area that a draw covers.
struct Outline {
  Geometry geometry;
  const StrokeStyle* stroke = nullptr;  ///< Null for a fill.
  FillRule fill_rule = FillRule::kNonZero;
  bool antialias = true;
  bool is_second = false;    ///< It goes over the item's other draw.
  bool is_clip = false;      ///< It is some item's `clip_shape`, and paints nothing.
  bool is_seamless = false;  ///< It abuts other such draws without a seam, as the shapes of a clip do.
};

/// What it covers that area with.
struct Brush {
  ResolvedPaint paint;
  float opacity = 1;  ///< With the item's, if it paints_with_opacity().
};

/// `part` is a fill or a stroke that the item has.
Outline outline_of(const scene::Store& store, const ItemTable& items, const Item& item, Part part);
Brush brush_of(const scene::Store& store, const Item& item, Part part);
/// In the item's space, at least what the draw covers. A non-scaling stroke counts as its centre line.
Rect bounds_of(const scene::Store& store, const Item& item, Part part);

/// The style's, within the range that can be drawn.
double miter_limit_of(const StrokeStyle& style);
/// How far a stroke can reach from its centre line. A back end may cull with the same bound.
double stroke_reach(const StrokeStyle& style);

}  // namespace druse::display
