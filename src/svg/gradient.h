#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>

#include "svg/paint_server.h"

namespace druse::svg {

/// A gradient with its templates, stops and lengths resolved, as it is for every object in one viewport.
/// https://www.w3.org/TR/SVG2/pservers.html#Gradients
struct ResolvedGradient {
  Size viewport;
  bool in_box = false;  ///< Its space is the object's bounding box.
  std::optional<Paint> paint;
  std::size_t stop_count = 0;
};

/// Each gradient, for the viewport that it was last used in.
struct GradientCache {
  std::unordered_map<const Element*, ResolvedGradient> by_element;
};

/// A linearGradient or radialGradient, on an object whose bounding box is `box`.
ServedPaint serve_gradient(const Context& user, const Element& gradient, const Rect& box);

}  // namespace druse::svg
