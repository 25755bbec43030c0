#pragma once

#include <cstdint>

#include "druse/detail/webgpu_types.h"

namespace druse {

#ifdef WEBGPU_H_
/// A view of one of the host's textures, with RenderAttachment usage and one sample a pixel. It owns nothing.
struct HostTexture {
  WGPUTextureView view = nullptr;
  /// The view's: RGBA8 or BGRA8, either as Unorm or UnormSrgb; RGB10A2Unorm; or RGBA16Float. It takes linear
  /// colour if it is an sRGB or a float format, and sRGB-encoded colour otherwise.
  WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
};
#else
struct HostTexture;
#endif

enum class BlitMode : std::uint8_t {
  kReplace,          ///< With premultiplied alpha.
  kReplaceStraight,  ///< With straight alpha.
  kOver,             ///< Blends over the host's pixels, which are premultiplied or opaque.
};

/// Where a picture goes in a host's texture. What falls outside is cut off, and other pixels are kept.
struct BlitOptions {
  std::int32_t x_px = 0;
  std::int32_t y_px = 0;
  BlitMode mode = BlitMode::kReplace;
};

}  // namespace druse
