#pragma once

#include "svg/context.h"

namespace druse::svg {

/// Clips `node` by the context's `clip-path`. `subject` is the node whose bounding box counts; it is in the
/// same space, and differs only where one clipPath clips another.
void apply_clip_path(const Context& context, Node node, Node subject);

}  // namespace druse::svg
