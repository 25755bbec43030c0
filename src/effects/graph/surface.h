#pragma once

#include <cstdint>
#include <string_view>

#include "druse/effects.h"
#include "gpu/context.h"
#include "gpu/pool.h"

namespace druse::effects::graph {

struct Shape {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Format format = Format::kRgba16Float;

  bool same_size(const Shape& other) const { return width == other.width && height == other.height; }
  bool operator==(const Shape&) const = default;
};

constexpr WGPUTextureFormat to_wgpu(Format format) {
  return format == Format::kRgba8 ? WGPUTextureFormat_RGBA8Unorm : WGPUTextureFormat_RGBA16Float;
}

/// A texture that any pass can read and write.
gpu::TextureSpec spec_of(const Shape& shape);
/// Fails for a size that the device cannot make.
[[nodiscard]] Status check_size(const gpu::Context& context, std::uint32_t width, std::uint32_t height);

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

}  // namespace druse::effects::graph
