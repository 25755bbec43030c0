#pragma once

#include "svg/context.h"

namespace druse::svg {

/// Fills `group` with the markers of the context's shape. `shape.parent` holds the shape and the group.
void add_markers(const Context& shape, Node group);

/// Sizes the markers of non-scaling strokes under `node` for the transforms that they now have, in a picture
/// with `page_scale` pixels for each of the scene's units.
void rescale_non_scaling_markers(Converter& converter, Node node, double page_scale);

}  // namespace druse::svg
