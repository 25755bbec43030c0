// Buffers, textures, and the objects that bind them.
#include "gpu/wasm/names.h"
#include "gpu/wasm/objects.h"

using namespace druse::gpu::js;

namespace {

/// A mapped range up to this size keeps its copy's memory, so that steady frames allocate none for it.
constexpr std::size_t kMostKeptBytes = 1U << 16U;

val layout_entry(const WGPUBindGroupLayoutEntry& entry) {
  val made = object({{"binding", entry.binding}, {"visibility", entry.visibility}});
  if (const auto& buffer = entry.buffer; buffer.type != WGPUBufferBindingType_BindingNotUsed) {
    made.set("buffer", object({{"type", kBufferBindingTypeNames[buffer.type]},
                               {"hasDynamicOffset", buffer.hasDynamicOffset != 0},
                               {"minBindingSize", buffer.minBindingSize}}));
  } else if (entry.sampler.type != WGPUSamplerBindingType_BindingNotUsed) {
    made.set("sampler", object({{"type", kSamplerBindingTypeNames[entry.sampler.type]}}));
  } else if (const auto& texture = entry.texture;
             texture.sampleType != WGPUTextureSampleType_BindingNotUsed) {
    made.set("texture", object({{"sampleType", kTextureSampleTypeNames[texture.sampleType]},
                                {"viewDimension", kTextureViewDimensionNames[texture.viewDimension]},
                                {"multisampled", texture.multisampled != 0}}));
  } else {
    const auto& storage = entry.storageTexture;
    made.set("storageTexture",
             object({{"access", kStorageTextureAccessNames[storage.access]},
                     {"format", kTextureFormatNames[storage.format]},
                     {"viewDimension", kTextureViewDimensionNames[storage.viewDimension]}}));
  }
  return made;
}

val bound_resource(Child& group, const WGPUBindGroupEntry& entry) {
  if (entry.sampler != nullptr) return entry.sampler->js;
  if (entry.buffer == nullptr) return group.hold(entry.textureView).to_val();
  return object(
      {{"buffer", group.hold(entry.buffer)}, {"offset", entry.offset}, {"size", unless_largest(entry.size)}});
}

std::uint32_t number_of(WGPUTexture texture, const char* name) {
  return texture->js[name].as<std::uint32_t>();
}

}  // namespace

WGPUBuffer wgpuDeviceCreateBuffer(WGPUDevice device, const WGPUBufferDescriptor* descriptor) {
  const val described =
      object({{"label", descriptor->label}, {"size", descriptor->size}, {"usage", descriptor->usage}});
  return new WGPUBufferImpl(device, device->allocate("createBuffer", described));
}

WGPUFuture wgpuBufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, std::size_t offset, std::size_t size,
                              WGPUBufferMapCallbackInfo listener) {
  const val mapped = buffer->device->call_checked(buffer->js, "mapAsync", {mode, offset, size});
  when_settled(mapped, [listener, has_started = !mapped.isUndefined()](const Outcome& outcome) {
    listener.callback(has_started && outcome ? WGPUMapAsyncStatus_Success : WGPUMapAsyncStatus_Error, {},
                      listener.userdata1, listener.userdata2);
  });
  return {};
}

const void* wgpuBufferGetConstMappedRange(WGPUBuffer buffer, std::size_t offset, std::size_t size) {
  buffer->mapped.assign(size, std::byte{0});
  // It throws if the page has just destroyed the device.
  if (const val range = buffer->call("getMappedRange", {offset, size}); !range.isUndefined())
    copy_bytes(range, buffer->mapped);
  return buffer->mapped.data();
}

void wgpuBufferUnmap(WGPUBuffer buffer) {
  if (buffer->mapped.size() > kMostKeptBytes) std::vector<std::byte>().swap(buffer->mapped);
  buffer->call("unmap");
}

WGPUTexture wgpuDeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor* descriptor) {
  const WGPUExtent3D& size = descriptor->size;
  const val described = object({{"label", descriptor->label},
                                {"size", array({size.width, size.height, size.depthOrArrayLayers})},
                                {"format", kTextureFormatNames[descriptor->format]},
                                {"usage", descriptor->usage},
                                {"mipLevelCount", descriptor->mipLevelCount},
                                {"sampleCount", descriptor->sampleCount}});
  return new WGPUTextureImpl(device, device->allocate("createTexture", described));
}

