#pragma once

#include <optional>

#include "svg/context.h"

namespace druse::svg {

/// `g` and `a`.
Node convert_group(const Context& context);
Node convert_nested_svg(const Context& context);
/// Converts the children of an `svg` or a `symbol` into a viewport of their own.
/// `width` and `height` are those of a `use`, which win over the element's.
Node convert_viewport(const Context& context, std::optional<double> width, std::optional<double> height);

}  // namespace druse::svg
