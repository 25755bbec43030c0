#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "cpu_filter/filter_pictures.h"
#include "druse/device.h"
#include "effects/webgpu/filter_runner.h"
#include "gpu/read_texture.h"

namespace druse::effects {

inline const Device& shared_device() {
  static const Device device = Device::create().value();
  return device;
}

using test::Picture;
using test::Pixel;

/// Runs filter jobs from one picture to another, as the renderer does.
class FilterRig {
 public:
  static FilterRig& shared() {
    static FilterRig rig;
    return rig;
  }

  Picture run(const Picture& source, std::span<const filter::FilterJob> jobs,
              std::uint64_t max_scratch_bytes = filter::FilterPlan::kMaxScratchBytes) {
    filter::FilterPlan plan(max_scratch_bytes);
    context_.write_texture(canvas_, kRegion, std::as_bytes(std::span(source.bytes)));
    submit(plan, jobs);
    return {druse::test::read_texture(context_, results_, kRegion)};
  }

  void submit(filter::FilterPlan& plan, std::span<const filter::FilterJob> jobs) {
    constexpr std::uint64_t kOffset = 512;
    plan.clear();
    const std::uint32_t batch = plan.add_batch(jobs);
    context_.write_buffer(upload_, kOffset, plan.bytes(kOffset));
    gpu::Encoder encoder(context_);
    {
      profile::StagedPass pass(encoder, nullptr);
      const Status recorded = runner_.record(pass, plan, batch, {upload_, {&canvas_view_}, results_view_});
      if (!recorded) throw std::runtime_error(to_string(recorded.error()));
    }
    const auto submitted = context_.submit(encoder);
    if (!submitted) throw std::runtime_error(to_string(submitted.error()));
  }

 private:
  static constexpr gpu::TextureRegion kRegion = {.width = Picture::kSize, .height = Picture::kSize};

  gpu::Texture texture(WGPUTextureUsage usage) {
    return context_.create_texture("test",
                                   {.width = Picture::kSize, .height = Picture::kSize, .usage = usage});
  }

  gpu::Context& context_ = shared_device().context();
  FilterRunner runner_{context_};
  gpu::Buffer upload_ = context_.create_buffer(
      "upload", 1U << 21U, WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst);
  gpu::Texture canvas_ = texture(WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst);
  gpu::Texture results_ = texture(WGPUTextureUsage_StorageBinding | WGPUTextureUsage_CopySrc);
  gpu::TextureView canvas_view_ = context_.create_view(canvas_);
  gpu::TextureView results_view_ =
      context_.create_view(results_, {.dimension = WGPUTextureViewDimension_2DArray});
};

}  // namespace druse::effects
