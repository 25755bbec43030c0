#pragma once

#include "svg/paint_server.h"

namespace druse::svg {

/// A linearGradient or radialGradient, on an object whose bounding box is `box`.
ServedPaint serve_gradient(const Context& user, const Element& gradient, const Rect& box);

}  // namespace druse::svg
