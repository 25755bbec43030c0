#include "effects/graph/reader.h"

#include <cstring>

#include "base/try.h"
#include "effects/graph/shaders/to_straight.wgsl.h"
#include "profile/staged_pass.h"

namespace druse::effects::graph {
namespace {

constexpr std::string_view kLabel = "read back";
constexpr std::uint32_t kBytesPerPixel = 4;

}  // namespace

Result<gpu::ComputePipeline> compile_reader(gpu::Context& context) {
  return context.create_compute_pipeline(kLabel, wgsl::kToStraight.text);
}

Reader::Reader(gpu::Context& context, const gpu::ComputePipeline& pipeline, const Surface& surface,
               std::uint32_t frames)
    : pipeline_(pipeline),
      straight_(Surface::writable(context, kLabel,
                                  {surface.texture().width(), surface.texture().height(), Format::kRgba8})),
      group_(context.create_bind_group(kLabel, context.layout_of(pipeline),
                                       {{wgsl::ToStraightBindings::kPicture, surface.view()},
                                        {wgsl::ToStraightBindings::kStraight, straight_.view()}})),
      stride_(gpu::padded_row_bytes(surface.texture().width() * kBytesPerPixel)),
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

Result<bool> Reader::try_collect(Image& image) {
  auto bytes = ring_.try_read();
  DRUSE_TRY(bytes);
  if (!*bytes) return false;
  image.width = straight_.texture().width();
  image.height = straight_.texture().height();
  const std::size_t row_bytes = std::size_t{image.width} * kBytesPerPixel;
  image.pixels.resize(row_bytes * image.height);
  for (std::size_t y = 0; y < image.height; ++y) {
    std::memcpy(&image.pixels[y * row_bytes], &(**bytes)[y * stride_], row_bytes);
  }
  return true;
}

Status Reader::collect(Image& image) {
  for (;; ring_.wait()) {
    Result<bool> has_arrived = try_collect(image);
    DRUSE_TRY(has_arrived);
    if (*has_arrived) return {};
  }
}

}  // namespace druse::effects::graph
