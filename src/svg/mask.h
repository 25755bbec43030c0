#pragma once

#include "svg/context.h"

namespace druse::svg {

/// Masks `node` by the layers of the context's `mask`, of which one has an image. `subject` is the node whose
/// bounding box counts; it is in the same space, and differs only where one mask masks another.
void apply_mask(const Context& context, Node node, Node subject);

}  // namespace druse::svg
