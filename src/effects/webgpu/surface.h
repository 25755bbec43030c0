#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "effects/graph/node.h"
#include "gpu/context.h"
#include "gpu/pool.h"

namespace druse::effects::graph {

constexpr WGPUTextureFormat to_wgpu(Format format) {
  return format == Format::kRgba8 ? WGPUTextureFormat_RGBA8Unorm : WGPUTextureFormat_RGBA16Float;
}

/// A texture that any pass can read and write.
gpu::TextureSpec spec_of(const Shape& shape);

/// A texture with the views that passes bind.
struct Surface {
  gpu::TexturePool::Lease lease;
  gpu::TextureView layers;  ///< As an array, which is how filters write. Empty if it is only read.

  static Surface readable(gpu::Context& context, gpu::Texture texture);
  static Surface writable(gpu::Context& context, gpu::TexturePool::Lease lease);
  static Surface writable(gpu::Context& context, std::string_view label, const Shape& shape);

  const gpu::Texture& texture() const { return lease->texture; }
  const gpu::TextureView& view() const { return lease->view; }
};

/// What a source or a feedback target holds on a device.
struct TextureStorage final : Storage {
  explicit TextureStorage(Surface first) : surface(std::move(first)) {}

  Surface surface;
  std::vector<Surface> earlier_textures;  ///< A host's, most recent last.
  bool recorded = false;                  ///< The source has drawn in the frame being recorded.
};

inline TextureStorage& textures_of(const Node& node) { return static_cast<TextureStorage&>(*node.storage); }

}  // namespace druse::effects::graph
