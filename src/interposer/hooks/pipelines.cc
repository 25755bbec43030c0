// Shaders and pipelines.
#include "interposer/hash.h"
#include "interposer/hooks/hooks.h"

namespace druse::interposer {
namespace {

WGPUShaderModule add_shader(WGPUShaderModule handle, std::string_view label, const WGPUChainedStruct* chain) {
  const auto* source = find_in_chain<WGPUShaderSourceWGSL>(chain, WGPUSType_ShaderSourceWGSL);
  auto shader = std::make_shared<Shader>(std::string(label));
  if (source != nullptr) shader->wgsl = text_of(source->code);
  shader->hash = source != nullptr ? hash_of(shader->wgsl) : hash_of(handle);
  Tracker::Lock()->add(handle, std::move(shader));
  return handle;
}

template <typename Stage>
std::shared_ptr<Pipeline> add_pipeline(WGPUDevice device, const void* handle, std::string_view label,
                                       const Stage& stage, std::string_view stage_name) {
  const Tracker::Lock tracker;
  auto pipeline = std::make_shared<Pipeline>();
  pipeline->label = label;
  if (auto shader = tracker->find<Shader>(stage.module)) pipeline->shader = std::move(shader);
  pipeline->entry_point = text_of(stage.entryPoint);
  pipeline->stage = stage_name;
  pipeline->signature = hash_of(pipeline->shader->hash, pipeline->entry_point, pipeline->label);
  for (const WGPUConstantEntry& constant : std::span(stage.constants, stage.constantCount))
    pipeline->signature = hash_of(pipeline->signature, constant.value);
  count_creation(tracker->use<Device>(device), &Counters::pipeline_creates);
  tracker->add(handle, pipeline);
  return pipeline;
}

template <typename Stage>
ShaderStage stage_of(const Stage& given) {
  ShaderStage stage = {hold(given.module, wgpu.ShaderModuleAddRef, wgpu.ShaderModuleRelease),
                       std::string(text_of(given.entryPoint))};
  for (const WGPUConstantEntry& constant : std::span(given.constants, given.constantCount))
    stage.constants.emplace_back(text_of(constant.key), constant.value);
  return stage;
}

RenderState render_state_of(const WGPURenderPipelineDescriptor& descriptor) {
  RenderState state = {
      .layout = hold(descriptor.layout, wgpu.PipelineLayoutAddRef, wgpu.PipelineLayoutRelease),
      .vertex = stage_of(descriptor.vertex),
      .fragment = descriptor.fragment != nullptr ? stage_of(*descriptor.fragment) : ShaderStage(),
      .primitive = descriptor.primitive};
  state.primitive.nextInChain = nullptr;
  for (std::size_t slot = 0; slot < descriptor.vertex.bufferCount; ++slot) {
    auto& [layout, attributes] =
        state.buffers.emplace_back(Chained<WGPUVertexBufferLayout>::read(descriptor.vertex.buffers, slot));
    for (std::size_t index = 0; index < layout.attributeCount; ++index)
      attributes.push_back(Chained<WGPUVertexAttribute>::read(layout.attributes, index));
  }
  return state;
}

}  // namespace

void hook_pipelines(Functions& hooks) {
  hooks.DeviceCreateShaderModule = [](WGPUDevice device, const WGPUShaderModuleDescriptor* descriptor) {
    const Call call(Call::Kind::kNotReplayed);
    WGPUShaderModule handle = wgpu.DeviceCreateShaderModule(device, descriptor);
    return add_shader(handle, label_of(descriptor), descriptor->nextInChain);
  };
  hooks.DeviceCreateShaderModuleTrusted = [](WGPUDevice device, const WGPUShaderModuleDescriptor* descriptor,
                                             WGPUFlags checks) {
    const Call call(Call::Kind::kNotReplayed);
    WGPUShaderModule handle = wgpu.DeviceCreateShaderModuleTrusted(device, descriptor, checks);
    return add_shader(handle, label_of(descriptor), descriptor->nextInChain);
  };
  hooks.DeviceCreateShaderModuleSpirV = [](WGPUDevice device,
                                           const WGPUShaderModuleDescriptorSpirV* descriptor) {
    const Call call(Call::Kind::kNotReplayed);
    return add_shader(wgpu.DeviceCreateShaderModuleSpirV(device, descriptor), label_of(descriptor), nullptr);
  };

  hooks.DeviceCreateRenderPipeline = [](WGPUDevice device, const WGPURenderPipelineDescriptor* descriptor) {
    const Call call(Call::Kind::kNotReplayed);
    WGPURenderPipeline handle = wgpu.DeviceCreateRenderPipeline(device, descriptor);
    const std::string_view label = label_of(descriptor);
    const auto pipeline = descriptor->fragment != nullptr
                              ? add_pipeline(device, handle, label, *descriptor->fragment, "fragment")
                              : add_pipeline(device, handle, label, descriptor->vertex, "vertex");
    pipeline->render = hold(handle, wgpu.RenderPipelineAddRef, wgpu.RenderPipelineRelease);
    pipeline->render_state = render_state_of(*descriptor);
    return handle;
  };
  hooks.DeviceCreateComputePipeline = [](WGPUDevice device, const WGPUComputePipelineDescriptor* descriptor) {
    const Call call(Call::Kind::kNotReplayed);
    WGPUComputePipeline handle = wgpu.DeviceCreateComputePipeline(device, descriptor);
    add_pipeline(device, handle, label_of(descriptor), descriptor->compute, "compute")->compute =
        hold(handle, wgpu.ComputePipelineAddRef, wgpu.ComputePipelineRelease);
    return handle;
  };

  hook_references<&Functions::ShaderModuleAddRef, &Functions::ShaderModuleRelease>(hooks);
  hook_references<&Functions::RenderPipelineAddRef, &Functions::RenderPipelineRelease>(hooks);
  hook_references<&Functions::ComputePipelineAddRef, &Functions::ComputePipelineRelease>(hooks);
}

}  // namespace druse::interposer
