#include "resident/texture_surface.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"

namespace druse::resident {
namespace {

Status check_size(const gpu::Context& context, std::uint32_t width_px, std::uint32_t height_px) {
  // Shaders' coordinates, and the copy that reads a target back, are sized for WebGPU's default limit.
  const std::uint32_t most = std::min(context.limits().maxTextureDimension2D, 8192U);
  if (width_px == 0 || height_px == 0)
    return fail(ErrorCode::kInvalidArgument, "a target needs at least one pixel");
  if (std::max(width_px, height_px) > most) {
    return fail(ErrorCode::kLimit, formatted("a target of {} x {} px is past the limit of {} px a side; "
                                             "Renderer::snapshot() draws larger pictures",
                                             width_px, height_px, most));
  }
  return {};
}

Result<std::shared_ptr<TextureSurface>> surface_of(gpu::Context& context, gpu::Texture texture) {
  auto surface = std::make_shared<TextureSurface>(context, std::move(texture));
  DRUSE_TRY(context.take_creation_error());
  return surface;
}

}  // namespace

TextureSurface::TextureSurface(gpu::Context& device, gpu::Texture texture)
    : Surface(texture.width(), texture.height()), context(device), pixels{std::move(texture)} {
  pixels.view = context.create_view(pixels.texture,
                                    {.dimension = WGPUTextureViewDimension_2D, .layers = 1, .mip_levels = 1});
}

Result<std::shared_ptr<TextureSurface>> TextureSurface::create(gpu::Context& context, std::uint32_t width_px,
                                                               std::uint32_t height_px) {
  DRUSE_TRY(check_size(context, width_px, height_px));
  constexpr WGPUTextureUsage kUsage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
                                      WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc;
  return surface_of(
      context, context.create_texture("target", {.width = width_px, .height = height_px, .usage = kUsage}));
}

Result<std::shared_ptr<TextureSurface>> TextureSurface::adopt(gpu::Context& context, WGPUTexture texture) {
  if (texture == nullptr) return fail(ErrorCode::kInvalidArgument, "the texture to adopt is null");
  gpu::Texture shared = context.share_texture(texture);
  const gpu::TextureSpec& spec = shared.spec();
  if (spec.format != WGPUTextureFormat_RGBA8Unorm || (spec.usage & WGPUTextureUsage_StorageBinding) == 0) {
    return fail(ErrorCode::kUnsupported,
                "only an RGBA8Unorm texture with StorageBinding usage can be a target; Target::blit() draws "
                "into others");
  }
  DRUSE_TRY(check_size(context, spec.width, spec.height));
  return surface_of(context, std::move(shared));
}

}  // namespace druse::resident
