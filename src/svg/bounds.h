#pragma once

#include <optional>

#include "svg/context.h"

namespace druse::svg {

/// SVG's object bounding box of a converted node, in the node's own space.
std::optional<Rect> object_bounds(const Context& context, Node node);
/// For a node whose box is not that of its shapes: text has its glyphs' cells, and markers have none.
void set_object_bounds(const Context& context, Node node, const std::optional<Rect>& bounds);
/// The box that `transform-box` and `clip-path` name.
Rect reference_box(const Context& context, Node node, ReferenceBox box);

}  // namespace druse::svg
