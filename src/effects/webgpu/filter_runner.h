#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "filter/plan.h"
#include "gpu/context.h"
#include "profile/staged_pass.h"

namespace druse::effects {

inline constexpr std::size_t kMaxSourceTextures = 4;

/// What a batch reads and writes. All textures hold premultiplied sRGB.
struct FilterResources {
  /// Holds the plan's bytes, and has Uniform and Storage usage.
  const gpu::Buffer& upload;
  /// 2D views, which a source Slot's `layer` chooses between. Only the first must be set.
  std::array<const gpu::TextureView*, kMaxSourceTextures> sources;
  /// A 2D array view with Storage usage.
  const gpu::TextureView& results;
  WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;  ///< Of the results: this or RGBA16Float.
};

/// The compiled kernels for one format of results. Each is compiled when it is first needed. One
/// thread may compile some while another records with those that are compiled already.
class FilterKernels {
 public:
  FilterKernels(gpu::Context& context, WGPUTextureFormat format);

  [[nodiscard]] Result<const gpu::ComputePipeline*> pipeline(filter::Kernel kernel);
  /// `scratch` has Storage usage, and holds the scratch_bytes() of the plans that run with the group.
  gpu::BindGroup bind(const FilterResources& resources, const gpu::Buffer& scratch) const;
  [[nodiscard]] Status record(profile::StagedPass& staged, std::string_view label,
                              const filter::FilterPlan& plan, std::uint32_t batch,
                              const gpu::BindGroup& group);

 private:
  gpu::Context& context_;  ///< Kept alive by the layout.
  WGPUTextureFormat format_;
  gpu::BindGroupLayout layout_;
  std::array<gpu::ComputePipeline, filter::kKernelCount> pipelines_;
};

/// Records planned batches, and owns the memory for their intermediate pictures.
class FilterRunner {
 public:
  /// It keeps the bind groups of the `cached_bindings` sets of resources that were used last, and with
  /// them those resources.
  explicit FilterRunner(gpu::Context& context, std::size_t cached_bindings = 4);

  /// It is the stage "filter". Once warm it creates and allocates nothing.
  [[nodiscard]] Status record(profile::StagedPass& staged, const filter::FilterPlan& plan,
                              std::uint32_t batch, const FilterResources& resources);
  /// Lets go of the intermediate memory and of every resource that was recorded with.
  void trim();

  std::uint64_t scratch_bytes() const { return scratch_.size(); }

 private:
  struct Bindings {
    std::array<std::uint64_t, kMaxSourceTextures + 2> resource_ids = {};
    gpu::BindGroup group;
    std::uint64_t last_use = 0;
  };

  FilterKernels& kernels(WGPUTextureFormat format);
  const gpu::BindGroup& bind(const FilterResources& resources);

  std::shared_ptr<gpu::Context> context_;
  std::array<std::unique_ptr<FilterKernels>, 2> kernels_;
  gpu::Buffer scratch_;
  std::vector<Bindings> bindings_;
  std::uint64_t uses_ = 0;
};

}  // namespace druse::effects
