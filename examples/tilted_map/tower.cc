#include "tower.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "tilted_map/tower.wgsl.h"

namespace {

WGPUStringView view_of(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Tower::Tower(const druse::Device& device, const druse::PassFormat& format, const druse::Camera& camera) {
  const WGPUShaderSourceWGSL source = {.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                       .code = view_of(druse::wgsl::kTower)};
  const WGPUShaderModuleDescriptor module = {.nextInChain = &source.chain};
  const Owned<WGPUShaderModule> shader(wgpuDeviceCreateShaderModule(device.handle(), &module),
                                       wgpuShaderModuleRelease);
  const WGPUColorTargetState target = {.format = format.color, .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment = {
      .module = shader.get(), .entryPoint = view_of("brick"), .targetCount = 1, .targets = &target};
  const WGPUDepthStencilState depth = {.format = format.depth,
                                       .depthWriteEnabled = WGPUOptionalBool_True,
                                       .depthCompare = format.depth_compare};
  const WGPURenderPipelineDescriptor pipeline = {
      .vertex = {.module = shader.get(), .entryPoint = view_of("corner")},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip},
      .depthStencil = &depth,
      .multisample = {.count = format.sample_count, .mask = ~0U},
      .fragment = &fragment};
  pipeline_.reset(wgpuDeviceCreateRenderPipeline(device.handle(), &pipeline));

  std::array<float, 16> matrix = {};
  std::ranges::copy(camera.matrix, matrix.begin());
  const WGPUBufferDescriptor uniform = {.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                        .size = sizeof matrix};
  const Owned<WGPUBuffer> buffer(wgpuDeviceCreateBuffer(device.handle(), &uniform), wgpuBufferRelease);
  wgpuQueueWriteBuffer(device.queue(), buffer.get(), 0, matrix.data(), sizeof matrix);
  const Owned<WGPUBindGroupLayout> layout(wgpuRenderPipelineGetBindGroupLayout(pipeline_.get(), 0),
                                          wgpuBindGroupLayoutRelease);
  const WGPUBindGroupEntry entry = {.buffer = buffer.get(), .size = sizeof matrix};
  const WGPUBindGroupDescriptor group = {.layout = layout.get(), .entryCount = 1, .entries = &entry};
  group_.reset(wgpuDeviceCreateBindGroup(device.handle(), &group));
}

void Tower::draw(WGPURenderPassEncoder pass) const {
  wgpuRenderPassEncoderSetPipeline(pass, pipeline_.get());
  wgpuRenderPassEncoderSetBindGroup(pass, 0, group_.get(), 0, nullptr);
  wgpuRenderPassEncoderDraw(pass, 4, 6, 0, 0);
}
