#pragma once

#include <string_view>

namespace druse::svg {

/// The SVG element or attribute that a web page means by `name`, whose case does not matter there:
/// https://html.spec.whatwg.org/multipage/parsing.html#adjust-svg-attributes
std::string_view with_svg_case(std::string_view name);

}  // namespace druse::svg
