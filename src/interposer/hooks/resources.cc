// Buffers, textures, views and bind groups.
#include <algorithm>
#include <span>

#include "interposer/hooks/hooks.h"

namespace druse::interposer {
namespace {

constexpr WGPUBufferUsage kMappable = WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite;
/// A staging buffer's contents are kept up to this size.
constexpr std::uint64_t kMostStagedBytes = 64 << 20;

/// What a frame can write or draw from is made a copy source, so that its twin can start with its contents.
bool needs_copy_source(WGPUBufferUsage usage) {
  constexpr WGPUBufferUsage kRead =
      WGPUBufferUsage_CopyDst | WGPUBufferUsage_Storage | WGPUBufferUsage_Indirect;
  return (usage & kMappable) == 0 && (usage & kRead) != 0;
}

bool needs_copy_source(const WGPUTextureDescriptor& texture) {
  constexpr WGPUTextureUsage kWritten =
      WGPUTextureUsage_CopyDst | WGPUTextureUsage_StorageBinding | WGPUTextureUsage_RenderAttachment;
  constexpr WGPUTextureUsage kCore = kWritten | WGPUTextureUsage_CopySrc | WGPUTextureUsage_TextureBinding;
  const auto format = static_cast<std::uint32_t>(texture.format);
  return (texture.usage & kWritten) != 0 && (texture.usage & ~kCore) == 0 && texture.sampleCount == 1 &&
         format != WGPUNativeTextureFormat_NV12 && format != WGPUNativeTextureFormat_P010;
}

/// A guess, since it only bounds what is held.
std::uint64_t bytes_in(const Texture& texture) {
  const WGPUExtent3D size = texture.descriptor.size;
  return std::uint64_t{4} * size.width * size.height * size.depthOrArrayLayers *
         texture.descriptor.sampleCount;
}

std::uint64_t bytes_in(const Buffer& buffer) { return buffer.size; }

WGPUBuffer create_buffer(WGPUDevice device, const WGPUBufferDescriptor* asked) {
  const Call call(Call::Kind::kNotReplayed);
  WGPUBufferDescriptor descriptor = *asked;
  if (needs_copy_source(asked->usage)) descriptor.usage |= WGPUBufferUsage_CopySrc;
  WGPUBuffer handle = wgpu.DeviceCreateBuffer(device, &descriptor);
  auto buffer = std::make_shared<Buffer>();
  buffer->usage = asked->usage;
  buffer->size = asked->size;
  if ((asked->usage & kMappable) == 0)
    buffer->reference = hold(handle, wgpu.BufferAddRef, wgpu.BufferRelease);
  const Tracker::Lock tracker;
  const auto owner = tracker->use<Device>(device);
  count_creation(owner, &Counters::buffer_creates, buffer->size);
  tracker->add(handle, std::move(buffer), owner);
  return handle;
}

void* get_mapped_range(WGPUBuffer handle, std::size_t offset, std::size_t size) {
  const Call call;
  void* data = wgpu.BufferGetMappedRange(handle, offset, size);
  const Tracker::Lock tracker;
  const auto buffer = tracker->find<Buffer>(handle);
  if (data != nullptr && buffer && (buffer->usage & WGPUBufferUsage_MapWrite) != 0 &&
      buffer->size <= kMostStagedBytes) {
    buffer->mapped.push_back(
        {static_cast<std::uint8_t*>(data), offset, std::min(size, buffer->size - offset)});
  }
  return data;
}

void unmap(WGPUBuffer handle) {
  const Call call;
  {
    const Tracker::Lock tracker;
    if (const auto buffer = tracker->find<Buffer>(handle); buffer && !buffer->mapped.empty()) {
      buffer->staged.resize(buffer->size);
      for (const Buffer::MappedRange& range : std::exchange(buffer->mapped, {}))
        std::copy_n(range.data, range.size, buffer->staged.data() + range.offset);
    }
  }
  wgpu.BufferUnmap(handle);
}

WGPUTexture create_texture(WGPUDevice device, const WGPUTextureDescriptor* asked) {
  const Call call(Call::Kind::kNotReplayed);
  auto texture = std::make_shared<Texture>();
  texture->can_be_copied = needs_copy_source(*asked);
  WGPUTextureDescriptor descriptor = *asked;
  if (texture->can_be_copied) descriptor.usage |= WGPUTextureUsage_CopySrc;
  WGPUTexture handle = wgpu.DeviceCreateTexture(device, &descriptor);
  texture->reference = hold(handle, wgpu.TextureAddRef, wgpu.TextureRelease);
  texture->descriptor = {.usage = asked->usage,
                         .dimension = asked->dimension,
                         .size = asked->size,
                         .format = asked->format,
                         .mipLevelCount = asked->mipLevelCount,
                         .sampleCount = asked->sampleCount};
  texture->view_formats.assign(asked->viewFormats, asked->viewFormats + asked->viewFormatCount);
  const Tracker::Lock tracker;
  const auto owner = tracker->use<Device>(device);
  count_creation(owner, &Counters::texture_creates, bytes_in(*texture));
  tracker->add(handle, std::move(texture), owner);
  return handle;
}

WGPUTextureView create_view(WGPUTexture texture, const WGPUTextureViewDescriptor* descriptor) {
  const Call call(Call::Kind::kNotReplayed);
  WGPUTextureView handle = wgpu.TextureCreateView(texture, descriptor);
  const Tracker::Lock tracker;
  auto view = std::make_shared<View>();
  view->texture = tracker->use<Texture>(texture);
  if (view->texture->reference)
    view->reference = hold(handle, wgpu.TextureViewAddRef, wgpu.TextureViewRelease);
  if (descriptor != nullptr) {
    view->descriptor = *descriptor;
    view->descriptor->nextInChain = nullptr;
    view->descriptor->label = {};
  }
  count_creation(tracker->device_of(texture), &Counters::other_creates);
  tracker->add(handle, std::move(view));
  return handle;
}

/// A resource that a replay may still read is destroyed only when its frames are forgotten.
template <typename Resource, auto Destroy, typename Impl>
void destroy(Impl* handle) {
  const Call call;
  {
    const Tracker::Lock tracker;
    const auto resource = tracker->find<Resource>(handle);
    const auto device = tracker->device_of(handle);
    if (resource && resource->reference && device && device->history) {
      const auto destroy_now = [resource](void*) {
        resource->destroyed = true;
        (wgpu.*Destroy)(resource->reference.get());
      };
      return device->history->defer(std::shared_ptr<void>(nullptr, destroy_now), bytes_in(*resource));
    }
    if (resource) resource->destroyed = true;
    if constexpr (std::is_same_v<Resource, Buffer>) {
      if (resource) resource->mapped.clear();
    }
  }
  (wgpu.*Destroy)(handle);
}

BindGroup::Entry entry_of(const WGPUBindGroupEntry& given) {
  const auto one = [](const auto& handle) { return std::span(&handle, handle != nullptr ? 1 : 0); };
  const auto* array = find_in_chain<WGPUBindGroupEntryExtras>(given.nextInChain, abi.bind_group_entry_extras);
  BindGroup::Entry entry = {given.binding, given.offset, given.size, array != nullptr};
  const Tracker::Lock tracker;
  for (WGPUBuffer buffer : entry.is_array ? std::span(array->buffers, array->bufferCount) : one(given.buffer))
    entry.buffers.push_back(tracker->use<Buffer>(buffer));
  for (WGPUSampler sampler :
       entry.is_array ? std::span(array->samplers, array->samplerCount) : one(given.sampler))
    entry.samplers.push_back(hold(sampler, wgpu.SamplerAddRef, wgpu.SamplerRelease));
  for (WGPUTextureView view :
       entry.is_array ? std::span(array->textureViews, array->textureViewCount) : one(given.textureView))
    entry.views.push_back(tracker->use<View>(view));
  return entry;
}

WGPUBindGroup create_bind_group(WGPUDevice device, const WGPUBindGroupDescriptor* descriptor) {
  const Call call(Call::Kind::kNotReplayed);
  WGPUBindGroup handle = wgpu.DeviceCreateBindGroup(device, descriptor);
  auto group = std::make_shared<BindGroup>();
  group->layout = hold(descriptor->layout, wgpu.BindGroupLayoutAddRef, wgpu.BindGroupLayoutRelease);
  bool can_be_held = true;
  const auto is_held = [](const auto& object) { return object->reference != nullptr; };
  for (const WGPUBindGroupEntry& given : std::span(descriptor->entries, descriptor->entryCount)) {
    const BindGroup::Entry& entry = group->entries.emplace_back(entry_of(given));
    can_be_held &= std::ranges::all_of(entry.buffers, is_held) && std::ranges::all_of(entry.views, is_held);
  }
  if (can_be_held) group->reference = hold(handle, wgpu.BindGroupAddRef, wgpu.BindGroupRelease);
  const Tracker::Lock tracker;
  count_creation(tracker->use<Device>(device), &Counters::bind_group_creates);
  tracker->add(handle, std::move(group));
  return handle;
}

/// For objects that need no record.
template <auto Create, bool IsCounted>
void hook_creation(Functions& hooks) {
  hooks.*Create = [](WGPUDevice device, const auto* descriptor) {
    const Call call(Call::Kind::kNotReplayed);
    if (IsCounted) count_creation(Tracker::Lock()->use<Device>(device), &Counters::other_creates);
    return (wgpu.*Create)(device, descriptor);
  };
}

}  // namespace

void count_creation(const std::shared_ptr<Device>& device, std::uint64_t Counters::* counter,
                    std::uint64_t bytes) {
  const Tracker::Lock tracker;
  if (device && device->history) device->history->count_creation(counter, bytes);
}

CopyPlace place_of(const WGPUTexelCopyTextureInfo& texels) {
  return {.texture = Tracker::Lock()->use<Texture>(texels.texture), .texels = texels};
}

void hook_resources(Functions& hooks) {
  hooks.DeviceCreateBuffer = create_buffer;
  hooks.BufferGetMappedRange = get_mapped_range;
  hooks.BufferUnmap = unmap;
  hooks.BufferDestroy = destroy<Buffer, &Functions::BufferDestroy>;
  hooks.BufferGetUsage = [](WGPUBuffer handle) {
    const auto buffer = Tracker::Lock()->find<Buffer>(handle);
    return buffer ? buffer->usage : wgpu.BufferGetUsage(handle);
  };
  hooks.DeviceCreateTexture = create_texture;
  hooks.TextureCreateView = create_view;
  hooks.TextureDestroy = destroy<Texture, &Functions::TextureDestroy>;
  hooks.TextureGetUsage = [](WGPUTexture handle) {
    const auto texture = Tracker::Lock()->find<Texture>(handle);
    return texture && texture->can_be_copied ? texture->descriptor.usage : wgpu.TextureGetUsage(handle);
  };
  hooks.DeviceCreateBindGroup = create_bind_group;

  hook_creation<&Functions::DeviceCreateSampler, true>(hooks);
  hook_creation<&Functions::DeviceCreateQuerySet, true>(hooks);
  hook_creation<&Functions::DeviceCreateBindGroupLayout, false>(hooks);
  hook_creation<&Functions::DeviceCreatePipelineLayout, false>(hooks);
  hook_references<&Functions::BufferAddRef, &Functions::BufferRelease>(hooks);
  hook_references<&Functions::TextureAddRef, &Functions::TextureRelease>(hooks);
  hook_references<&Functions::TextureViewAddRef, &Functions::TextureViewRelease>(hooks);
  hook_references<&Functions::BindGroupAddRef, &Functions::BindGroupRelease>(hooks);
}

}  // namespace druse::interposer
