#pragma once

#include "svg/text/html/box.h"

namespace druse::svg::html {

/// Reads the HTML in the passage's root into it, closes it, and shapes each paragraph into `shaped`.
/// https://www.w3.org/TR/css-display-3/#intro
Box build_boxes(Passage& passage, text::ShapedText& shaped);

}  // namespace druse::svg::html
