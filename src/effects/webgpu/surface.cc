#include "effects/webgpu/surface.h"

#include <memory>
#include <utility>

namespace druse::effects::graph {

gpu::TextureSpec spec_of(const Shape& shape) {
  return {shape.width, shape.height, to_wgpu(shape.format),
          WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
              WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc};
}

Surface Surface::readable(gpu::Context& context, gpu::Texture texture) {
  gpu::TextureView view =
      context.create_view(texture, {.dimension = WGPUTextureViewDimension_2D, .layers = 1, .mip_levels = 1});
  return {std::make_shared<gpu::ViewedTexture>(std::move(texture), std::move(view))};
}

Surface Surface::writable(gpu::Context& context, gpu::TexturePool::Lease lease) {
  gpu::TextureView layers =
      context.create_view(lease->texture, {.dimension = WGPUTextureViewDimension_2DArray});
  return {std::move(lease), std::move(layers)};
}

Surface Surface::writable(gpu::Context& context, std::string_view label, const Shape& shape) {
  return writable(context, readable(context, context.create_texture(label, spec_of(shape))).lease);
}

}  // namespace druse::effects::graph
