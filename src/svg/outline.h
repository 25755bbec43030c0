#pragma once

#include "svg/context.h"

/// CSS's `outline`: https://www.w3.org/TR/css-ui-4/#outline-props
namespace druse::svg {

bool has_outline(const Style& style);

/// For an SVG element, whose node is a group with its content as the first child: draws the outline around
/// that, in place of any that it had.
void renew_outline(const Context& context, Node group);

}  // namespace druse::svg
