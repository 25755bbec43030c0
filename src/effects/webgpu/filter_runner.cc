#include "effects/webgpu/filter_runner.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/try.h"
#include "effects/kernels/blur.wgsl.h"
#include "effects/kernels/convolve_matrix.wgsl.h"
#include "effects/kernels/displacement_map.wgsl.h"
#include "effects/kernels/lighting.wgsl.h"
#include "effects/kernels/morphology.wgsl.h"
#include "effects/kernels/program.wgsl.h"
#include "effects/kernels/tiling.wgsl.h"
#include "effects/kernels/turbulence.wgsl.h"
#include "filter/quads.h"

namespace druse::effects {
namespace {

constexpr std::uint64_t kLeastScratchBytes = 1U << 20U;
constexpr std::uint32_t kMostWorkgroupsInRow = 65535;

struct KernelSource {
  std::string_view label;
  gpu::ShaderSource rgba8;
  gpu::ShaderSource rgba16_float;
};

constexpr std::array<KernelSource, filter::kKernelCount> kKernelSources = {{
    {"filter program", wgsl::kProgramRgba8, wgsl::kProgramRgba16Float},
    {"filter blur", wgsl::kBlurRgba8, wgsl::kBlurRgba16Float},
    {"filter morphology", wgsl::kMorphologyRgba8, wgsl::kMorphologyRgba16Float},
    {"filter convolve matrix", wgsl::kConvolveMatrixRgba8, wgsl::kConvolveMatrixRgba16Float},
    {"filter displacement map", wgsl::kDisplacementMapRgba8, wgsl::kDisplacementMapRgba16Float},
    {"filter lighting", wgsl::kLightingRgba8, wgsl::kLightingRgba16Float},
    {"filter tile", wgsl::kTilingRgba8, wgsl::kTilingRgba16Float},
    {"filter turbulence", wgsl::kTurbulenceRgba8, wgsl::kTurbulenceRgba16Float},
}};

bool is_half_float(WGPUTextureFormat format) { return format == WGPUTextureFormat_RGBA16Float; }

const gpu::ShaderSource& shader_of(filter::Kernel kernel, WGPUTextureFormat format) {
  const KernelSource& source = kKernelSources[std::to_underlying(kernel)];
  return is_half_float(format) ? source.rgba16_float : source.rgba8;
}

const gpu::TextureView& source_of(const FilterResources& resources, std::size_t index) {
  return *resources.sources[resources.sources[index] != nullptr ? index : 0];
}

}  // namespace

FilterKernels::FilterKernels(gpu::Context& context, WGPUTextureFormat format)
    : context_(context),
      format_(format),
      // The kernels share one bind group. The program has all the bindings of the others.
      layout_(context.create_bind_group_layout("filter",
                                               shader_of(filter::Kernel::kProgram, format).groups[0])) {}

Result<const gpu::ComputePipeline*> FilterKernels::pipeline(filter::Kernel kernel) {
  gpu::ComputePipeline& pipeline = pipelines_[std::to_underlying(kernel)];
  if (pipeline) return &pipeline;
  auto created =
      context_.create_compute_pipeline(kKernelSources[std::to_underlying(kernel)].label,
                                       shader_of(kernel, format_).text, {.layouts = {layout_.get()}});
  DRUSE_TRY(created);
  pipeline = std::move(*created);
  return &pipeline;
}

gpu::BindGroup FilterKernels::bind(const FilterResources& resources, const gpu::Buffer& scratch) const {
  const std::uint64_t readable =
      std::min(resources.upload.size(), context_.limits().maxStorageBufferBindingSize);
  using Bindings = wgsl::ProgramBindings;
  return context_.create_bind_group(
      "filter", layout_,
      {{Bindings::kHeader, resources.upload, 0, sizeof(filter::packed::DispatchHeader)},
       {Bindings::kUpload, resources.upload, 0, readable},
       {Bindings::kScratch, scratch},
       {Bindings::kResults, resources.results},
       {Bindings::kSource0, source_of(resources, 0)},
       {Bindings::kSource1, source_of(resources, 1)},
       {Bindings::kSource2, source_of(resources, 2)},
       {Bindings::kSource3, source_of(resources, 3)}});
}

Status FilterKernels::record(profile::StagedPass& staged, std::string_view label,
                             const filter::FilterPlan& plan, std::uint32_t batch,
                             const gpu::BindGroup& group) {
  for (const filter::FilterPlan::Dispatch& dispatch : plan.dispatches(batch)) {
    auto compiled = pipeline(dispatch.kernel);
    DRUSE_TRY(compiled);
    staged.add_work(static_cast<std::uint64_t>(dispatch.work));
    gpu::ComputePass& pass = staged.stage(label);
    pass.set_pipeline(**compiled);
    pass.set_bind_group(0, group, {static_cast<std::uint32_t>(dispatch.header_offset)});
    const std::uint32_t rows = (dispatch.tiles + kMostWorkgroupsInRow - 1) / kMostWorkgroupsInRow;
    pass.dispatch((dispatch.tiles + rows - 1) / rows, rows);
  }
  return {};
}

FilterRunner::FilterRunner(gpu::Context& context, std::size_t cached_bindings)
    : context_(context.shared_from_this()), bindings_(std::max<std::size_t>(cached_bindings, 1)) {}

Status FilterRunner::record(profile::StagedPass& staged, const filter::FilterPlan& plan, std::uint32_t batch,
                            const FilterResources& resources) {
  const std::uint64_t wanted = std::bit_ceil(std::max(plan.scratch_bytes(), kLeastScratchBytes));
  if (scratch_.size() < wanted) {
    trim();
    scratch_ = context_->create_buffer("filter scratch", wanted, WGPUBufferUsage_Storage);
  }
  return kernels(resources.format).record(staged, "filter", plan, batch, bind(resources));
}

void FilterRunner::trim() {
  scratch_ = {};
  for (Bindings& bindings : bindings_) bindings = {};
}

FilterKernels& FilterRunner::kernels(WGPUTextureFormat format) {
  std::unique_ptr<FilterKernels>& kernels = kernels_[is_half_float(format) ? 1 : 0];
  if (!kernels) kernels = std::make_unique<FilterKernels>(*context_, format);
  return *kernels;
}

const gpu::BindGroup& FilterRunner::bind(const FilterResources& resources) {
  const auto source = [&](std::size_t index) { return source_of(resources, index).id(); };
  const std::array ids = {
      resources.upload.id(), resources.results.id(), source(0), source(1), source(2), source(3)};
  auto found = std::ranges::find(bindings_, ids, &Bindings::resource_ids);
  if (found == bindings_.end()) {
    found = std::ranges::min_element(bindings_, {}, &Bindings::last_use);
    found->resource_ids = ids;
    found->group = kernels(resources.format).bind(resources, scratch_);
  }
  found->last_use = ++uses_;
  return found->group;
}

}  // namespace druse::effects
