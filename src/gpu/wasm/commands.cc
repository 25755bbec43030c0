// Encoders, their passes, and the queue.
#include "gpu/wasm/names.h"
#include "gpu/wasm/objects.h"

using namespace druse::gpu::js;

namespace {

val extent(const WGPUExtent3D& size) { return array({size.width, size.height, size.depthOrArrayLayers}); }

val corner(const WGPUTexelCopyTextureInfo& place) {
  return object({{"texture", js_of(place.texture)},
                 {"mipLevel", place.mipLevel},
                 {"origin", array({place.origin.x, place.origin.y, place.origin.z})}});
}

val rows(const WGPUTexelCopyBufferLayout& layout) {
  return object({{"offset", layout.offset},
                 {"bytesPerRow", unless_largest(layout.bytesPerRow)},
                 {"rowsPerImage", unless_largest(layout.rowsPerImage)}});
}

Value bytes_at(const void* data, std::size_t size) {
  return std::span(static_cast<const std::byte*>(data), size);
}

template <typename Writes>
val timestamp_writes(Recorder& encoder, const Writes* writes) {
  if (writes == nullptr) return val::undefined();
  return object({{"querySet", encoder.hold(writes->querySet)},
                 {"beginningOfPassWriteIndex", unless_largest(writes->beginningOfPassWriteIndex)},
                 {"endOfPassWriteIndex", unless_largest(writes->endOfPassWriteIndex)}});
}

val color_attachment(Recorder& encoder, const WGPURenderPassColorAttachment& color) {
  const WGPUColor& clear = color.clearValue;
  return object({{"view", encoder.hold(color.view)},
                 {"resolveTarget", encoder.hold(color.resolveTarget)},
                 {"loadOp", kLoadOpNames[color.loadOp]},
                 {"storeOp", kStoreOpNames[color.storeOp]},
                 {"clearValue", array({clear.r, clear.g, clear.b, clear.a})}});
}

val depth_attachment(Recorder& encoder, const WGPURenderPassDepthStencilAttachment* depth) {
  if (depth == nullptr) return val::undefined();
  return object({{"view", encoder.hold(depth->view)},
                 {"depthLoadOp", kLoadOpNames[depth->depthLoadOp]},
                 {"depthStoreOp", kStoreOpNames[depth->depthStoreOp]},
                 {"depthClearValue", depth->depthLoadOp == WGPULoadOp_Clear ? depth->depthClearValue : 0},
                 {"depthReadOnly", depth->depthReadOnly != 0},
                 {"stencilLoadOp", kLoadOpNames[depth->stencilLoadOp]},
                 {"stencilStoreOp", kStoreOpNames[depth->stencilStoreOp]},
                 {"stencilClearValue", depth->stencilClearValue},
                 {"stencilReadOnly", depth->stencilReadOnly != 0}});
}

template <typename Begun>
Begun* begin_pass(WGPUCommandEncoder encoder, const char* method, const val& descriptor) {
  auto* pass = new Begun(encoder->device.get(), encoder->call(method, {descriptor}));
  pass->hold(encoder);
  pass->holder = encoder;
  return pass;
}

void set_pipeline(Pass& pass, Pipeline& pipeline) {
  // The commands that follow are then invalid, which nobody hears of, since the encoder is never finished.
  if (pipeline.is_compiling && pipeline.js.isUndefined() && pass.device->refuses_stalls) {
    pass.device->has_refused = true;
  } else {
    pass.call("setPipeline", {pipeline.compiled()});
  }
}

void set_bind_group(Pass& pass, std::uint32_t index, WGPUBindGroup group, std::size_t offset_count,
                    const std::uint32_t* offsets) {
  pass.call("setBindGroup", {index, pass.holder->hold(group),
                             array(offsets, offset_count, [](std::uint32_t offset) { return offset; })});
}

}  // namespace

WGPUCommandEncoder wgpuDeviceCreateCommandEncoder(WGPUDevice device,
                                                  const WGPUCommandEncoderDescriptor* /*descriptor*/) {
  return new WGPUCommandEncoderImpl(device, device->call(device->js, "createCommandEncoder"));
}

WGPUCommandBuffer wgpuCommandEncoderFinish(WGPUCommandEncoder encoder,
                                           const WGPUCommandBufferDescriptor* /*descriptor*/) {
  WGPUDevice device = encoder->device.get();
  if (device->has_refused) device->raise("a shader is still compiling");
  auto* commands = new WGPUCommandBufferImpl(
      device, device->has_refused ? val::undefined() : device->call_checked(encoder->js, "finish"));
  commands->held.swap(encoder->held);
  return commands;
}

void wgpuCommandEncoderClearBuffer(WGPUCommandEncoder encoder, WGPUBuffer buffer, std::uint64_t offset,
                                   std::uint64_t size) {
  encoder->call("clearBuffer", {encoder->hold(buffer), offset, unless_largest(size)});
}

void wgpuCommandEncoderCopyBufferToBuffer(WGPUCommandEncoder encoder, WGPUBuffer source,
                                          std::uint64_t source_offset, WGPUBuffer destination,
                                          std::uint64_t destination_offset, std::uint64_t size) {
  encoder->call("copyBufferToBuffer",
                {encoder->hold(source), source_offset, encoder->hold(destination), destination_offset, size});
}

void wgpuCommandEncoderCopyTextureToBuffer(WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo* source,
                                           const WGPUTexelCopyBufferInfo* destination,
                                           const WGPUExtent3D* size) {
  encoder->hold(source->texture);
  val target = rows(destination->layout);
  target.set("buffer", encoder->hold(destination->buffer).to_val());
  encoder->call("copyTextureToBuffer", {corner(*source), target, extent(*size)});
}

