#pragma once

#include <optional>
#include <string>

#include "svg/dom/element.h"

namespace druse::svg {

/// The declarations that a browser gives an HTML element before any style sheet does, those from its
/// presentational attributes included. Nothing for an element that labels cannot lay out.
std::optional<std::string> html_defaults(const Element& element);

}  // namespace druse::svg
