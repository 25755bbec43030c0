#pragma once

#include "svg/context.h"

namespace druse::svg {

/// A group with a shape for each glyph, and for each run of decoration.
Node convert_text(const Context& context);

}  // namespace druse::svg
