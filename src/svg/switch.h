#pragma once

#include "druse/document.h"
#include "svg/context.h"

namespace druse::svg {

/// Whether `systemLanguage` and `requiredExtensions` let an element draw. As in browsers,
/// `requiredFeatures` always does.
bool passes_conditions(const Element& element, const LoadOptions& options);
Node convert_switch(const Context& context);

}  // namespace druse::svg
