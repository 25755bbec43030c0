// Context's creation of shaders and pipelines, which any thread may call.
#include <string>
#include <utility>

#include "base/try.h"
#include "gpu/adapters.h"
#include "gpu/context.h"
#include "gpu/error_scope.h"

namespace druse::gpu {
namespace {

/// `code` is for an error in what was asked for, as against a fault of the device.
Error located(Error error, ErrorCode code, std::string_view label) {
  if (error.code != ErrorCode::kGpu) return error;
  error.code = code;
  error.location = host::location_in(error.message);
  error.location.file = label;
  return error;
}

Status close(Context& context, ErrorScope& scope, ErrorCode code, std::string_view label,
             const LateErrorHandler& on_late_error) {
  LateErrorHandler handler;
  if (on_late_error) {
    handler = [on_late_error, code, file = std::string(label)](Error error) {
      on_late_error(located(std::move(error), code, file));
    };
  }
  std::optional<Error> error = scope.take(handler);
  if (context.lost()) return context.take_error();
  return error ? std::unexpected(located(std::move(*error), code, label)) : Status();
}

}  // namespace

Result<Shader> Context::create_shader(std::string_view label, std::string_view wgsl,
                                      const LateErrorHandler& on_late_error) {
  DRUSE_TRY(check_runs_shaders(adapter_));
  ErrorScope scope(*this);
  const WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                       .code = to_wgpu(wgsl.empty() ? " " : wgsl)};
  const WGPUShaderModuleDescriptor descriptor = {.nextInChain = &source.chain, .label = to_wgpu(label)};
  auto shader = own<Shader>(wgpuDeviceCreateShaderModule(device_, &descriptor));
  DRUSE_TRY(close(*this, scope, ErrorCode::kParse, label, on_late_error));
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
  ErrorScope scope(*this, ErrorScope::Errors::kOfPipeline);
  ++pipeline_creates_;
  const PipelineLayout layout = create_pipeline_layout(spec.layouts);
  const WGPUComputePipelineDescriptor descriptor = {.label = to_wgpu(label),
                                                    .layout = layout.get(),
                                                    .compute = {.module = shader.get(),
                                                                .entryPoint = to_wgpu(spec.entry_point),
                                                                .constantCount = spec.constants.size(),
                                                                .constants = spec.constants.data()}};
  auto pipeline = own<ComputePipeline>(wgpuDeviceCreateComputePipeline(device_, &descriptor));
  DRUSE_TRY(close(*this, scope, ErrorCode::kGpu, label, spec.on_late_error));
  return pipeline;
}

Result<ComputePipeline> Context::create_compute_pipeline(std::string_view label, std::string_view wgsl,
                                                         const ComputePipelineSpec& spec) {
  auto shader = create_shader(label, wgsl, spec.on_late_error);
  DRUSE_TRY(shader);
  return create_compute_pipeline(label, *shader, spec);
}

Result<RenderPipeline> Context::create_render_pipeline(std::string_view label, std::string_view wgsl,
                                                       const RenderPipelineSpec& spec) {
  auto shader = create_shader(label, wgsl, spec.on_late_error);
  DRUSE_TRY(shader);
  ErrorScope scope(*this, ErrorScope::Errors::kOfPipeline);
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
  DRUSE_TRY(close(*this, scope, ErrorCode::kGpu, label, spec.on_late_error));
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
