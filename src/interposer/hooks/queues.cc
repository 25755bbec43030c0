// Queues and surfaces: where frames are submitted and presented.
#include "interposer/hooks/hooks.h"
#include "interposer/watch.h"

namespace druse::interposer {
namespace {

void add_write(WGPUQueue queue, Transfer write) {
  const Tracker::Lock tracker;
  if (auto& history = tracker->use<Queue>(queue)->device->history) history->add_write(std::move(write));
}

/// Returns the device, if it is watched and the submit draws or dispatches.
std::shared_ptr<Device> add_submit(WGPUQueue queue, std::span<const WGPUCommandBuffer> buffers) {
  const Tracker::Lock tracker;
  std::vector<std::shared_ptr<CommandList>> lists;
  for (WGPUCommandBuffer buffer : buffers) {
    lists.push_back(tracker->use<CommandList>(buffer));
    tracker->forget(buffer);
  }
  const auto device = tracker->use<Queue>(queue)->device;
  const double recording_ms = Call::take_recording_ms();
  return device->history && device->history->add_submit(std::move(lists), recording_ms) ? device : nullptr;
}

template <typename Forward>
void submit(WGPUQueue queue, std::span<const WGPUCommandBuffer> buffers, Forward forward) {
  std::shared_ptr<Device> device;
  {
    const Call call(Call::Kind::kEndsFrame);
    // Noted first, since the call may run a callback that submits more. One that is not valid aborts.
    device = add_submit(queue, buffers);
    forward();
  }
  if (device) watch(*device);
}

void hook_surfaces(Functions& hooks) {
  hooks.SurfaceConfigure = [](WGPUSurface handle, const WGPUSurfaceConfiguration* configuration) {
    const Call call;
    wgpu.SurfaceConfigure(handle, configuration);
    const Tracker::Lock tracker;
    Surface& surface = tracker->surfaces[handle];
    surface.device = tracker->use<Device>(configuration->device);
    surface.texture.descriptor = {.usage = configuration->usage,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {configuration->width, configuration->height, 1},
                                  .format = configuration->format,
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    surface.texture.view_formats.assign(configuration->viewFormats,
                                        configuration->viewFormats + configuration->viewFormatCount);
  };
  hooks.SurfaceGetCurrentTexture = [](WGPUSurface handle, WGPUSurfaceTexture* current) {
    Call::note_wait();
    wgpu.SurfaceGetCurrentTexture(handle, current);
    const Call call;
    const Tracker::Lock tracker;
    const Surface& surface = tracker->surfaces[handle];
    tracker->add(current->texture, std::make_shared<Texture>(surface.texture), surface.device);
  };
  hooks.SurfacePresent = [](WGPUSurface handle) {
    const Call call(Call::Kind::kEndsFrame);
    const WGPUStatus status = wgpu.SurfacePresent(handle);
    const Tracker::Lock tracker;
    if (const auto& device = tracker->surfaces[handle].device; device && device->history)
      device->history->add_present(handle);
    return status;
  };
}

}  // namespace

void hook_queues(Functions& hooks) {
  hook_surfaces(hooks);
  hook_references<&Functions::QueueAddRef, &Functions::QueueRelease>(hooks);
  hooks.DeviceGetQueue = [](WGPUDevice device) {
    const Call call;
    WGPUQueue handle = wgpu.DeviceGetQueue(device);
    const Tracker::Lock tracker;
    tracker->add(handle, std::make_shared<Queue>(tracker->use<Device>(device)));
    return handle;
  };
  hooks.QueueWriteBuffer = [](WGPUQueue queue, WGPUBuffer buffer, std::uint64_t offset, const void* data,
                              std::size_t size) {
    const Call call;
    wgpu.QueueWriteBuffer(queue, buffer, offset, data, size);
    const CopyPlace place = {.buffer = Tracker::Lock()->use<Buffer>(buffer), .layout = {offset}};
    // A write that does not fit was refused, and its data may be as short as the buffer.
    if (offset <= place.buffer->size && size <= place.buffer->size - offset)
      add_write(queue, {.destination = place, .data = bytes_of(data, size)});
  };
  hooks.QueueWriteTexture = [](WGPUQueue queue, const WGPUTexelCopyTextureInfo* destination, const void* data,
                               std::size_t size, const WGPUTexelCopyBufferLayout* layout,
                               const WGPUExtent3D* extent) {
    const Call call;
    wgpu.QueueWriteTexture(queue, destination, data, size, layout, extent);
    add_write(queue, {.source = {.layout = *layout},
                      .destination = place_of(*destination),
                      .extent = *extent,
                      .data = bytes_of(data, size)});
  };
  hooks.QueueSubmit = [](WGPUQueue queue, std::size_t count, const WGPUCommandBuffer* buffers) {
    submit(queue, {buffers, count}, [&] { wgpu.QueueSubmit(queue, count, buffers); });
  };
  hooks.QueueSubmitForIndex = [](WGPUQueue queue, std::size_t count, const WGPUCommandBuffer* buffers) {
    WGPUSubmissionIndex index = 0;
    submit(queue, {buffers, count}, [&] { index = wgpu.QueueSubmitForIndex(queue, count, buffers); });
    return index;
  };
}

}  // namespace druse::interposer
