#pragma once

#include "druse/paint.h"
#include "svg/syntax/gradient_function.h"

namespace druse::svg {

/// The paint of a CSS gradient whose gradient box is `box`, which has an area.
Paint gradient_paint(const GradientFunction& gradient, const Rect& box);

}  // namespace druse::svg
