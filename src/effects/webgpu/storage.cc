// The sources and feedback targets of a graph on a device.
#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "effects/webgpu/device_state.h"

namespace druse::effects::graph {
namespace {

constexpr std::size_t kEarlierTextures = 3;
/// Those whose texels are sRGB values as they stand, and can be filtered.
constexpr std::array kHostFormats = {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_BGRA8Unorm,
                                     WGPUTextureFormat_RGB10A2Unorm, WGPUTextureFormat_RGBA16Float};

Result<Surface> share(DeviceState& state, WGPUTexture raw) {
  if (raw == nullptr) return fail(ErrorCode::kInvalidArgument, "the texture is null");
  gpu::Texture texture = state.context.share_texture(raw);
  if ((texture.spec().usage & WGPUTextureUsage_TextureBinding) == 0) {
    return fail(ErrorCode::kInvalidArgument, "the texture needs TextureBinding usage");
  }
  if (!std::ranges::contains(kHostFormats, texture.spec().format)) {
    return fail(ErrorCode::kUnsupported,
                "the texture's format is not RGBA8Unorm, BGRA8Unorm, RGB10A2Unorm or RGBA16Float");
  }
  return Surface::readable(state.context, std::move(texture));
}

}  // namespace

Status DeviceState::create_storage(Node& node, const Shape& shape) {
  constexpr WGPUTextureUsage kUploaded = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst;
  const std::string& label = node.options.label;
  node.storage = std::make_shared<TextureStorage>(
      node.kind == Node::Kind::kFeedback
          ? Surface::writable(context, label, shape)
          : Surface::readable(context, context.create_texture(label, {shape.width, shape.height,
                                                                      to_wgpu(shape.format), kUploaded})));
  return {};
}

void DeviceState::write_pixels(Node& node, std::span<const std::byte> pixels) {
  const gpu::Texture& texture = textures_of(node).surface.texture();
  context.write_texture(texture, {.width = texture.width(), .height = texture.height()}, pixels);
  uploaded = true;
}

Status DeviceState::attach_source(Node& node) {
  const auto* source = dynamic_cast<const TextureSource*>(node.source.get());
  return give_texture(node, source != nullptr ? source->texture() : nullptr);
}

Status DeviceState::give_texture(Node& node, WGPUTexture texture) {
  if (!node.storage) {
    return share(*this, texture).transform([&](Surface surface) {
      node.stored_shape = {surface.texture().width(), surface.texture().height()};
      node.storage = std::make_shared<TextureStorage>(std::move(surface));
    });
  }
  Surface& present = textures_of(node).surface;
  // The node's reference keeps an address from being reused while it is compared.
  const auto raw = [](const Surface& surface) { return surface.texture().get(); };
  if (raw(present) == texture) return {};
  std::vector<Surface>& earlier = textures_of(node).earlier_textures;
  auto known = std::ranges::find(earlier, texture, raw);
  if (known == earlier.end()) {
    Result<Surface> surface = share(*this, texture);
    DRUSE_TRY(surface);
    const gpu::Texture& before = present.texture();
    if (surface->texture().width() != before.width() || surface->texture().height() != before.height()) {
      return fail(ErrorCode::kInvalidArgument,
                  formatted("\"{}\" takes textures of {} x {} px", node.options.label, before.width(),
                            before.height()));
    }
    if (earlier.size() == kEarlierTextures) earlier.erase(earlier.begin());
    known = earlier.insert(earlier.end(), std::move(*surface));
  }
  std::swap(*known, present);
  std::rotate(known, known + 1, earlier.end());
  return {};
}

}  // namespace druse::effects::graph
