#pragma once

#include <cstdint>

#include "text/font.h"
#include "text/glyph.h"

namespace druse::text {

/// Adds to `glyph` its layers from COLR, or its image from CBDT, sbix or SVG, if it has any.
void read_color(const Font& font, std::uint32_t glyph_id, const Transform& to_ems, Glyph& glyph);

}  // namespace druse::text
