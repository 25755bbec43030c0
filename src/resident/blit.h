#pragma once

#include <memory>

#include "druse/host_texture.h"
#include "druse/result.h"
#include "gpu/pool.h"

namespace druse::resident {

/// Draws one premultiplied sRGB texture into hosts' textures.
class Blitter {
 public:
  /// `source` must outlive it.
  Blitter(gpu::Context& context, const gpu::ViewedTexture& source);

  /// Creates nothing after the device's first blit of each format and mode.
  [[nodiscard]] Status record(WGPUCommandEncoder encoder, const HostTexture& destination,
                              const BlitOptions& options);

 private:
  struct Pipelines;

  gpu::Context& context_;
  const gpu::Texture& source_;
  std::shared_ptr<Pipelines> pipelines_;
  gpu::BindGroup group_;
};

}  // namespace druse::resident
