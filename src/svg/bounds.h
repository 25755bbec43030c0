#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "svg/context.h"

namespace druse::svg {

/// The boxes given to set_object_bounds().
struct ObjectBoundsCache {
  struct Entry {
    Node node;
    std::optional<Rect> bounds;
  };

  /// Null for a node whose box is that of its shapes.
  const Entry* find(Node node) const;

  /// A later node of the same index overwrites an entry, so edits do not make it grow.
  std::unordered_map<std::uint32_t, Entry> by_index;
  std::uint64_t read_count = 0;  ///< Grows with each call of object_bounds().
};

/// SVG's object bounding box of a converted node, in the node's own space. As in browsers, a group's
/// holds its children's turned boxes, which may reach past their outlines.
/// https://www.w3.org/TR/SVG2/coords.html#BoundingBoxes
std::optional<Rect> object_bounds(const Context& context, Node node);
/// Scene::stroke_bounds(), counted against the limits.
std::optional<Rect> stroke_bounds(const Context& context, Node node, const Transform& transform = {});
/// For a node whose box is not that of its shapes: text has its glyphs' cells, and markers have none.
void set_object_bounds(const Context& context, Node node, const std::optional<Rect>& bounds);
/// `to` takes the stated box of `from`, or loses its own.
void copy_object_bounds(Converter& converter, Node from, Node to);
/// The box that `transform-box` and `clip-path` name.
Rect reference_box(const Context& context, Node node, ReferenceBox box);

}  // namespace druse::svg
