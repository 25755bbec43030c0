#pragma once

#include "druse/path.h"
#include "svg/text/html/box.h"

namespace druse::svg::html {

/// Browsers put the edges of boxes on whole CSS pixels. One that had a size keeps at least a pixel.
Rect snapped(const Rect& rect);

/// A rectangle with a pair of radii at each corner: https://www.w3.org/TR/css-backgrounds-3/#corners
struct RoundedBox {
  Rect rect;
  Sides<Size> radii = {};

  /// With the style's `border-radius`.
  static RoundedBox of(const Style& style, const Rect& rect);

  bool is_rounded() const { return radii != Sides<Size>{}; }
  /// The same shape, further in. Square corners stay square when it goes outwards.
  RoundedBox inside(const Edges& edges) const;
  RoundedBox inside(double width) const { return inside({width, width, width, width}); }
  Point corner(std::size_t index) const;
  Path outline() const;
  double perimeter() const;
};

}  // namespace druse::svg::html
