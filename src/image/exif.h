#pragma once

#include "base/bytes.h"
#include "druse/image.h"

namespace druse::image {

/// Turns an image as its EXIF block says. An empty or malformed block leaves it alone.
Image upright(Image image, Bytes exif);
/// The same by the value of EXIF's Orientation tag, from 1 to 8.
Image upright(Image image, std::uint32_t orientation);

}  // namespace druse::image
