#pragma once

#include <cstdint>
#include <vector>

#include "effects/webgpu/surface.h"
#include "gpu/encoder.h"
#include "gpu/readback.h"

namespace druse::profile {
class StagedPass;
}

namespace druse::effects::graph {

[[nodiscard]] Result<gpu::ComputePipeline> compile_reader(gpu::Context& context, Format format);

/// Brings one surface back to the CPU with straight alpha, several frames at a time.
class Reader {
 public:
  /// The pipeline is compile_reader()'s for the format, and outlives the reader.
  Reader(gpu::Context& context, const gpu::ComputePipeline& pipeline, const Surface& surface, Format format,
         std::uint32_t frames);

  /// There must be room for another frame. It ends the open pass.
  void record(gpu::Encoder& encoder, profile::StagedPass& passes);
  void submitted(gpu::SubmissionIndex submission) { ring_.map(submission); }
  std::size_t in_flight() const { return ring_.in_flight(); }
  /// Takes the oldest frame in flight, or returns false while that is on its way.
  [[nodiscard]] Result<bool> try_collect(Image& image);
  /// The same, but waits for it.
  [[nodiscard]] Status collect(Image& image);
  /// The same for Format::kRgba16Float, as numbers from 0 to 65,535.
  [[nodiscard]] Status collect_deep(std::vector<std::uint16_t>& pixels);

 private:
  template <typename Channel>
  Result<bool> try_copy(std::vector<Channel>& pixels);

  const gpu::ComputePipeline& pipeline_;
  Surface straight_;
  gpu::BindGroup group_;
  std::uint32_t stride_;
  gpu::ReadbackRing ring_;
};

}  // namespace druse::effects::graph
