#pragma once

#include <cstdint>

namespace druse {

/// How a scene is drawn. docs/backends.md compares them.
enum class Backend : std::uint8_t {
  kTile,  ///< Compute shaders, with exact-area coverage.
  kSlug,  ///< Render passes, with coverage from two rays a pixel. See also SlugRenderer.
  kCpu,   ///< SIMD code on all cores, with the coverage of kTile. It needs no device.
};

/// Whether a real GPU may be there: this process can open a graphics device's node. It loads no library, and
/// takes microseconds. If it is false, Device::create() can find at most a software driver, which is much
/// slower than Backend::kCpu.
bool may_have_gpu();

}  // namespace druse
