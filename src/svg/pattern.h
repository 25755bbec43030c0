#pragma once

#include "svg/paint_server.h"

namespace druse::svg {

/// A pattern, on an object whose bounding box is `box`. Objects that see the same cell share its content.
ServedPaint serve_pattern(const Context& user, const Element& pattern, const Rect& box);

}  // namespace druse::svg
