// Command encoders: their copies, their debug groups, and the starts of their passes.
#include "interposer/hooks/hooks.h"

namespace druse::interposer {
namespace {

void add_transfer(WGPUCommandEncoder encoder, Transfer transfer) {
  Tracker::Lock()->use<CommandList>(encoder)->steps.emplace_back(std::move(transfer));
}

CopyPlace buffer_place(WGPUBuffer buffer, const WGPUTexelCopyBufferLayout& layout) {
  return {.buffer = Tracker::Lock()->use<Buffer>(buffer), .layout = layout};
}

CopyPlace end_of(const WGPUTexelCopyBufferInfo& info) { return buffer_place(info.buffer, info.layout); }
CopyPlace end_of(const WGPUTexelCopyTextureInfo& info) { return place_of(info); }

template <auto Copy>
void hook_texel_copy(Functions& hooks) {
  hooks.*Copy = [](WGPUCommandEncoder encoder, const auto* source, const auto* destination,
                   const WGPUExtent3D* extent) {
    const Call call;
    (wgpu.*Copy)(encoder, source, destination, extent);
    add_transfer(encoder,
                 {.source = end_of(*source), .destination = end_of(*destination), .extent = *extent});
  };
}

void hook_transfers(Functions& hooks) {
  hooks.CommandEncoderClearBuffer = [](WGPUCommandEncoder encoder, WGPUBuffer buffer, std::uint64_t offset,
                                       std::uint64_t size) {
    const Call call;
    wgpu.CommandEncoderClearBuffer(encoder, buffer, offset, size);
    add_transfer(encoder, {.destination = buffer_place(buffer, {offset}), .size = size});
  };
  hooks.CommandEncoderCopyBufferToBuffer = [](WGPUCommandEncoder encoder, WGPUBuffer source,
                                              std::uint64_t source_offset, WGPUBuffer destination,
                                              std::uint64_t offset, std::uint64_t size) {
    const Call call;
    wgpu.CommandEncoderCopyBufferToBuffer(encoder, source, source_offset, destination, offset, size);
    add_transfer(encoder, {buffer_place(source, {source_offset}), buffer_place(destination, {offset}), size});
  };
  hook_texel_copy<&Functions::CommandEncoderCopyBufferToTexture>(hooks);
  hook_texel_copy<&Functions::CommandEncoderCopyTextureToBuffer>(hooks);
  hook_texel_copy<&Functions::CommandEncoderCopyTextureToTexture>(hooks);
}

std::shared_ptr<Pass> add_pass(WGPUCommandEncoder encoder, const void* handle, std::string_view label) {
  const Tracker::Lock tracker;
  const auto list = tracker->use<CommandList>(encoder);
  auto pass = std::make_shared<Pass>();
  pass->label = label;
  pass->encoder_label = list->label;
  if (!list->debug_groups.empty()) pass->enclosing_group = list->debug_groups.back();
  list->recording_ms += Call::begin_pass();
  list->steps.emplace_back(pass);
  tracker->add(handle, pass);
  return pass;
}

WGPURenderPassEncoder begin_render_pass(WGPUCommandEncoder encoder,
                                        const WGPURenderPassDescriptor* descriptor) {
  const Call call;
  WGPURenderPassEncoder handle = wgpu.CommandEncoderBeginRenderPass(encoder, descriptor);
  const Tracker::Lock tracker;
  const auto pass = add_pass(encoder, handle, label_of(descriptor));
  for (auto color : std::span(descriptor->colorAttachments, descriptor->colorAttachmentCount)) {
    color.nextInChain = nullptr;
    pass->colors.push_back({color, tracker->use<View>(color.view), tracker->use<View>(color.resolveTarget)});
  }
  if (descriptor->depthStencilAttachment != nullptr) {
    pass->depth_attachment =
        Chained<WGPURenderPassDepthStencilAttachment>::read(descriptor->depthStencilAttachment);
    pass->depth_view = tracker->use<View>(pass->depth_attachment.view);
  }
  return handle;
}

}  // namespace

void hook_encoders(Functions& hooks) {
  hook_transfers(hooks);
  hooks.DeviceCreateCommandEncoder = [](WGPUDevice device, const WGPUCommandEncoderDescriptor* descriptor) {
    const Call call;
    WGPUCommandEncoder handle = wgpu.DeviceCreateCommandEncoder(device, descriptor);
    Tracker::Lock()->add(handle, std::make_shared<CommandList>(std::string(label_of(descriptor))));
    return handle;
  };
  hooks.CommandEncoderPushDebugGroup = [](WGPUCommandEncoder encoder, WGPUStringView label) {
    const Call call;
    wgpu.CommandEncoderPushDebugGroup(encoder, label);
    Tracker::Lock()->use<CommandList>(encoder)->debug_groups.emplace_back(text_of(label));
  };
  hooks.CommandEncoderPopDebugGroup = [](WGPUCommandEncoder encoder) {
    const Call call;
    wgpu.CommandEncoderPopDebugGroup(encoder);
    const auto list = Tracker::Lock()->use<CommandList>(encoder);
    if (!list->debug_groups.empty()) list->debug_groups.pop_back();
  };
  hooks.CommandEncoderBeginRenderPass = begin_render_pass;
  hooks.CommandEncoderBeginComputePass = [](WGPUCommandEncoder encoder,
                                            const WGPUComputePassDescriptor* descriptor) {
    const Call call;
    WGPUComputePassEncoder handle = wgpu.CommandEncoderBeginComputePass(encoder, descriptor);
    add_pass(encoder, handle, label_of(descriptor))->is_compute = true;
    return handle;
  };
  hooks.CommandEncoderFinish = [](WGPUCommandEncoder encoder, const WGPUCommandBufferDescriptor* descriptor) {
    const Call call;
    WGPUCommandBuffer handle = wgpu.CommandEncoderFinish(encoder, descriptor);
    const Tracker::Lock tracker;
    auto list = tracker->use<CommandList>(encoder);
    tracker->forget(encoder);
    list->recording_ms += Call::take_recording_ms();
    tracker->add(handle, std::move(list));
    return handle;
  };
  hook_references<&Functions::CommandEncoderAddRef, &Functions::CommandEncoderRelease>(hooks);
  hook_references<&Functions::CommandBufferAddRef, &Functions::CommandBufferRelease>(hooks);
}

}  // namespace druse::interposer
