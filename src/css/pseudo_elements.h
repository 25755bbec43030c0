#pragma once

#include <cstdint>
#include <functional>

#include "css/style_rule.h"

namespace druse::css {

/// Selectors for the elements to which a browser would give a pseudo-element that this rule styles, and draw
/// it. Those are HTML's alone. `pay` is called with the bytes of each copy, and false stops it.
SelectorList pseudo_element_hosts(const StyleRule& rule, const std::function<bool(std::uint64_t bytes)>& pay);

}  // namespace druse::css
