#pragma once

#include <optional>

#include "druse/geometry.h"
#include "druse/path.h"
#include "druse/stroke_style.h"

namespace druse::geometry {

/// Tight bounds of the stroke under `transform`, with its caps and joins but as if it had no dashes.
/// A non-scaling stroke has its width after the transform. Nothing for a path that only moves.
std::optional<Rect> stroke_bounds(const Path& path, const StrokeStyle& style,
                                  const Transform& transform = {});

}  // namespace druse::geometry
