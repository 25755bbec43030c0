#pragma once

#include "svg/context.h"

namespace druse::svg {

/// Resolves the element's `filter` property to one Filter on its finished node.
void apply_filter(const Context& context, Node node);

}  // namespace druse::svg