std::uint32_t wgpuTextureGetWidth(WGPUTexture texture) { return number_of(texture, "width"); }
std::uint32_t wgpuTextureGetHeight(WGPUTexture texture) { return number_of(texture, "height"); }
std::uint32_t wgpuTextureGetMipLevelCount(WGPUTexture texture) { return number_of(texture, "mipLevelCount"); }
WGPUTextureUsage wgpuTextureGetUsage(WGPUTexture texture) { return number_of(texture, "usage"); }

std::uint32_t wgpuTextureGetDepthOrArrayLayers(WGPUTexture texture) {
  return number_of(texture, "depthOrArrayLayers");
}

WGPUTextureFormat wgpuTextureGetFormat(WGPUTexture texture) {
  return kTextureFormatNames.find(texture->js["format"].as<std::string>());
}

WGPUTextureView wgpuTextureCreateView(WGPUTexture texture, const WGPUTextureViewDescriptor* descriptor) {
  const val described = object({{"dimension", kTextureViewDimensionNames[descriptor->dimension]},
                                {"baseMipLevel", descriptor->baseMipLevel},
                                {"mipLevelCount", unless_largest(descriptor->mipLevelCount)},
                                {"baseArrayLayer", descriptor->baseArrayLayer},
                                {"arrayLayerCount", unless_largest(descriptor->arrayLayerCount)}});
  WGPUDevice device = texture->device.get();
  auto* view = new WGPUTextureViewImpl(device, device->call_checked(texture->js, "createView", {described}));
  view->hold(texture);
  return view;
}

WGPUSampler wgpuDeviceCreateSampler(WGPUDevice device, const WGPUSamplerDescriptor* descriptor) {
  const val described = object({{"addressModeU", kAddressModeNames[descriptor->addressModeU]},
                                {"addressModeV", kAddressModeNames[descriptor->addressModeV]},
                                {"addressModeW", kAddressModeNames[descriptor->addressModeW]},
                                {"magFilter", kFilterModeNames[descriptor->magFilter]},
                                {"minFilter", kFilterModeNames[descriptor->minFilter]},
                                {"mipmapFilter", kMipmapFilterModeNames[descriptor->mipmapFilter]},
                                {"lodMaxClamp", descriptor->lodMaxClamp}});
  return new WGPUSamplerImpl(device, device->call_checked(device->js, "createSampler", {described}));
}

WGPUQuerySet wgpuDeviceCreateQuerySet(WGPUDevice device, const WGPUQuerySetDescriptor* descriptor) {
  const val described = object({{"label", descriptor->label},
                                {"type", kQueryTypeNames[descriptor->type]},
                                {"count", descriptor->count}});
  return new WGPUQuerySetImpl(device, device->allocate("createQuerySet", described));
}

WGPUBindGroupLayout wgpuDeviceCreateBindGroupLayout(WGPUDevice device,
                                                    const WGPUBindGroupLayoutDescriptor* descriptor) {
  const val described =
      object({{"label", descriptor->label},
              {"entries", array(descriptor->entries, descriptor->entryCount, layout_entry)}});
  return new WGPUBindGroupLayoutImpl(device,
                                     device->call_checked(device->js, "createBindGroupLayout", {described}));
}

WGPUBindGroup wgpuDeviceCreateBindGroup(WGPUDevice device, const WGPUBindGroupDescriptor* descriptor) {
  auto* group = new WGPUBindGroupImpl(device, val::undefined());
  const val entries =
      array(descriptor->entries, descriptor->entryCount, [&](const WGPUBindGroupEntry& entry) {
        return object({{"binding", entry.binding}, {"resource", bound_resource(*group, entry)}});
      });
  group->js = device->call_checked(
      device->js, "createBindGroup",
      {object({{"label", descriptor->label}, {"layout", js_of(descriptor->layout)}, {"entries", entries}})});
  return group;
}
