#pragma once

#include <wgpu.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

// The interposer is compiled with the header of wgpu-native 27. These came with 29.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void wgpuComputePassEncoderSetImmediates(WGPUComputePassEncoder, std::uint32_t, const void*, std::size_t);
void wgpuRenderBundleEncoderSetImmediates(WGPURenderBundleEncoder, std::uint32_t, const void*, std::size_t);
void wgpuRenderPassEncoderSetImmediates(WGPURenderPassEncoder, std::uint32_t, const void*, std::size_t);
WGPUShaderModule wgpuDeviceCreateShaderModuleTrusted(WGPUDevice, const WGPUShaderModuleDescriptor*,
                                                     WGPUFlags);
}
// NOLINTEND(readability-identifier-naming)

// clang-format off
#define DRUSE_COUNTED(X, Type) X(Type##AddRef) X(Type##Release)
#define DRUSE_DRAWING(X, Encoder) \
  X(Encoder##Draw) X(Encoder##DrawIndexed) X(Encoder##DrawIndirect) X(Encoder##DrawIndexedIndirect) \
  X(Encoder##SetIndexBuffer) X(Encoder##SetVertexBuffer)
#define DRUSE_BINDING(X, Encoder) \
  DRUSE_COUNTED(X, Encoder) X(Encoder##SetPipeline) X(Encoder##SetBindGroup) X(Encoder##SetPushConstants) \
  X(Encoder##SetImmediates)

/// Every function that the interposer calls or replaces, without the prefix "wgpu".
#define DRUSE_WEBGPU_FUNCTIONS(X) \
  X(AdapterGetInfo) X(AdapterHasFeature) X(AdapterInfoFreeMembers) X(AdapterRequestDevice) \
  DRUSE_COUNTED(X, BindGroup) DRUSE_COUNTED(X, BindGroupLayout) \
  DRUSE_COUNTED(X, Buffer) X(BufferDestroy) X(BufferGetConstMappedRange) X(BufferGetMappedRange) \
  X(BufferGetUsage) X(BufferMapAsync) X(BufferUnmap) \
  DRUSE_COUNTED(X, CommandBuffer) \
  DRUSE_COUNTED(X, CommandEncoder) X(CommandEncoderBeginComputePass) X(CommandEncoderBeginRenderPass) \
  X(CommandEncoderClearBuffer) X(CommandEncoderCopyBufferToBuffer) X(CommandEncoderCopyBufferToTexture) \
  X(CommandEncoderCopyTextureToBuffer) X(CommandEncoderCopyTextureToTexture) X(CommandEncoderFinish) \
  X(CommandEncoderPopDebugGroup) X(CommandEncoderPushDebugGroup) X(CommandEncoderResolveQuerySet) \
  DRUSE_BINDING(X, ComputePassEncoder) X(ComputePassEncoderDispatchWorkgroups) \
  X(ComputePassEncoderDispatchWorkgroupsIndirect) X(ComputePassEncoderEnd) \
  X(ComputePassEncoderPushDebugGroup) \
  DRUSE_COUNTED(X, ComputePipeline) \
  DRUSE_COUNTED(X, Device) X(DeviceCreateBindGroup) X(DeviceCreateBindGroupLayout) X(DeviceCreateBuffer) \
  X(DeviceCreateCommandEncoder) X(DeviceCreateComputePipeline) X(DeviceCreatePipelineLayout) \
  X(DeviceCreateQuerySet) X(DeviceCreateRenderBundleEncoder) X(DeviceCreateRenderPipeline) \
  X(DeviceCreateSampler) X(DeviceCreateShaderModule) X(DeviceCreateShaderModuleSpirV) \
  X(DeviceCreateShaderModuleTrusted) X(DeviceCreateTexture) X(DeviceDestroy) X(DeviceGetFeatures) \
  X(DeviceGetQueue) X(DeviceHasFeature) X(DevicePoll) X(DevicePopErrorScope) X(DevicePushErrorScope) \
  X(InstanceProcessEvents) DRUSE_COUNTED(X, PipelineLayout) X(QuerySetRelease) \
  DRUSE_COUNTED(X, Queue) X(QueueGetTimestampPeriod) X(QueueOnSubmittedWorkDone) X(QueueSubmit) \
  X(QueueSubmitForIndex) X(QueueWriteBuffer) X(QueueWriteTexture) \
  DRUSE_COUNTED(X, RenderBundle) \
  DRUSE_BINDING(X, RenderBundleEncoder) DRUSE_DRAWING(X, RenderBundleEncoder) X(RenderBundleEncoderFinish) \
  DRUSE_BINDING(X, RenderPassEncoder) DRUSE_DRAWING(X, RenderPassEncoder) X(RenderPassEncoderEnd) \
  X(RenderPassEncoderExecuteBundles) X(RenderPassEncoderMultiDrawIndexedIndirect) \
  X(RenderPassEncoderMultiDrawIndexedIndirectCount) X(RenderPassEncoderMultiDrawIndirect) \
  X(RenderPassEncoderMultiDrawIndirectCount) X(RenderPassEncoderPushDebugGroup) \
  X(RenderPassEncoderSetBlendConstant) \
  X(RenderPassEncoderSetScissorRect) X(RenderPassEncoderSetStencilReference) X(RenderPassEncoderSetViewport) \
  DRUSE_COUNTED(X, RenderPipeline) X(RenderPipelineGetBindGroupLayout) \
  DRUSE_COUNTED(X, Sampler) X(SetLogCallback) DRUSE_COUNTED(X, ShaderModule) \
  X(SurfaceConfigure) X(SurfaceGetCurrentTexture) X(SurfacePresent) \
  DRUSE_COUNTED(X, Texture) X(TextureCreateView) X(TextureDestroy) X(TextureGetUsage) \
  DRUSE_COUNTED(X, TextureView)
// clang-format on

namespace druse::interposer {

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): they keep the names of webgpu.h.
struct Functions {
#define DRUSE_MEMBER(Name) decltype(&wgpu##Name) Name = nullptr;
  DRUSE_WEBGPU_FUNCTIONS(DRUSE_MEMBER)
#undef DRUSE_MEMBER
};
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

/// Where a release of wgpu-native differs from the others, in all that the interposer reads or writes.
struct Abi {
  std::uint32_t major_version = 0;
  WGPUFeatureName timestamp_query = {};
  std::uint32_t bind_group_entry_extras = 0;
  /// Depth attachments, timestamp writes, and vertex buffers and attributes begin with `nextInChain`.
  bool chains_members = false;
  bool work_done_has_message = false;
  std::uint32_t rgba8_unorm = 0;  ///< The other formats of 8 and 10 bits keep their distances from it.
  std::uint32_t rgba16_float = 0;
  WGPUTextureFormat depth24_plus_stencil8 = {};
};

/// The program's own copy of wgpu-native. Both are set once, before any hook can be called.
inline constinit Functions wgpu;
inline constinit Abi abi;

/// One of those members of a descriptor, in the layouts of both releases.
template <typename Member>
struct Chained {
  static Member read(const Member* members, std::size_t index = 0) {
    return abi.chains_members ? reinterpret_cast<const Chained*>(members)[index].value : members[index];
  }
  const Member* pointer() const {
    return abi.chains_members ? reinterpret_cast<const Member*>(this) : &value;
  }

  const void* next_in_chain = nullptr;
  Member value = {};
};

/// An array of them.
template <typename Member>
class ChainedArray {
 public:
  void add(const Member& member) {
    plain_.push_back(member);
    chained_.push_back({.value = member});
  }
  const Member* pointer() const {
    return abi.chains_members ? reinterpret_cast<const Member*>(chained_.data()) : plain_.data();
  }

 private:
  std::vector<Member> plain_;
  std::vector<Chained<Member>> chained_;
};

inline std::string_view text_of(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? std::string_view(text.data) : std::string_view(text.data, text.length);
}

template <typename Descriptor>
std::string_view label_of(const Descriptor* descriptor) {
  return descriptor != nullptr ? text_of(descriptor->label) : std::string_view();
}

template <typename Extension>
const Extension* find_in_chain(const WGPUChainedStruct* chain, std::uint32_t type) {
  while (chain != nullptr && chain->sType != type) chain = chain->next;
  return reinterpret_cast<const Extension*>(chain);
}

/// Takes over a reference to a handle.
template <typename Impl>
std::shared_ptr<Impl> own(Impl* handle, void (*release)(Impl*)) {
  return handle != nullptr ? std::shared_ptr<Impl>(handle, release) : nullptr;
}

/// Adds a reference to a handle.
template <typename Impl>
std::shared_ptr<Impl> hold(Impl* handle, void (*add_reference)(Impl*), void (*release)(Impl*)) {
  if (handle != nullptr) add_reference(handle);
  return own(handle, release);
}

}  // namespace druse::interposer
