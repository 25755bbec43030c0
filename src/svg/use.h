#pragma once

#include "svg/context.h"

namespace druse::svg {

/// The target inherits from the `use`, and selectors match it where it stands in its own file.
Node convert_use(const Context& context);

}  // namespace druse::svg
