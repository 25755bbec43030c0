#pragma once

#include "svg/context.h"

namespace druse::svg {

/// Lays out and draws the HTML that diagram tools write for their labels.
Node convert_foreign_object(const Context& context);

}  // namespace druse::svg
