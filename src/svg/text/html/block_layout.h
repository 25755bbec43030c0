#pragma once

#include "svg/text/html/box.h"

namespace druse::svg::html {

/// Lays out the boxes in a foreignObject of this size: blocks, flex containers on one line, and tables of one
/// cell.
void lay_out_boxes(const Passage& passage, const text::ShapedText& shaped, Box& root, Size size);

}  // namespace druse::svg::html
