#pragma once

#include <cstdint>
#include <optional>

#include "druse/geometry.h"
#include "druse/image.h"

namespace druse::render {

/// The last row or column of a picture whose side was rounded up from its page's. The page reaches only part
/// of the way into it, so it is drawn by itself, and shows the page's last whole pixel instead.
struct PageEdge {
  std::uint32_t left_px = 0;
  std::uint32_t top_px = 0;
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
  Transform transform;  ///< From the scene to the edge's own pixels.

  /// Nothing unless the picture is of the whole page, and larger by less than a pixel along one side.
  static std::optional<PageEdge> of(Size page, const Transform& to_pixels, std::uint32_t width_px,
                                    std::uint32_t height_px);

  /// Puts the edge's pixels in a band of the picture's rows.
  void paste(const Image& pixels, Image& band, std::uint32_t band_top_px) const;
};

}  // namespace druse::render
