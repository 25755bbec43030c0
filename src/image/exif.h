#pragma once

#include <cstddef>
#include <cstdint>

#include "druse/image.h"
#include "image/codecs.h"

namespace druse::image {

/// The unsigned number of `size` bytes at `offset`, or 0 when it lies past the end.
std::uint32_t read_number(Bytes bytes, std::size_t offset, std::size_t size, bool big_endian = true);

/// Turns an image as its EXIF block says. An empty or malformed block leaves it alone.
Image upright(Image image, Bytes exif);

}  // namespace druse::image
