#pragma once

#include "svg/context.h"

/// CSS's `outline`: https://www.w3.org/TR/css-ui-4/#outline-props
namespace druse::svg {

bool has_outline(const Style& style);

// The node of an SVG element that has an outline is a group, with the element's content as its first child.

void add_outline(const Context& context, Node group);
void remove_outline(Scene& scene, Node group);

}  // namespace druse::svg
