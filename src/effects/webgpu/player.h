#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "effects/graph/playback.h"
#include "effects/webgpu/filter_runner.h"
#include "effects/webgpu/shader.h"

namespace druse::profile {
class StagedPass;
}

namespace druse::effects::graph {

/// Runs a program frame after frame. It owns what outlasts programs: the output, the pool of textures,
/// the arena of uniforms and the filters' kernels and scratch memory.
class Player {
 public:
  Player(gpu::Context& context, const Shape& output_shape, const GraphOptions& options);

  /// Compiling one of these may go on while frames are recorded.
  FilterKernels& kernels(Format format) { return kernels_[std::to_underlying(format)]; }

  /// Swaps in a program whose pipelines are compiled. All its passes run in the next frame.
  void load(Program program);
  /// Lets go of the program and of all that was made for it.
  void unload();
  const Program& program() const { return playback_.program(); }
  Playback& playback() { return playback_; }
  const Playback& playback() const { return playback_; }
  const Surface& surface(ResourceId id) const;
  const Surface& output() const { return output_; }
  std::uint64_t texture_bytes() const;

  /// Records the passes that are out of date, and returns how many.
  [[nodiscard]] Result<std::uint32_t> record(gpu::Encoder& encoder, profile::StagedPass& passes,
                                             const Clock& clock, profile::PassTimers* timers);

 private:
  /// Invalid once any of the resources is replaced, which gives it another id.
  struct Binding {
    std::array<std::uint64_t, Graph::kMaxShaderInputs + 2> resource_ids = {};
    gpu::BindGroup group;
  };
  struct PassState {
    std::uint32_t uniform_offset = 0;  ///< For a shader.
    std::uint32_t batch = 0;           ///< For a filter, in this frame's plan.
    std::vector<Binding> bindings;     ///< Most recent last. A host's textures take turns.
  };

  [[nodiscard]] Status upload(const Clock& clock);
  void write_uniforms(const Pass& pass, std::uint32_t offset);
  void reserve_scratch(std::uint64_t bytes);
  const gpu::BindGroup& bind(const Pass& pass, PassState& state);

  gpu::Context& context_;
  Surface output_;
  Surface blank_;  ///< Bound where a filter has no source.
  gpu::TexturePool pool_;
  gpu::Sampler clamp_sampler_;
  gpu::Sampler repeat_sampler_;
  std::array<FilterKernels, 2> kernels_;  ///< By format.
  gpu::Buffer scratch_;
  gpu::Buffer arena_;  ///< The clock, each shader's uniforms, and then the filters' plan.
  std::vector<std::byte> arena_bytes_;
  std::uint32_t plan_offset_ = 0;
  filter::FilterPlan plan_;

  Playback playback_;
  std::vector<Surface> slots_;
  std::vector<PassState> states_;
};

}  // namespace druse::effects::graph
