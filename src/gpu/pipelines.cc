// Context's creation of shaders and pipelines, which any thread may call.
#include <charconv>
#include <utility>

#include "base/try.h"
#include "gpu/adapters.h"
#include "gpu/context.h"
#include "gpu/error_scope.h"

namespace druse::gpu {
namespace {

/// The compiler marks the first place that it complains of as "wgsl:LINE:COLUMN".
SourceLocation location_in(std::string_view message, std::string_view label) {
  constexpr std::string_view kMark = " wgsl:";
  SourceLocation location = {.file = std::string(label)};
  const auto mark = message.find(kMark);
  if (mark == std::string_view::npos) return location;
  const char* end = message.data() + message.size();
  const char* colon = std::from_chars(message.data() + mark + kMark.size(), end, location.line).ptr;
  if (colon != end) std::from_chars(colon + 1, end, location.column);
  return location;
}

/// `code` is for an error in what was asked for, as against a fault of the device.
Status close(Context& context, ErrorScope& scope, ErrorCode code, std::string_view label) {
  std::optional<Error> error = scope.take();
  if (context.lost()) return context.take_error();
  if (!error) return {};
  if (error->code != ErrorCode::kGpu) return std::unexpected(std::move(*error));
  SourceLocation location = location_in(error->message, label);
  return fail(code, std::move(error->message), std::move(location));
}

}  // namespace

Result<Shader> Context::create_shader(std::string_view label, std::string_view wgsl) {
  DRUSE_TRY(check_runs_shaders(adapter_));
  ErrorScope scope(*this);
  const WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                       .code = to_wgpu(wgsl.empty() ? " " : wgsl)};
  const WGPUShaderModuleDescriptor descriptor = {.nextInChain = &source.chain, .label = to_wgpu(label)};
  auto shader = own<Shader>(wgpuDeviceCreateShaderModule(device_, &descriptor));
  DRUSE_TRY(close(*this, scope, ErrorCode::kParse, label));
  return shader;
}

PipelineLayout Context::create_pipeline_layout(std::initializer_list<WGPUBindGroupLayout> layouts) {
  if (layouts.size() == 0) return {};
  const WGPUPipelineLayoutDescriptor descriptor = {.bindGroupLayoutCount = layouts.size(),
                                                   .bindGroupLayouts = layouts.begin()};
  return own<PipelineLayout>(wgpuDeviceCreatePipelineLayout(device_, &descriptor));
}

Result<ComputePipeline> Context::create_compute_pipeline(std::string_view label, const Shader& shader,
                                                         const ComputePipelineSpec& spec) {
  ErrorScope scope(*this);
  ++pipeline_creates_;
  const PipelineLayout layout = create_pipeline_layout(spec.layouts);
  const WGPUComputePipelineDescriptor descriptor = {.label = to_wgpu(label),
                                                    .layout = layout.get(),
                                                    .compute = {.module = shader.get(),
                                                                .entryPoint = to_wgpu(spec.entry_point),
                                                                .constantCount = spec.constants.size(),
                                                                .constants = spec.constants.data()}};
  auto pipeline = own<ComputePipeline>(wgpuDeviceCreateComputePipeline(device_, &descriptor));
  DRUSE_TRY(close(*this, scope, ErrorCode::kGpu, label));
  return pipeline;
}

Result<ComputePipeline> Context::create_compute_pipeline(std::string_view label, std::string_view wgsl,
                                                         const ComputePipelineSpec& spec) {
  auto shader = create_shader(label, wgsl);
  DRUSE_TRY(shader);
  return create_compute_pipeline(label, *shader, spec);
}

Result<RenderPipeline> Context::create_render_pipeline(std::string_view label, std::string_view wgsl,
                                                       const RenderPipelineSpec& spec) {
  auto shader = create_shader(label, wgsl);
  DRUSE_TRY(shader);
  ErrorScope scope(*this);
  ++pipeline_creates_;
  const PipelineLayout layout = create_pipeline_layout(spec.layouts);
  constexpr WGPUBlendComponent kOver = {.operation = WGPUBlendOperation_Add,
                                        .srcFactor = WGPUBlendFactor_One,
                                        .dstFactor = WGPUBlendFactor_OneMinusSrcAlpha};
  constexpr WGPUBlendState kSourceOver = {.color = kOver, .alpha = kOver};
  const WGPUBlendState* blend = spec.other_blend != nullptr ? spec.other_blend : &kSourceOver;
  constexpr WGPUStencilFaceState kNoStencil = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                               WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
  const WGPUDepthStencilState depth = {.format = spec.depth_format,
                                       .depthWriteEnabled = WGPUOptionalBool_False,
                                       .depthCompare = spec.depth_compare,
                                       .stencilFront = kNoStencil,
                                       .stencilBack = kNoStencil};
  const WGPUColorTargetState target = {
      .format = spec.format, .blend = spec.blend ? blend : nullptr, .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment = {.module = shader->get(),
                                      .entryPoint = to_wgpu(spec.fragment_entry_point),
                                      .targetCount = 1,
                                      .targets = &target};
  const WGPURenderPipelineDescriptor descriptor = {
      .label = to_wgpu(label),
      .layout = layout.get(),
      .vertex = {.module = shader->get(), .entryPoint = to_wgpu(spec.vertex_entry_point)},
      .primitive = {.topology = spec.topology},
      .depthStencil = spec.depth_format != WGPUTextureFormat_Undefined ? &depth : nullptr,
      .multisample = {.count = spec.sample_count, .mask = ~0U},
      .fragment = &fragment};
  auto pipeline = own<RenderPipeline>(wgpuDeviceCreateRenderPipeline(device_, &descriptor));
  DRUSE_TRY(close(*this, scope, ErrorCode::kGpu, label));
  return pipeline;
}

BindGroupLayout Context::layout_of(const ComputePipeline& pipeline, std::uint32_t group) {
  const ErrorScope scope(*this);
  return own<BindGroupLayout>(wgpuComputePipelineGetBindGroupLayout(pipeline.get(), group));
}

BindGroupLayout Context::layout_of(const RenderPipeline& pipeline, std::uint32_t group) {
  const ErrorScope scope(*this);
  return own<BindGroupLayout>(wgpuRenderPipelineGetBindGroupLayout(pipeline.get(), group));
}

}  // namespace druse::gpu
