#pragma once

#include "svg/text/html/box.h"

namespace druse::svg::html {

/// Draws boxes that have been placed, under `parent`, in CSS's order:
/// https://www.w3.org/TR/CSS22/zindex.html
void paint_boxes(const Passage& passage, const text::ShapedText& shaped, const Box& root, Node parent);

}  // namespace druse::svg::html
