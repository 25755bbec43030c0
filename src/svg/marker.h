#pragma once

#include "svg/context.h"

namespace druse::svg {

/// Fills `group` with the markers of the context's shape. `shape.parent` holds the shape and the group.
void add_markers(const Context& shape, Node group);

}  // namespace druse::svg
