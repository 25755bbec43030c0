#include "effects/webgpu/reader.h"

#include <cstring>
#include <string>

#include "base/try.h"
#include "effects/graph/half_float.h"
#include "effects/graph/shaders/to_straight.wgsl.h"
#include "profile/staged_pass.h"

namespace druse::effects::graph {
namespace {

constexpr std::string_view kLabel = "read back";

}  // namespace

Result<gpu::ComputePipeline> compile_reader(gpu::Context& context, Format format) {
  // WGSL has no way to leave the format of a storage texture open.
  constexpr std::string_view kEightBits = "rgba8unorm";
  std::string text(wgsl::kToStraight.text);
  if (format == Format::kRgba16Float) text.replace(text.find(kEightBits), kEightBits.size(), "rgba16float");
  return context.create_compute_pipeline(kLabel, text);
}

Reader::Reader(gpu::Context& context, const gpu::ComputePipeline& pipeline, const Surface& surface,
               Format format, std::uint32_t frames)
    : pipeline_(pipeline),
      straight_(Surface::writable(context, kLabel,
                                  {surface.texture().width(), surface.texture().height(), format})),
      group_(context.create_bind_group(kLabel, context.layout_of(pipeline),
                                       {{wgsl::ToStraightBindings::kPicture, surface.view()},
                                        {wgsl::ToStraightBindings::kStraight, straight_.view()}})),
      stride_(gpu::padded_row_bytes(surface.texture().width() * (format == Format::kRgba8 ? 4 : 8))),
      ring_(context, kLabel, std::uint64_t{stride_} * surface.texture().height(), frames) {}

void Reader::record(gpu::Encoder& encoder, profile::StagedPass& passes) {
  const gpu::Texture& texture = straight_.texture();
  gpu::ComputePass& pass = passes.stage(kLabel);
  pass.set_pipeline(pipeline_);
  pass.set_bind_group(0, group_);
  pass.dispatch(wgsl::kToStraight.workgroups_for(texture.width(), 0),
                wgsl::kToStraight.workgroups_for(texture.height(), 1));
  passes.end();
  encoder.copy_texture_to_buffer(texture, {.width = texture.width(), .height = texture.height()},
                                 *ring_.acquire(), stride_);
}

template <typename Channel>
Result<bool> Reader::try_copy(std::vector<Channel>& pixels) {
  auto bytes = ring_.try_read();
  DRUSE_TRY(bytes);
  if (!*bytes) return false;
  const std::size_t row_channels = std::size_t{straight_.texture().width()} * 4;
  pixels.resize(row_channels * straight_.texture().height());
  for (std::size_t y = 0; y < straight_.texture().height(); ++y) {
    std::memcpy(&pixels[y * row_channels], &(**bytes)[y * stride_], row_channels * sizeof(Channel));
  }
  return true;
}

Result<bool> Reader::try_collect(Image& image) {
  Result<bool> has_arrived = try_copy(image.pixels);
  if (has_arrived && *has_arrived) {
    image.width = straight_.texture().width();
    image.height = straight_.texture().height();
  }
  return has_arrived;
}

Status Reader::collect_deep(std::vector<std::uint16_t>& pixels) {
  for (;; ring_.wait()) {
    Result<bool> has_arrived = try_copy(pixels);
    DRUSE_TRY(has_arrived);
    if (*has_arrived) break;
  }
  half_to_unorm(pixels);
  return {};
}

Status Reader::collect(Image& image) {
  for (;; ring_.wait()) {
    Result<bool> has_arrived = try_collect(image);
    DRUSE_TRY(has_arrived);
    if (*has_arrived) return {};
  }
}

}  // namespace druse::effects::graph
