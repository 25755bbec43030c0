#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "svg/context.h"
#include "svg/syntax/path_data.h"

namespace druse::svg {

/// Finding the length of a curve takes long, and keeping it takes memory.
inline constexpr std::uint64_t kItemsPerMeasuredSegment = 32;

/// The geometry of the shapes that are converted more than once. An outline can depend on the style and
/// viewport of each instance, so an element may have a few.
struct OutlineCache {
  struct Entry {
    Geometry geometry;
    bool fixed = false;  ///< Written in the element's own attribute, which no instance can change.
  };
  static constexpr std::size_t kMaxVariants = 8;

  std::unordered_map<const Element*, std::vector<Entry>> by_element;
};

constexpr bool is_shape(Tag tag) {
  return tag == Tag::kPath || tag == Tag::kRect || tag == Tag::kCircle || tag == Tag::kEllipse ||
         tag == Tag::kLine || tag == Tag::kPolyline || tag == Tag::kPolygon;
}

/// The outline of a shape element, without its transform. It is empty if the shape is not drawn.
ParsedPath shape_outline(const Context& context);
/// The `path` of a textPath or animateMotion.
Path path_attribute(const Context& context);
/// Counts one more shape with an outline that is already in the scene. Drawing it takes as long as ever.
void spend_instance(const Context& context, const Path& outline);
/// A shape, or a group of it and its markers.
Node convert_shape(const Context& context);

}  // namespace druse::svg
