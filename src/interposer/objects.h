#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "interposer/webgpu_functions.h"

// What is known of the program's objects: enough to name them, and to make their twins.
namespace druse::interposer {

using Bytes = std::vector<std::uint8_t>;

template <typename Impl>
struct Object {
  Impl* replayed() const { return twin ? twin.get() : reference.get(); }

  /// Keeps the object for a replay. Empty where the program would notice that it lives on: for a buffer that
  /// can be mapped, a surface's texture, and their views and bind groups.
  std::shared_ptr<Impl> reference;
  std::shared_ptr<Impl> twin;  ///< Stands in for it while the frame is replayed.
};

struct Buffer : Object<WGPUBufferImpl> {
  struct MappedRange {
    const std::uint8_t* data = nullptr;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  WGPUBufferUsage usage = 0;  ///< As the program gave it.
  std::uint64_t size = 0;
  bool destroyed = false;
  std::vector<MappedRange> mapped;
  Bytes staged;  ///< What the program has written to a buffer with MapWrite, which no replay can read.
};

struct Texture : Object<WGPUTextureImpl> {
  WGPUTextureDescriptor descriptor = {};  ///< As the program gave it, without its pointers.
  std::vector<WGPUTextureFormat> view_formats;
  bool can_be_copied = false;
  bool destroyed = false;
};

struct View : Object<WGPUTextureViewImpl> {
  std::uint32_t mip_level() const { return descriptor ? descriptor->baseMipLevel : 0; }
  std::uint32_t array_layer() const { return descriptor ? descriptor->baseArrayLayer : 0; }
  std::uint32_t width_px() const { return std::max(texture->descriptor.size.width >> mip_level() % 32, 1U); }
  std::uint32_t height_px() const {
    return std::max(texture->descriptor.size.height >> mip_level() % 32, 1U);
  }

  std::shared_ptr<Texture> texture = std::make_shared<Texture>();
  std::optional<WGPUTextureViewDescriptor> descriptor;  ///< Without its pointers.
};

struct BindGroup : Object<WGPUBindGroupImpl> {
  /// One resource, or with wgpu-native's binding arrays several of one kind.
  struct Entry {
    std::uint32_t binding = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool is_array = false;
    std::vector<std::shared_ptr<Buffer>> buffers = {};
    std::vector<std::shared_ptr<WGPUSamplerImpl>> samplers = {};
    std::vector<std::shared_ptr<View>> views = {};
  };

  std::shared_ptr<WGPUBindGroupLayoutImpl> layout;
  std::vector<Entry> entries;
};

struct Shader {
  std::string label;
  std::string wgsl;  ///< Empty for other languages.
  std::size_t hash = 0;
};

struct ShaderStage {
  std::shared_ptr<WGPUShaderModuleImpl> module;
  std::string entry_point;
  std::vector<std::pair<std::string, double>> constants;
};

/// What decides which pixels a render pipeline's draws land on.
struct RenderState {
  struct VertexBuffer {
    WGPUVertexBufferLayout layout = {};  ///< Its pointer is stale.
    std::vector<WGPUVertexAttribute> attributes = {};
  };

  std::shared_ptr<WGPUPipelineLayoutImpl> layout;  ///< Null if it is automatic.
  ShaderStage vertex;
  ShaderStage fragment;
  std::vector<VertexBuffer> buffers;
  WGPUPrimitiveState primitive = {};
};

struct Pipeline {
  WGPUPrimitiveTopology topology() const { return render_state.primitive.topology; }

  std::shared_ptr<WGPURenderPipelineImpl> render;
  std::shared_ptr<WGPUComputePipelineImpl> compute;
  std::string label;
  /// Of the fragment stage, or else of the only one.
  std::shared_ptr<Shader> shader = std::make_shared<Shader>();
  std::string entry_point;
  std::string_view stage;  ///< As WGSL's attribute names it.
  RenderState render_state;
  std::size_t signature = 0;  ///< The same for a pipeline that is made again.
};

}  // namespace druse::interposer
