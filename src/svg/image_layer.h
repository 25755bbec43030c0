#pragma once

#include "svg/context.h"
#include "svg/style/image_layers.h"

namespace druse::svg {

/// The area that a layer is painted in.
struct PaintingArea {
  Rect rect;
  const Path* outline = nullptr;  ///< Inside `rect`, if its corners are rounded.
};

/// Sizes, places and tiles a layer's image under `context.parent`:
/// https://www.w3.org/TR/css-backgrounds-3/#background-size
void add_image_layer(const Context& context, const ImageLayer& layer, const Rect& positioning_area,
                     const PaintingArea& painting_area);

}  // namespace druse::svg
