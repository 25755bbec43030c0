#pragma once

#include <functional>

#include "svg/context.h"

namespace druse::svg {

/// The three boxes of a CSS box.
struct BackgroundBoxes {
  Rect border;
  Rect padding = border;
  Rect content = padding;
  /// The outline of one of them, for a box with rounded corners.
  std::function<Path(const Rect& box)> outline = nullptr;
};

/// Whether the style has a background colour or image.
bool has_background(const Style& style);
/// Paints them under `context.parent`. Gives the one node that it adds there, or an empty Node.
/// https://www.w3.org/TR/css-backgrounds-3/#backgrounds
Node add_background(const Context& context, const BackgroundBoxes& boxes);

}  // namespace druse::svg
