#pragma once

#include <cstdint>

#include "svg/painting.h"
#include "text/font.h"

namespace druse::svg {

/// Adds one layer of a glyph under `context.parent`. `transform` maps its em square to the user's space.
/// All the instances of a glyph in a document share one geometry, whatever their sizes.
/// A colour glyph is its own fill, and has no stroke.
void add_glyph(const Context& context, const text::Font& font, std::uint32_t glyph_id,
               const Transform& transform, const ShapePainter& painter, PaintLayer layer);

}  // namespace druse::svg
