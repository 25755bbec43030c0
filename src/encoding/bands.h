#pragma once

#include <cstdint>

#include "druse/stroke_style.h"
#include "encoding/encoding.h"

namespace druse::encoding {

inline constexpr std::uint32_t kMostBands = 256;
/// A stroke with more dashes than this has no outline that a GPU could hold.
inline constexpr double kMostOutlinedDashes = 500'000;

/// A path's fill, in bands for the slug back end: see BandHeader.
Encoding encode_bands(const Path& path);
/// The same for the outline of its stroke, whose widths and lengths are those under `metric`.
Encoding encode_bands(const Path& path, const StrokeStyle& style, const Transform& metric);

}  // namespace druse::encoding
