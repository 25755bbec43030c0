// The commands of passes and bundles.
#include "interposer/encoder_functions.h"
#include "interposer/hooks/hooks.h"

namespace druse::interposer {
namespace {

using std::uint32_t;
using std::uint64_t;

template <typename Record>
std::shared_ptr<Record> record_of(const void* handle) {
  return Tracker::Lock()->use<Record>(handle);
}

/// `Describe` turns the arguments that follow the encoder into a Command.
template <auto Function, auto Describe>
void hook_command(Functions& hooks) {
  hooks.*Function = []<typename Encoder>(Encoder encoder, auto... arguments) {
    const Call call;
    (wgpu.*Function)(encoder, arguments...);
    const Tracker::Lock tracker;
    tracker->use<typename EncoderFunctions<Encoder>::Record>(encoder)->commands.emplace_back(
        Describe(arguments...));
  };
}

template <typename Simple>
constexpr auto kAsGiven = [](auto... arguments) { return Simple{arguments...}; };

template <bool IsIndexed>
constexpr auto kIndirect = [](WGPUBuffer buffer, uint64_t offset, auto... multi_draw_count) {
  return DrawIndirect{IsIndexed, record_of<Buffer>(buffer), offset, {multi_draw_count...}};
};

template <bool IsIndexed>
constexpr auto kIndirectCount =
    [](WGPUBuffer buffer, uint64_t offset, WGPUBuffer counts, uint64_t count_offset, uint32_t most) {
      return DrawIndirect{IsIndexed, record_of<Buffer>(buffer), offset,
                          most,      record_of<Buffer>(counts), count_offset};
    };

template <typename Encoder>
void hook_bindings(Functions& hooks) {
  using Own = EncoderFunctions<Encoder>;
  hook_references<Own::kAddRef, Own::kRelease>(hooks);
  hook_command<Own::kSetPipeline,
               [](const void* pipeline) { return SetPipeline{record_of<Pipeline>(pipeline)}; }>(hooks);
  hook_command<Own::kSetBindGroup,
               [](uint32_t index, WGPUBindGroup group, std::size_t count, const uint32_t* offsets) {
                 return SetBindGroup{index, record_of<BindGroup>(group), {offsets, offsets + count}};
               }>(hooks);
  hook_command<Own::kSetImmediates, [](uint32_t offset, const void* data, std::size_t size) {
    return SetImmediates{0, offset, bytes_of(data, size)};
  }>(hooks);
}

template <typename Encoder>
void hook_draws(Functions& hooks) {
  using Own = EncoderFunctions<Encoder>;
  hook_bindings<Encoder>(hooks);
  hook_command<Own::kSetPushConstants,
               [](WGPUShaderStage stages, uint32_t offset, uint32_t size, const void* data) {
                 return SetImmediates{stages, offset, bytes_of(data, size)};
               }>(hooks);
  hook_command<Own::kSetVertexBuffer, [](uint32_t slot, WGPUBuffer buffer, uint64_t offset, uint64_t size) {
    return SetVertexBuffer{slot, record_of<Buffer>(buffer), offset, size};
  }>(hooks);
  hook_command<Own::kSetIndexBuffer,
               [](WGPUBuffer buffer, WGPUIndexFormat format, uint64_t offset, uint64_t size) {
                 return SetIndexBuffer{record_of<Buffer>(buffer), format, offset, size};
               }>(hooks);
  hook_command<Own::kDraw, [](uint32_t count, uint32_t instances, uint32_t first, uint32_t first_instance) {
    return Draw{false, count, instances, first, 0, first_instance};
  }>(hooks);
  hook_command<Own::kDrawIndexed, [](auto... arguments) { return Draw{true, arguments...}; }>(hooks);
  hook_command<Own::kDrawIndirect, kIndirect<false>>(hooks);
  hook_command<Own::kDrawIndexedIndirect, kIndirect<true>>(hooks);
}

template <auto PushDebugGroup, auto End>
void hook_pass(Functions& hooks) {
  hooks.*PushDebugGroup = [](auto* encoder, WGPUStringView label) {
    const Call call;
    (wgpu.*PushDebugGroup)(encoder, label);
    if (const auto pass = record_of<Pass>(encoder); pass->inner_group.empty())
      pass->inner_group = text_of(label);
  };
  hooks.*End = [](auto* encoder) {
    const Call call;
    (wgpu.*End)(encoder);
    const Tracker::Lock tracker;
    tracker->use<Pass>(encoder)->recording_ms = Call::end_pass();
    tracker->forget(encoder);
  };
}

void hook_render_passes(Functions& hooks) {
  hook_draws<WGPURenderPassEncoder>(hooks);
  hook_pass<&Functions::RenderPassEncoderPushDebugGroup, &Functions::RenderPassEncoderEnd>(hooks);
  hook_command<&Functions::RenderPassEncoderSetViewport, kAsGiven<SetViewport>>(hooks);
  hook_command<&Functions::RenderPassEncoderSetScissorRect, kAsGiven<SetScissor>>(hooks);
  hook_command<&Functions::RenderPassEncoderSetStencilReference, kAsGiven<SetStencilReference>>(hooks);
  hook_command<&Functions::RenderPassEncoderSetBlendConstant,
               [](const WGPUColor* color) { return SetBlendConstant{*color}; }>(hooks);
  hook_command<&Functions::RenderPassEncoderMultiDrawIndirect, kIndirect<false>>(hooks);
  hook_command<&Functions::RenderPassEncoderMultiDrawIndexedIndirect, kIndirect<true>>(hooks);
  hook_command<&Functions::RenderPassEncoderMultiDrawIndirectCount, kIndirectCount<false>>(hooks);
  hook_command<&Functions::RenderPassEncoderMultiDrawIndexedIndirectCount, kIndirectCount<true>>(hooks);
  hook_command<&Functions::RenderPassEncoderExecuteBundles,
               [](std::size_t count, const WGPURenderBundle* bundles) {
                 ExecuteBundles execute;
                 for (WGPURenderBundle bundle : std::span(bundles, count))
                   execute.bundles.push_back(record_of<Bundle>(bundle));
                 return execute;
               }>(hooks);
}

void hook_compute_passes(Functions& hooks) {
  hook_bindings<WGPUComputePassEncoder>(hooks);
  hook_pass<&Functions::ComputePassEncoderPushDebugGroup, &Functions::ComputePassEncoderEnd>(hooks);
  hook_command<&Functions::ComputePassEncoderSetPushConstants,
               [](uint32_t offset, uint32_t size, const void* data) {
                 return SetImmediates{0, offset, bytes_of(data, size)};
               }>(hooks);
  hook_command<&Functions::ComputePassEncoderDispatchWorkgroups, kAsGiven<Dispatch>>(hooks);
  hook_command<&Functions::ComputePassEncoderDispatchWorkgroupsIndirect,
               [](WGPUBuffer buffer, uint64_t offset) {
                 return Dispatch{.indirect_buffer = record_of<Buffer>(buffer), .indirect_offset = offset};
               }>(hooks);
}

void hook_bundles(Functions& hooks) {
  hook_draws<WGPURenderBundleEncoder>(hooks);
  hook_references<&Functions::RenderBundleAddRef, &Functions::RenderBundleRelease>(hooks);
  hooks.DeviceCreateRenderBundleEncoder = [](WGPUDevice device,
                                             const WGPURenderBundleEncoderDescriptor* asked) {
    const Call call(Call::Kind::kNotReplayed);
    WGPURenderBundleEncoder handle = wgpu.DeviceCreateRenderBundleEncoder(device, asked);
    auto bundle = std::make_shared<Bundle>();
    bundle->descriptor = {.depthStencilFormat = asked->depthStencilFormat,
                          .sampleCount = asked->sampleCount,
                          .depthReadOnly = asked->depthReadOnly,
                          .stencilReadOnly = asked->stencilReadOnly};
    bundle->color_formats.assign(asked->colorFormats, asked->colorFormats + asked->colorFormatCount);
    Tracker::Lock()->add(handle, std::move(bundle));
    return handle;
  };
  hooks.RenderBundleEncoderFinish = [](WGPURenderBundleEncoder encoder,
                                       const WGPURenderBundleDescriptor* descriptor) {
    const Call call(Call::Kind::kNotReplayed);
    WGPURenderBundle handle = wgpu.RenderBundleEncoderFinish(encoder, descriptor);
    const Tracker::Lock tracker;
    tracker->add(handle, tracker->use<Bundle>(encoder));
    tracker->forget(encoder);
    return handle;
  };
}

}  // namespace

void hook_passes(Functions& hooks) {
  hook_render_passes(hooks);
  hook_compute_passes(hooks);
  hook_bundles(hooks);
}

}  // namespace druse::interposer
