// Context's counted creation of buffers, textures and the objects that bind them.
#include <vector>

#include "gpu/context.h"
#include "gpu/error_scope.h"

namespace druse::gpu {

Charge Context::charge(std::string_view label, std::uint64_t bytes) {
  Result<Charge> charge = memory_.charge(label, bytes);
  if (!charge) errors_.remember(std::move(charge.error()));
  return charge.value_or(nullptr);
}

// What is refused is asked for without a usage. That gives an invalid object, as a driver's refusal does.

Buffer Context::create_buffer(std::string_view label, std::uint64_t size, WGPUBufferUsage usage) {
  Charge taken = charge(label, size);
  const ErrorScope scope(*this);
  ++counters_.buffer_creates;
  const WGPUBufferDescriptor descriptor = {
      .label = to_wgpu(label), .usage = taken ? usage : WGPUBufferUsage_None, .size = (size + 3) / 4 * 4};
  return {own<Buffer::Handle>(wgpuDeviceCreateBuffer(device_, &descriptor)), descriptor.size,
          std::move(taken)};
}

Texture Context::create_texture(std::string_view label, const TextureSpec& spec) {
  Charge taken = charge(label, size_in_bytes(spec));
  const ErrorScope scope(*this);
  ++counters_.texture_creates;
  const WGPUTextureDescriptor descriptor = {
      .label = to_wgpu(label),
      .usage = taken ? spec.usage : WGPUTextureUsage_None,
      .dimension = WGPUTextureDimension_2D,
      .size = {.width = spec.width, .height = spec.height, .depthOrArrayLayers = spec.layers},
      .format = spec.format,
      .mipLevelCount = spec.mip_levels,
      .sampleCount = spec.sample_count};
  return {own<Texture::Handle>(wgpuDeviceCreateTexture(device_, &descriptor)), spec, std::move(taken)};
}

Texture Context::share_texture(WGPUTexture texture) {
  wgpuTextureAddRef(texture);
  return {own<Texture::Handle>(texture),
          {.width = wgpuTextureGetWidth(texture),
           .height = wgpuTextureGetHeight(texture),
           .format = wgpuTextureGetFormat(texture),
           .usage = wgpuTextureGetUsage(texture),
           .layers = wgpuTextureGetDepthOrArrayLayers(texture),
           .mip_levels = wgpuTextureGetMipLevelCount(texture)}};
}

TextureView Context::create_view(const Texture& texture, const ViewSpec& spec) {
  const ErrorScope scope(*this);
  ++counters_.other_creates;
  const WGPUTextureViewDescriptor descriptor = {.dimension = spec.dimension,
                                                .baseMipLevel = spec.first_mip_level,
                                                .mipLevelCount = spec.mip_levels,
                                                .baseArrayLayer = spec.first_layer,
                                                .arrayLayerCount = spec.layers,
                                                .aspect = WGPUTextureAspect_All};
  return own<TextureView>(wgpuTextureCreateView(texture.get(), &descriptor));
}

Sampler Context::create_sampler(WGPUFilterMode filter, WGPUAddressMode address) {
  const ErrorScope scope(*this);
  ++counters_.other_creates;
  const WGPUSamplerDescriptor descriptor = {.addressModeU = address,
                                            .addressModeV = address,
                                            .addressModeW = address,
                                            .magFilter = filter,
                                            .minFilter = filter,
                                            .mipmapFilter = filter == WGPUFilterMode_Linear
                                                                ? WGPUMipmapFilterMode_Linear
                                                                : WGPUMipmapFilterMode_Nearest,
                                            .lodMaxClamp = 32,
                                            .maxAnisotropy = 1};
  return own<Sampler>(wgpuDeviceCreateSampler(device_, &descriptor));
}

QuerySet Context::create_timestamp_queries(std::string_view label, std::uint32_t count) {
  const ErrorScope scope(*this);
  ++counters_.other_creates;
  const WGPUQuerySetDescriptor descriptor = {
      .label = to_wgpu(label), .type = WGPUQueryType_Timestamp, .count = count};
  return own<QuerySet>(wgpuDeviceCreateQuerySet(device_, &descriptor));
}

BindGroupLayout Context::create_bind_group_layout(std::string_view label,
                                                  std::span<const slot::Entry> entries,
                                                  WGPUShaderStage visibility) {
  std::vector<slot::Entry> visible(entries.begin(), entries.end());
  for (slot::Entry& entry : visible) entry.visibility = visibility;
  const ErrorScope scope(*this);
  const WGPUBindGroupLayoutDescriptor descriptor = {
      .label = to_wgpu(label), .entryCount = visible.size(), .entries = visible.data()};
  return own<BindGroupLayout>(wgpuDeviceCreateBindGroupLayout(device_, &descriptor));
}

BindGroup Context::create_bind_group(std::string_view label, const BindGroupLayout& layout,
                                     std::span<const Binding> bindings) {
  static_assert(sizeof(Binding) == sizeof(WGPUBindGroupEntry));
  const ErrorScope scope(*this);
  ++counters_.bind_group_creates;
  const WGPUBindGroupDescriptor descriptor = {.label = to_wgpu(label),
                                              .layout = layout.get(),
                                              .entryCount = bindings.size(),
                                              .entries = bindings.data()};
  return own<BindGroup>(wgpuDeviceCreateBindGroup(device_, &descriptor));
}

}  // namespace druse::gpu
