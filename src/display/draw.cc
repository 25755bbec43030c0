#include "display/draw.h"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace druse::display {
namespace {

constexpr double kLargestMiterLimit = 1e4;
/// The corner of a square cap lies √2 half widths from the end.
constexpr double kSquareCapReach = 1.42;

bool is_clip_shape(const ItemTable& items, const Item& item) {
  const Item* clip = item.in_clip ? &item : nullptr;
  while (clip != nullptr && clip->role != scene::Role::kClip) clip = items.find(clip->parent);
  return clip != nullptr && items.find(clip->parent)->clip_shape == item.node;
}

}  // namespace

double miter_limit_of(const StrokeStyle& style) {
  return style.miter_limit > 1 ? std::min(style.miter_limit, kLargestMiterLimit) : 1;
}

double stroke_reach(const StrokeStyle& style) {
  const bool mitered = style.join == LineJoin::kMiter || style.join == LineJoin::kMiterClip;
  return style.width / 2 * std::max(kSquareCapReach, mitered ? std::hypot(miter_limit_of(style), 1) : 0);
}

Outline outline_of(const scene::Store& store, const ItemTable& items, const Item& item, Part part) {
  assert(part != Part::kFilterResult && item.has(part));
  const scene::Shape& shape = *store.shape(item.node);
  Outline outline = {.geometry = shape.geometry,
                     .antialias = shape.antialias,
                     .is_second = (shape.paint_order == PaintOrder::kStrokeThenFill) == (part == Part::kFill),
                     .is_seamless = item.is_seamless};
  if (part == Part::kStroke) {
    outline.stroke = &store.stroke(item.node)->style;
    return outline;
  }
  if (const Fill* fill = store.fill(item.node)) outline.fill_rule = fill->rule;
  outline.is_clip = is_clip_shape(items, item);
  outline.is_seamless |= item.in_clip && !outline.is_clip;
  return outline;
}

Brush brush_of(const scene::Store& store, const Item& item, Part part) {
  assert(part != Part::kFilterResult && item.has(part));
  if (item.in_clip) return {Color{}};
  const auto brush = [&](const auto& painting) {
    const Color* color = std::get_if<Color>(&painting.paint);
    return Brush{color != nullptr ? *color : resolve(painting.paint),
                 saturated(painting.opacity) * (item.paints_with_opacity() ? item.look.opacity : 1)};
  };
  return part == Part::kFill ? brush(*store.fill(item.node)) : brush(*store.stroke(item.node));
}

Rect bounds_of(const scene::Store& store, const Item& item, Part part) {
  const Rect points = store.control_bounds(store.shape(item.node)->geometry).value_or(Rect{});
  const StrokeStyle* style = part == Part::kStroke ? &store.stroke(item.node)->style : nullptr;
  const double reach = style != nullptr && !style->non_scaling ? stroke_reach(*style) : 0;
  // A few ulps of the size cover the rounding of x + width, as in include().
  return points.inflated(reach + 1e-15 * points.width, reach + 1e-15 * points.height);
}

}  // namespace druse::display
