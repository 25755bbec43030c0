#pragma once

#include <optional>

#include "druse/geometry.h"
#include "scene/store.h"

namespace druse::display {

/// At least all that a filtered node draws before its filter, in its own space. Nothing when the content
/// is too large to be worth measuring, or has a size in pixels. It allocates nothing.
std::optional<Rect> content_bounds(const scene::Store& store, Node node);

}  // namespace druse::display
