#include "effects/filter_runner.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "effects/blend.wgsl.h"
#include "filter/quads.h"
#include "effects/filter/shaders/blur.wgsl.h"
#include "effects/filter/shaders/convolve_matrix.wgsl.h"
#include "effects/filter/shaders/displacement_map.wgsl.h"
#include "effects/filter/shaders/filter_step.wgsl.h"
#include "effects/filter/shaders/lighting.wgsl.h"
#include "effects/filter/shaders/morphology.wgsl.h"
#include "effects/filter/shaders/program.wgsl.h"
#include "effects/filter/shaders/tiling.wgsl.h"
#include "effects/filter/shaders/turbulence.wgsl.h"

namespace druse::effects {
namespace {

constexpr std::uint64_t kLeastScratchBytes = 1U << 20U;
constexpr std::uint32_t kMostWorkgroupsInRow = 65535;

struct KernelSource {
  std::string_view label;
  std::string_view text;
};

constexpr std::array<KernelSource, filter::kKernelCount> kKernelSources = {{
    {"filter program", wgsl::kProgram},
    {"filter blur", wgsl::kBlur},
    {"filter morphology", wgsl::kMorphology},
    {"filter convolve matrix", wgsl::kConvolveMatrix},
    {"filter displacement map", wgsl::kDisplacementMap},
    {"filter lighting", wgsl::kLighting},
    {"filter tile", wgsl::kTiling},
    {"filter turbulence", wgsl::kTurbulence},
}};

bool is_half_float(WGPUTextureFormat format) { return format == WGPUTextureFormat_RGBA16Float; }

const gpu::TextureView& source_of(const FilterResources& resources, std::size_t index) {
  return *resources.sources[resources.sources[index] != nullptr ? index : 0];
}

}  // namespace

FilterKernels::FilterKernels(gpu::Context& context, WGPUTextureFormat format)
    : context_(context),
      format_(format),
      layout_(context.create_bind_group_layout(
          "filter",
          {gpu::slot::dynamic_uniform(0), gpu::slot::read_only_storage(1), gpu::slot::storage(2),
           gpu::slot::storage_texture(3, format, WGPUTextureViewDimension_2DArray), gpu::slot::texture(4),
           gpu::slot::texture(5), gpu::slot::texture(6), gpu::slot::texture(7)})) {}

Result<const gpu::ComputePipeline*> FilterKernels::pipeline(filter::Kernel kernel) {
  gpu::ComputePipeline& pipeline = pipelines_[std::to_underlying(kernel)];
  if (pipeline) return &pipeline;
  const KernelSource& source = kKernelSources[std::to_underlying(kernel)];
  const bool program = kernel == filter::Kernel::kProgram;
  const std::string text =
      formatted("{}{}{}const WRITES_RESULTS = {};\nalias Results = texture_storage_2d_array<{}, write>;",
                source.text, wgsl::kFilterStep, program ? wgsl::kBlend : "", program,
                is_half_float(format_) ? "rgba16float" : "rgba8unorm");
  auto created = context_.create_compute_pipeline(source.label, text, {.layouts = {layout_.get()}});
  DRUSE_TRY(created);
  pipeline = std::move(*created);
  return &pipeline;
}

gpu::BindGroup FilterKernels::bind(const FilterResources& resources, const gpu::Buffer& scratch) const {
  const std::uint64_t readable =
      std::min(resources.upload.size(), context_.limits().maxStorageBufferBindingSize);
  return context_.create_bind_group("filter", layout_,
                                    {{0, resources.upload, 0, sizeof(filter::Quad)},
                                     {1, resources.upload, 0, readable},
                                     {2, scratch},
                                     {3, resources.results},
                                     {4, source_of(resources, 0)},
                                     {5, source_of(resources, 1)},
                                     {6, source_of(resources, 2)},
                                     {7, source_of(resources, 3)}});
}

Status FilterKernels::record(profile::StagedPass& staged, std::string_view label, const filter::FilterPlan& plan,
                             std::uint32_t batch, const gpu::BindGroup& group) {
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
