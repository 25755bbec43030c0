#pragma once

#include <webgpu.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "base/memory_budget.h"

namespace druse::gpu {

class Context;

inline WGPUStringView to_wgpu(std::string_view text) { return {.data = text.data(), .length = text.size()}; }

inline std::string_view from_wgpu(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? std::string_view(text.data) : std::string_view(text.data, text.length);
}

/// Owns one reference to a WebGPU object, and keeps the context that made it alive. Dropping a handle is
/// safe while recorded or submitted work still uses the object. A default handle is empty.
template <typename Raw, void (*kRelease)(Raw)>
class Handle {
 public:
  Handle() = default;
  Handle(Raw raw, std::shared_ptr<Context> context, std::uint64_t id)
      : context_(std::move(context)), raw_(raw), id_(id) {}
  /// For an object that no context makes, or that lasts no longer than whatever holds its context.
  explicit Handle(Raw raw) : raw_(raw) {}
  ~Handle() {
    if (raw_ != nullptr) kRelease(raw_);
  }
  Handle(Handle&& other) noexcept { swap(other); }
  Handle& operator=(Handle&& other) noexcept {
    Handle(std::move(other)).swap(*this);
    return *this;
  }

  Raw get() const { return raw_; }
  explicit operator bool() const { return raw_ != nullptr; }
  /// Never reused within a context, unlike an address, so caches can be keyed by it. 0 when empty.
  std::uint64_t id() const { return id_; }

 private:
  void swap(Handle& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(raw_, other.raw_);
    std::swap(id_, other.id_);
  }

  std::shared_ptr<Context> context_;
  Raw raw_ = nullptr;
  std::uint64_t id_ = 0;
};

using Instance = Handle<WGPUInstance, wgpuInstanceRelease>;
using Adapter = Handle<WGPUAdapter, wgpuAdapterRelease>;
using CommandEncoder = Handle<WGPUCommandEncoder, wgpuCommandEncoderRelease>;
using CommandBuffer = Handle<WGPUCommandBuffer, wgpuCommandBufferRelease>;
/// See host::probe_for_loss().
using LossProbe = Handle<WGPUBuffer, wgpuBufferRelease>;
using TextureView = Handle<WGPUTextureView, wgpuTextureViewRelease>;
using Sampler = Handle<WGPUSampler, wgpuSamplerRelease>;
using BindGroup = Handle<WGPUBindGroup, wgpuBindGroupRelease>;
using BindGroupLayout = Handle<WGPUBindGroupLayout, wgpuBindGroupLayoutRelease>;
using PipelineLayout = Handle<WGPUPipelineLayout, wgpuPipelineLayoutRelease>;
using Shader = Handle<WGPUShaderModule, wgpuShaderModuleRelease>;
using ComputePipeline = Handle<WGPUComputePipeline, wgpuComputePipelineRelease>;
using RenderPipeline = Handle<WGPURenderPipeline, wgpuRenderPipelineRelease>;
using QuerySet = Handle<WGPUQuerySet, wgpuQuerySetRelease>;

class Buffer : public Handle<WGPUBuffer, wgpuBufferRelease> {
 public:
  Buffer() = default;
  Buffer(Handle handle, std::uint64_t size, Charge charge)
      : Handle(std::move(handle)), size_(size), charge_(std::move(charge)) {}

  /// In bytes; 0 when empty.
  std::uint64_t size() const { return *this ? size_ : 0; }

 private:
  std::uint64_t size_ = 0;
  Charge charge_;
};

/// A 2D texture, or an array of them.
struct TextureSpec {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
  WGPUTextureUsage usage = WGPUTextureUsage_TextureBinding;
  std::uint32_t layers = 1;
  std::uint32_t mip_levels = 1;
  std::uint32_t sample_count = 1;

  bool operator==(const TextureSpec&) const = default;
};

/// For uncompressed colour formats; 0 for any other.
std::uint32_t bytes_per_texel(WGPUTextureFormat format);
/// The memory that all layers and mip levels take, before the driver's padding.
std::uint64_t size_in_bytes(const TextureSpec& spec);

class Texture : public Handle<WGPUTexture, wgpuTextureRelease> {
 public:
  Texture() = default;
  Texture(Handle handle, const TextureSpec& spec, Charge charge = {})
      : Handle(std::move(handle)), spec_(spec), charge_(std::move(charge)) {}

  const TextureSpec& spec() const { return spec_; }
  std::uint32_t width() const { return spec_.width; }
  std::uint32_t height() const { return spec_.height; }

 private:
  TextureSpec spec_;
  Charge charge_;
};

/// A rectangle of one layer and mip level.
struct TextureRegion {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t layer = 0;
  std::uint32_t mip_level = 0;
};

inline WGPUTexelCopyTextureInfo corner_of(const Texture& texture, const TextureRegion& region) {
  return {.texture = texture.get(),
          .mipLevel = region.mip_level,
          .origin = {.x = region.x, .y = region.y, .z = region.layer},
          .aspect = WGPUTextureAspect_All};
}

inline WGPUExtent3D extent_of(const TextureRegion& region) {
  return {.width = region.width, .height = region.height, .depthOrArrayLayers = 1};
}

}  // namespace druse::gpu
