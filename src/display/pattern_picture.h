#pragma once

#include <cstdint>

#include "display/picture.h"

namespace druse::display {

/// The picture that shows the part `seen` of a pattern's tiled plane, whose pixels are those of `space`.
///
/// Along an axis where the cell is small, or all of it is seen, the picture is one cell of whole pixels,
/// which is resampled as it repeats. Along another it is what is seen, on the pixels of `space` itself, so a
/// cell of any size is sharp.
Picture pattern_picture(Size cell, const filter::FilterSpace& space, const Rect& seen,
                        std::int32_t largest_whole_cell_px);
/// One whole cell, at a lower resolution along an axis where it would be over `largest_side_px`.
Picture whole_cell_picture(Size cell, Point scale, std::int32_t largest_side_px);
/// Rounds the sides of a picture that repeats up to powers of two.
void round_to_shared_size(Picture& picture);
/// Whether `held` can be shown in place of `wanted`, which was made for `seen`.
bool can_stand_for(const Picture& held, const Picture& wanted, const Rect& seen);
/// Adds one for each cell that the picture holds a part of: up to four, round a corner.
void add_pattern_jobs(const Picture& picture, PictureJobs& jobs);

}  // namespace druse::display
