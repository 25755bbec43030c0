#pragma once

#include "base/bytes.h"
#include "druse/image.h"

namespace druse::image {

/// Turns an image as its EXIF block says. An empty or malformed block leaves it alone.
Image upright(Image image, Bytes exif);

}  // namespace druse::image
