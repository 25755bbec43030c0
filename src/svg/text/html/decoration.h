#pragma once

#include "svg/text/html/rounded_box.h"
#include "svg/text/html/table_grid.h"

/// Borders and shadows, which are drawn under `context.parent`.
namespace druse::svg::html {

/// Adds a shape of one colour, under the even-odd rule. Gives an empty Node if there is nothing to see.
Node add_fill(const Context& context, Path path, Color color);
/// Adds a group that is clipped to `outline`, under the even-odd rule.
Context clipped(const Context& context, Path outline);

/// A side whose width is zero is left out. https://www.w3.org/TR/css-backgrounds-3/#border-style
void paint_borders(const Context& context, const RoundedBox& box, const Edges& widths);
/// It follows the corners of the border box.
void paint_box_outline(const Context& context, const RoundedBox& box);
void paint_collapsed_rule(const Context& context, const CollapsedRule& rule);
/// Those outside a border box, or those inside a padding box.
/// https://www.w3.org/TR/css-backgrounds-3/#box-shadow
void paint_shadows(const Context& context, const RoundedBox& box, bool inset);

}  // namespace druse::svg::html
