#include "render/target.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "druse/renderer.h"
#include "render/picture_reader.h"

namespace druse {

Result<Target> Target::create(const Device& device, std::uint32_t width_px, std::uint32_t height_px) {
  gpu::Context& context = device.context();
  // Tile coordinates and the copy that reads a target back are sized for WebGPU's default limit.
  const std::uint32_t most = std::min(context.limits().maxTextureDimension2D, 8192U);
  if (width_px == 0 || height_px == 0)
    return fail(ErrorCode::kInvalidArgument, "a target needs at least one pixel");
  if (std::max(width_px, height_px) > most) {
    return fail(ErrorCode::kLimit, formatted("a target of {} x {} px is past the limit of {} px a side; "
                                             "Renderer::snapshot() draws larger pictures",
                                             width_px, height_px, most));
  }
  auto state = std::make_shared<render::TargetState>(context.shared_from_this());
  state->pixels.texture = context.create_texture(
      "target", {.width = width_px,
                 .height = height_px,
                 .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding |
                          WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc});
  state->pixels.view = context.create_view(state->pixels.texture);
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

Result<Image> Target::read() const {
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
  const auto readback = ring.wait_oldest();
  if (!readback || readback->bytes.empty()) return fail(ErrorCode::kGpu, "the pixel could not be read back");
  const auto channel = [&](std::size_t index) { return static_cast<float>(readback->bytes[index]); };
  const float alpha = std::max(channel(3), 1.0F);
  return Color{channel(0) / alpha, channel(1) / alpha, channel(2) / alpha, channel(3) / 255};
}

}  // namespace druse
