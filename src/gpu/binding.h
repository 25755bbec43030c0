#pragma once

#include <cstdint>

#include "gpu/handle.h"

namespace druse::gpu {

/// One entry of a bind group: {0, buffer}, {1, buffer, offset, size}, {2, view} or {3, sampler}.
struct Binding : WGPUBindGroupEntry {
  Binding(std::uint32_t index, const Buffer& resource, std::uint64_t first_byte = 0,
          std::uint64_t bytes = WGPU_WHOLE_SIZE)
      : WGPUBindGroupEntry{.binding = index, .buffer = resource.get(), .offset = first_byte, .size = bytes} {}
  Binding(std::uint32_t index, WGPUTextureView view)
      : WGPUBindGroupEntry{.binding = index, .textureView = view} {}
  Binding(std::uint32_t index, const TextureView& view) : Binding(index, view.get()) {}
  Binding(std::uint32_t index, const Sampler& resource)
      : WGPUBindGroupEntry{.binding = index, .sampler = resource.get()} {}
};

/// Entries of a bind group layout: {slot::uniform(0), slot::storage(1), slot::texture(2)}.
namespace slot {

using Entry = WGPUBindGroupLayoutEntry;

constexpr Entry uniform(std::uint32_t binding) {
  return {.binding = binding, .buffer = {.type = WGPUBufferBindingType_Uniform}};
}

/// Its offset, a multiple of 256, is given with each set_bind_group. Bind it with an explicit size.
constexpr Entry dynamic_uniform(std::uint32_t binding) {
  return {.binding = binding, .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = 1}};
}

/// var<storage, read_write>
constexpr Entry storage(std::uint32_t binding) {
  return {.binding = binding, .buffer = {.type = WGPUBufferBindingType_Storage}};
}

/// var<storage, read>
constexpr Entry read_only_storage(std::uint32_t binding) {
  return {.binding = binding, .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}};
}

constexpr Entry texture(std::uint32_t binding,
                        WGPUTextureViewDimension dimension = WGPUTextureViewDimension_2D,
                        WGPUTextureSampleType sample_type = WGPUTextureSampleType_Float) {
  return {.binding = binding, .texture = {.sampleType = sample_type, .viewDimension = dimension}};
}

/// texture_storage_2d<format, write>
constexpr Entry storage_texture(std::uint32_t binding, WGPUTextureFormat format,
                                WGPUTextureViewDimension dimension = WGPUTextureViewDimension_2D) {
  return {.binding = binding,
          .storageTexture = {
              .access = WGPUStorageTextureAccess_WriteOnly, .format = format, .viewDimension = dimension}};
}

constexpr Entry sampler(std::uint32_t binding) {
  return {.binding = binding, .sampler = {.type = WGPUSamplerBindingType_Filtering}};
}

}  // namespace slot

}  // namespace druse::gpu
