#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "svg/dom/element.h"

namespace druse::svg {

inline constexpr std::string_view kMathNamespace = "http://www.w3.org/1998/Math/MathML";

/// The declarations that a browser gives an HTML or MathML element before any style sheet does, those from
/// its presentational attributes included. Nothing for an element that labels cannot lay out.
/// https://html.spec.whatwg.org/multipage/rendering.html
/// https://www.w3.org/TR/mathml-core/#user-agent-stylesheet
std::optional<std::string> html_defaults(const Element& element);

}  // namespace druse::svg
