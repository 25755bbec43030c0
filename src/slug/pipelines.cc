#include "slug/pipelines.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "base/try.h"
#include "effects/blend.wgsl.h"
#include "resident/paint/mask.wgsl.h"
#include "resident/paint/paint.wgsl.h"
#include "resident/records.wgsl.h"
#include "slug/dual_ray.wgsl.h"
#include "slug/hull.wgsl.h"
#include "slug/layer.wgsl.h"
#include "slug/slug_pass.wgsl.h"
#include "tile/wide.wgsl.h"

namespace druse::slug {
namespace {

namespace slot = gpu::slot;

constexpr WGPUShaderStage kBothStages = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
constexpr WGPUBlendComponent kMultiply = {WGPUBlendOperation_Add, WGPUBlendFactor_Zero,
                                          WGPUBlendFactor_SrcAlpha};
constexpr WGPUBlendState kMasking = {kMultiply, kMultiply};
/// The fragment entry point of each Program.
constexpr std::array<std::string_view, 4> kEntryPoints = {"paths", "composite", "mask", "present"};

}  // namespace

Pipelines::Pipelines(gpu::Context& context)
    : context_(context),
      scene_layout_(context.create_bind_group_layout(
          "paths",
          {slot::dynamic_uniform(0), slot::read_only_storage(1), slot::read_only_storage(2),
           slot::read_only_storage(3), slot::read_only_storage(4), slot::read_only_storage(5),
           slot::texture(20, WGPUTextureViewDimension_2DArray),
           slot::texture(21, WGPUTextureViewDimension_2DArray)},
          kBothStages)),
      layer_layout_(context.create_bind_group_layout(
          "layer", {slot::dynamic_uniform(0), slot::read_only_storage(1), slot::texture(2), slot::texture(3)},
          kBothStages)) {}

Result<const gpu::RenderPipeline*> Pipelines::get(Program program, const PassFormat& format) {
  for (const Compiled& compiled : compiled_) {
    if (compiled.program == program && compiled.format == format) return &compiled.pipeline;
  }
  const bool paths = program == Program::kPaths;
  std::string text(wgsl::kSlugPass);
  text.append(wgsl::kRecords).append(wgsl::kBlend);
  if (paths) {
    text.append(wgsl::kHull).append(wgsl::kDualRay).append(wgsl::kPaint).append(wgsl::kWide);
  } else {
    text.append(wgsl::kLayer).append(wgsl::kMask);
  }
  const std::string_view name = kEntryPoints[std::to_underlying(program)];
  auto pipeline =
      context_.create_render_pipeline(name, text,
                                      {.fragment_entry_point = name,
                                       .layouts = {(paths ? scene_layout_ : layer_layout_).get()},
                                       .format = format.color,
                                       .blend = true,
                                       .topology = WGPUPrimitiveTopology_TriangleStrip,
                                       .other_blend = program == Program::kMask ? &kMasking : nullptr,
                                       .depth_format = format.depth,
                                       .depth_compare = format.depth_compare,
                                       .sample_count = format.sample_count});
  DRUSE_TRY(pipeline);
  return &compiled_.emplace_back(program, format, std::move(*pipeline)).pipeline;
}

}  // namespace druse::slug
