#pragma once

#include "svg/text/html/box.h"

/// `img` and `svg` in HTML: https://www.w3.org/TR/css-images-3/#sizing
namespace druse::svg::html {

bool is_replaced(const Element& element);
/// Gives the box of the passage's open span its natural size and ratio.
void measure_replaced(Passage& passage, Box& box);
/// Draws the element under `context.parent`, fitted to its content box.
void paint_replaced(const Context& context, const Rect& content_box);

}  // namespace druse::svg::html
