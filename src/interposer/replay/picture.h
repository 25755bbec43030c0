#pragma once

#include "druse/image.h"
#include "interposer/replay/gpu.h"

namespace druse::interposer {

/// The twin of a colour target, made opaque. It fails for a format that is not RGBA in 8, 10, 16 or 32 bits.
Result<Image> read_picture(Gpu& gpu, const View& target);

}  // namespace druse::interposer
