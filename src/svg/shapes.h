#pragma once

#include "svg/context.h"
#include "svg/syntax/path_data.h"

namespace druse::svg {

constexpr bool is_shape(Tag tag) {
  return tag == Tag::kPath || tag == Tag::kRect || tag == Tag::kCircle || tag == Tag::kEllipse ||
         tag == Tag::kLine || tag == Tag::kPolyline || tag == Tag::kPolygon;
}

/// The outline of a shape element, without its transform. It is empty if the shape is not drawn.
ParsedPath shape_outline(const Context& context);
/// A shape, or a group of it and its markers.
Node convert_shape(const Context& context);

}  // namespace druse::svg