void wgpuCommandEncoderCopyTextureToTexture(WGPUCommandEncoder encoder,
                                            const WGPUTexelCopyTextureInfo* source,
                                            const WGPUTexelCopyTextureInfo* destination,
                                            const WGPUExtent3D* size) {
  encoder->hold(source->texture);
  encoder->hold(destination->texture);
  encoder->call("copyTextureToTexture", {corner(*source), corner(*destination), extent(*size)});
}

void wgpuCommandEncoderResolveQuerySet(WGPUCommandEncoder encoder, WGPUQuerySet queries, std::uint32_t first,
                                       std::uint32_t count, WGPUBuffer destination, std::uint64_t offset) {
  encoder->call("resolveQuerySet",
                {encoder->hold(queries), first, count, encoder->hold(destination), offset});
}

WGPUComputePassEncoder wgpuCommandEncoderBeginComputePass(WGPUCommandEncoder encoder,
                                                          const WGPUComputePassDescriptor* descriptor) {
  return begin_pass<WGPUComputePassEncoderImpl>(
      encoder, "beginComputePass",
      object({{"label", descriptor->label},
              {"timestampWrites", timestamp_writes(*encoder, descriptor->timestampWrites)}}));
}

WGPURenderPassEncoder wgpuCommandEncoderBeginRenderPass(WGPUCommandEncoder encoder,
                                                        const WGPURenderPassDescriptor* descriptor) {
  const val colors = array(descriptor->colorAttachments, descriptor->colorAttachmentCount,
                           [&](const auto& color) { return color_attachment(*encoder, color); });
  return begin_pass<WGPURenderPassEncoderImpl>(
      encoder, "beginRenderPass",
      object({{"label", descriptor->label},
              {"colorAttachments", colors},
              {"depthStencilAttachment", depth_attachment(*encoder, descriptor->depthStencilAttachment)},
              {"timestampWrites", timestamp_writes(*encoder, descriptor->timestampWrites)}}));
}

void wgpuComputePassEncoderSetPipeline(WGPUComputePassEncoder pass, WGPUComputePipeline pipeline) {
  set_pipeline(*pass, *pipeline);
}

void wgpuComputePassEncoderSetBindGroup(WGPUComputePassEncoder pass, std::uint32_t index, WGPUBindGroup group,
                                        std::size_t offset_count, const std::uint32_t* offsets) {
  set_bind_group(*pass, index, group, offset_count, offsets);
}

void wgpuComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder pass, std::uint32_t x, std::uint32_t y,
                                              std::uint32_t z) {
  pass->call("dispatchWorkgroups", {x, y, z});
}

void wgpuComputePassEncoderEnd(WGPUComputePassEncoder pass) { pass->call("end"); }

void wgpuRenderPassEncoderSetPipeline(WGPURenderPassEncoder pass, WGPURenderPipeline pipeline) {
  set_pipeline(*pass, *pipeline);
}

void wgpuRenderPassEncoderSetBindGroup(WGPURenderPassEncoder pass, std::uint32_t index, WGPUBindGroup group,
                                       std::size_t offset_count, const std::uint32_t* offsets) {
  set_bind_group(*pass, index, group, offset_count, offsets);
}

void wgpuRenderPassEncoderSetScissorRect(WGPURenderPassEncoder pass, std::uint32_t x, std::uint32_t y,
                                         std::uint32_t width, std::uint32_t height) {
  pass->call("setScissorRect", {x, y, width, height});
}

void wgpuRenderPassEncoderDraw(WGPURenderPassEncoder pass, std::uint32_t vertices, std::uint32_t instances,
                               std::uint32_t first_vertex, std::uint32_t first_instance) {
  pass->call("draw", {vertices, instances, first_vertex, first_instance});
}

void wgpuRenderPassEncoderEnd(WGPURenderPassEncoder pass) { pass->call("end"); }

WGPUQueue wgpuDeviceGetQueue(WGPUDevice device) { return new WGPUQueueImpl(device, device->js["queue"]); }

void wgpuQueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, std::uint64_t offset, const void* data,
                          std::size_t size) {
  queue->device->call_checked(queue->js, "writeBuffer", {js_of(buffer), offset, bytes_at(data, size)});
}

void wgpuQueueWriteTexture(WGPUQueue queue, const WGPUTexelCopyTextureInfo* destination, const void* data,
                           std::size_t data_size, const WGPUTexelCopyBufferLayout* layout,
                           const WGPUExtent3D* size) {
  queue->device->call_checked(
      queue->js, "writeTexture",
      {corner(*destination), bytes_at(data, data_size), rows(*layout), extent(*size)});
}

void wgpuQueueSubmit(WGPUQueue queue, std::size_t count, const WGPUCommandBuffer* commands) {
  WGPUDevice device = queue->device.get();
  const val all = array(commands, count, js_of);
  if (!device->record_trailer.isUndefined())
    append(all, device->call_checked(device->record_trailer, "call"));
  device->call_checked(queue->js, "submit", {all});
}

WGPUFuture wgpuQueueOnSubmittedWorkDone(WGPUQueue queue, WGPUQueueWorkDoneCallbackInfo listener) {
  when_settled(try_call(queue->js, "onSubmittedWorkDone"), [listener](const Outcome& outcome) {
    listener.callback(outcome ? WGPUQueueWorkDoneStatus_Success : WGPUQueueWorkDoneStatus_Error,
                      listener.userdata1, listener.userdata2);
  });
  return {};
}
