#pragma once

#include "druse/image.h"
#include "interposer/replay/gpu.h"

namespace druse::interposer {

/// One aspect of a view as it is replayed, in rows with no padding.
Result<Bytes> read_texels(Gpu& gpu, const View& view, WGPUTextureAspect aspect, std::uint32_t texel_bytes);
/// The twin of a colour target, made opaque. It fails for a format that is not RGBA in 8, 10, 16 or 32 bits.
Result<Image> read_picture(Gpu& gpu, const View& target);

}  // namespace druse::interposer
