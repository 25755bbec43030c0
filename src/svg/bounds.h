#pragma once

#include <optional>

#include "svg/context.h"

namespace druse::svg {

/// SVG's object bounding box of a converted node, in the node's own space. As in browsers, a group's
/// holds its children's turned boxes, which may reach past their outlines.
std::optional<Rect> object_bounds(const Context& context, Node node);
/// Scene::stroke_bounds(), counted against the limits.
std::optional<Rect> stroke_bounds(const Context& context, Node node, const Transform& transform = {});
/// For a node whose box is not that of its shapes: text has its glyphs' cells, and markers have none.
void set_object_bounds(const Context& context, Node node, const std::optional<Rect>& bounds);
/// `to` takes the stated box of `from`, or loses its own.
void copy_object_bounds(Converter& converter, Node from, Node to);
/// Grows with each call of object_bounds().
std::uint64_t bounds_read_count(Converter& converter);
/// The box that `transform-box` and `clip-path` name.
Rect reference_box(const Context& context, Node node, ReferenceBox box);

}  // namespace druse::svg
