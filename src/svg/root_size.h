#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "svg/dom/element.h"
#include "svg/style/style.h"

namespace druse::svg {

/// A side that is worked out from others may overflow.
inline double finite_side(double side) { return std::fmin(side, std::numeric_limits<double>::max()); }

/// The size that an outermost `svg` asks for. A missing side follows from the other and the viewBox's
/// proportions, as in browsers; a percentage counts as missing, since there is no window to take it of.
struct RootSize {
  /// Nothing where the file has no viewBox to go by either. The picture then reaches as far as its content.
  std::optional<double> width;
  std::optional<double> height;

  /// What percentages refer to while content is measured. It falls back on CSS's default size for an image.
  Size viewport() const { return {width.value_or(300), height.value_or(150)}; }
  /// The size for content whose right and bottom edges are at `corner`. Percentages refer to it in the end.
  Size reaching(Point corner) const {
    if (!(corner.x > 0 && corner.y > 0)) return viewport();
    return {width.value_or(finite_side(corner.x)), height.value_or(finite_side(corner.y))};
  }
};

/// False for a root that has a viewBox, and neither a width nor a height.
bool states_size(const Element& root);
RootSize root_size(const Element& root, const Style& style);
/// What media queries and viewport units see, given LoadOptions::window. They are needed before there are
/// styles, so only the root's attributes count.
Size window_size(const Element& root, const Style& initial, Size window);

}  // namespace druse::svg
