#pragma once

#include <cstdint>

namespace druse {

/// How a scene is drawn. docs/backends.md compares the two.
enum class Backend : std::uint8_t {
  kTile,  ///< Compute shaders, with exact-area coverage.
  kSlug,  ///< Render passes, with coverage from two rays a pixel. See also SlugRenderer.
};

}  // namespace druse
