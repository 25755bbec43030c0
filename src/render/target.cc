#include "render/target.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "druse/renderer.h"
#include "render/picture_reader.h"

namespace druse {
namespace {

Status check_size(const gpu::Context& context, std::uint32_t width_px, std::uint32_t height_px) {
  // Tile coordinates and the copy that reads a target back are sized for WebGPU's default limit.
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

Status require_usage(const gpu::Texture& texture, WGPUTextureUsage usage, std::string_view name) {
  if ((texture.spec().usage & usage) != 0) return {};
  return fail(ErrorCode::kInvalidArgument, formatted("the target's texture needs {} usage for this", name));
}

}  // namespace

Result<std::shared_ptr<render::TargetState>> render::create_target(gpu::Context& context,
                                                                   std::uint32_t width_px,
                                                                   std::uint32_t height_px) {
  DRUSE_TRY(check_size(context, width_px, height_px));
  auto state = std::make_shared<render::TargetState>(context.shared_from_this());
  state->pixels.texture = context.create_texture(
      "target", {.width = width_px,
                 .height = height_px,
                 .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
                          WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc});
  state->pixels.view = context.create_view(state->pixels.texture);
  DRUSE_TRY(context.take_error());
  return state;
}

Result<Target> Target::create(const Device& device, std::uint32_t width_px, std::uint32_t height_px) {
  return render::create_target(device.context(), width_px, height_px).transform([](auto state) {
    return Target(std::move(state));
  });
}

Result<Target> Target::adopt(const Device& device, WGPUTexture texture) {
  if (texture == nullptr) return fail(ErrorCode::kInvalidArgument, "the texture to adopt is null");
  gpu::Context& context = device.context();
  auto state = std::make_shared<render::TargetState>(context.shared_from_this());
  state->pixels.texture = context.share_texture(texture);
  const gpu::TextureSpec& spec = state->pixels.texture.spec();
  if (spec.format != WGPUTextureFormat_RGBA8Unorm || (spec.usage & WGPUTextureUsage_StorageBinding) == 0) {
    return fail(ErrorCode::kUnsupported,
                "only an RGBA8Unorm texture with StorageBinding usage can be a target; Target::blit() draws "
                "into others");
  }
  DRUSE_TRY(check_size(context, spec.width, spec.height));
  state->pixels.view = context.create_view(
      state->pixels.texture, {.dimension = WGPUTextureViewDimension_2D, .layers = 1, .mip_levels = 1});
  DRUSE_TRY(context.take_error());
  return Target(std::move(state));
}

Target::Target(std::shared_ptr<render::TargetState> state) : state_(std::move(state)) {}
Target::~Target() = default;
Target::Target(Target&& other) noexcept = default;
Target& Target::operator=(Target&& other) noexcept = default;

std::uint32_t Target::width() const { return state_->pixels.texture.width(); }
std::uint32_t Target::height() const { return state_->pixels.texture.height(); }
WGPUTexture Target::texture() const { return state_->pixels.texture.get(); }
void Target::invalidate() { ++state_->generation; }

Status Target::blit(WGPUCommandEncoder encoder, const HostTexture& destination,
                    const BlitOptions& options) const {
  DRUSE_TRY(require_usage(state_->pixels.texture, WGPUTextureUsage_TextureBinding, "TextureBinding"));
  if (!state_->blitter) state_->blitter.emplace(*state_->context, state_->pixels);
  return state_->blitter->record(encoder, destination, options);
}

Result<Image> Target::read() const {
  DRUSE_TRY(require_usage(state_->pixels.texture, WGPUTextureUsage_TextureBinding, "TextureBinding"));
  gpu::Context& context = *state_->context;
  render::PictureReader reader(context, state_->pixels);
  gpu::Encoder encoder(context);
  DRUSE_TRY(reader.record(encoder));
  DRUSE_TRY(context.submit(encoder));
  Image image = {width(), height(), std::vector<std::uint8_t>(std::size_t{width()} * height() * 4)};
  DRUSE_TRY(reader.read(image));
  return image;
}

Result<Color> Target::read_pixel(std::uint32_t x, std::uint32_t y) const {
  DRUSE_TRY(require_usage(state_->pixels.texture, WGPUTextureUsage_CopySrc, "CopySrc"));
  if (x >= width() || y >= height()) {
    return fail(ErrorCode::kInvalidArgument, formatted("the pixel ({}, {}) is outside the target", x, y));
  }
  gpu::Context& context = *state_->context;
  gpu::ReadbackRing& ring =
      state_->one_pixel ? *state_->one_pixel : state_->one_pixel.emplace(context, "pixel", 4, 1);
  gpu::Encoder encoder(context);
  encoder.copy_texture_to_buffer(state_->pixels.texture, {x, y, 1, 1}, *ring.acquire(),
                                 gpu::padded_row_bytes(4));
  const auto submission = context.submit(encoder);
  DRUSE_TRY(submission);
  ring.map(*submission);
  auto bytes = ring.read_oldest();
  DRUSE_TRY(bytes);
  const auto channel = [&](std::size_t index) { return static_cast<float>((*bytes)[index]); };
  const float alpha = std::max(channel(3), 1.0F);
  return Color{channel(0) / alpha, channel(1) / alpha, channel(2) / alpha, channel(3) / 255};
}

}  // namespace druse
