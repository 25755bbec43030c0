#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "druse/geometry.h"
#include "gpu/pool.h"
#include "gpu/readback.h"
#include "render/blit.h"

namespace druse::render {

/// What a Target holds.
struct TargetState {
  std::shared_ptr<gpu::Context> context;
  gpu::ViewedTexture pixels;
  std::optional<gpu::ReadbackRing> one_pixel;
  std::optional<Blitter> blitter;
  bool is_read_once = false;  ///< A snapshot's, so nothing need be made ready for later frames.
  /// For a part of a larger picture, where it lies in that.
  std::optional<Point> part_origin;
  /// Rises with each Target::invalidate().
  std::uint64_t generation = 0;
  /// Held by whatever drew the pixels last, so that it can tell when another has drawn since.
  std::weak_ptr<void> drawn_by;
};

Result<std::shared_ptr<TargetState>> create_target(gpu::Context& context, std::uint32_t width_px,
                                                   std::uint32_t height_px);

}  // namespace druse::render
