#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "css/color.h"
#include "css/numeric.h"
#include "druse/filter.h"

namespace druse::svg {

/// The address of a `filter` element, or the primitive that a filter function stands for.
using FilterListItem = std::variant<std::string, fe::Operation>;

/// The value of the `filter` property, other than `none`. One invalid function makes it all invalid.
std::optional<std::vector<FilterListItem>> read_filter_list(css::Reader& reader, const css::Units& units,
                                                            const css::ColorContext& colors);

}  // namespace druse::svg
