// Shaders and pipelines. A browser's synchronous createComputePipeline() holds up its GPU process, and with
// that the whole page, so they compile in the background.
#include <tuple>

#include "gpu/wasm/names.h"
#include "gpu/wasm/objects.h"

namespace druse::gpu::js {
namespace {

void end_compiling(Pipeline& pipeline, Scope* scope, const Outcome& outcome) {
  pipeline.is_compiling = false;
  if (outcome && pipeline.js.isUndefined()) pipeline.js = *outcome;
  if (scope != nullptr) {
    if (!outcome) scope->set_error(outcome.error());
    scope->count_down();
  }
  if (--pipeline.device->compiling_pipelines != 0) return;
  for (const val& listener : std::exchange(pipeline.device->compile_listeners, {}))
    std::ignore = try_call(listener, "call");
}

/// Any of webgpu.h's three descriptions of a shader's entry point.
template <typename Stage>
val programmable_stage(const Stage& stage) {
  val constants = val::object();
  for (const WGPUConstantEntry& constant : std::span(stage.constants, stage.constantCount))
    constants.set(Value(constant.key).to_val(), constant.value);
  return object(
      {{"module", js_of(stage.module)}, {"entryPoint", stage.entryPoint}, {"constants", constants}});
}

Value layout_or_auto(WGPUPipelineLayout layout) { return layout != nullptr ? js_of(layout) : Value("auto"); }

val blend_component(const WGPUBlendComponent& component) {
  return object({{"operation", kBlendOperationNames[component.operation]},
                 {"srcFactor", kBlendFactorNames[component.srcFactor]},
                 {"dstFactor", kBlendFactorNames[component.dstFactor]}});
}

val color_target(const WGPUColorTargetState& target) {
  val made = object({{"format", kTextureFormatNames[target.format]}, {"writeMask", target.writeMask}});
  if (const WGPUBlendState* blend = target.blend) {
    made.set("blend",
             object({{"color", blend_component(blend->color)}, {"alpha", blend_component(blend->alpha)}}));
  }
  return made;
}

WGPUBindGroupLayout derived_layout(Pipeline& pipeline, std::uint32_t group) {
  WGPUDevice device = pipeline.device.get();
  return new WGPUBindGroupLayoutImpl(
      device, device->call_checked(pipeline.compiled(), "getBindGroupLayout", {group}));
}

}  // namespace

Pipeline::Pipeline(WGPUDevice owner, const char* create_now, const char* create_async, val described)
    : Child(owner, val::undefined()), create_method(create_now), descriptor(std::move(described)) {
  ++device->compiling_pipelines;
  const auto end = [self = Reference(this), scope = device->hold_scope(WGPUErrorFilter_Validation)](
                       const Outcome& outcome) { end_compiling(*self.get(), scope.get(), outcome); };
  // One that has to be compiled on the spot meanwhile is then not compiled twice.
  after_this_script([this, end, create_async](const Outcome&) {
    when_settled(js.isUndefined() ? try_call(device->js, create_async, {descriptor}) : js, end);
  });
}

const val& Pipeline::compiled() {
  if (js.isUndefined()) js = device->call_checked(device->js, create_method, {descriptor});
  return js;
}

}  // namespace druse::gpu::js

using namespace druse::gpu::js;

WGPUShaderModule wgpuDeviceCreateShaderModule(WGPUDevice device,
                                              const WGPUShaderModuleDescriptor* descriptor) {
  const auto* source = reinterpret_cast<const WGPUShaderSourceWGSL*>(descriptor->nextInChain);
  const val described = object({{"label", descriptor->label}, {"code", source->code}});
  return new WGPUShaderModuleImpl(device,
                                  device->call_checked(device->js, "createShaderModule", {described}));
}

WGPUPipelineLayout wgpuDeviceCreatePipelineLayout(WGPUDevice device,
                                                  const WGPUPipelineLayoutDescriptor* descriptor) {
  const val described = object(
      {{"bindGroupLayouts", array(descriptor->bindGroupLayouts, descriptor->bindGroupLayoutCount, js_of)}});
  return new WGPUPipelineLayoutImpl(device,
                                    device->call_checked(device->js, "createPipelineLayout", {described}));
}

WGPUComputePipeline wgpuDeviceCreateComputePipeline(WGPUDevice device,
                                                    const WGPUComputePipelineDescriptor* descriptor) {
  return new WGPUComputePipelineImpl(device, "createComputePipeline", "createComputePipelineAsync",
                                     object({{"label", descriptor->label},
                                             {"layout", layout_or_auto(descriptor->layout)},
                                             {"compute", programmable_stage(descriptor->compute)}}));
}

WGPURenderPipeline wgpuDeviceCreateRenderPipeline(WGPUDevice device,
                                                  const WGPURenderPipelineDescriptor* descriptor) {
  val fragment = programmable_stage(*descriptor->fragment);
  fragment.set("targets",
               array(descriptor->fragment->targets, descriptor->fragment->targetCount, color_target));
  val described =
      object({{"label", descriptor->label},
              {"layout", layout_or_auto(descriptor->layout)},
              {"vertex", programmable_stage(descriptor->vertex)},
              {"primitive", object({{"topology", kPrimitiveTopologyNames[descriptor->primitive.topology]}})},
              {"multisample", object({{"count", descriptor->multisample.count}})},
              {"fragment", fragment}});
  if (const WGPUDepthStencilState* depth = descriptor->depthStencil) {
    described.set("depthStencil",
                  object({{"format", kTextureFormatNames[depth->format]},
                          {"depthWriteEnabled", depth->depthWriteEnabled == WGPUOptionalBool_True},
                          {"depthCompare", kCompareFunctionNames[depth->depthCompare]}}));
  }
  return new WGPURenderPipelineImpl(device, "createRenderPipeline", "createRenderPipelineAsync",
                                    std::move(described));
}

WGPUBindGroupLayout wgpuComputePipelineGetBindGroupLayout(WGPUComputePipeline pipeline, std::uint32_t group) {
  return derived_layout(*pipeline, group);
}

WGPUBindGroupLayout wgpuRenderPipelineGetBindGroupLayout(WGPURenderPipeline pipeline, std::uint32_t group) {
  return derived_layout(*pipeline, group);
}
