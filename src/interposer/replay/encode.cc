#include "interposer/replay/encode.h"

#include <deque>

#include "interposer/encoder_functions.h"

namespace druse::interposer {
namespace {

template <typename Impl>
Impl* replayed_or_null(const Object<Impl>* object) {
  return object != nullptr ? object->replayed() : nullptr;
}

/// Each kind of encoder was only ever given the commands that it has functions for.
template <typename Encoder>
struct Player {
  using Own = EncoderFunctions<Encoder>;
  static constexpr bool kComputes = std::is_same_v<Encoder, WGPUComputePassEncoder>;
  static constexpr bool kIsRenderPass = std::is_same_v<Encoder, WGPURenderPassEncoder>;

  void play(const Commands& commands) const {
    for (const Command& command : commands) std::visit(*this, command);
  }

  void operator()(const auto& /*command*/) const {}

  void operator()(const SetPipeline& set) const {
    if constexpr (kComputes) {
      (wgpu.*Own::kSetPipeline)(encoder, set.pipeline->compute.get());
    } else {
      (wgpu.*Own::kSetPipeline)(encoder, set.pipeline->render.get());
    }
  }
  void operator()(const SetBindGroup& set) const {
    (wgpu.*Own::kSetBindGroup)(encoder, set.index, replayed_or_null(set.group.get()),
                               set.dynamic_offsets.size(), set.dynamic_offsets.data());
  }
  void operator()(const SetImmediates& set) const {
    const auto size = static_cast<std::uint32_t>(set.data.size());
    if (wgpu.*Own::kSetImmediates != nullptr) {
      (wgpu.*Own::kSetImmediates)(encoder, set.offset, set.data.data(), size);
    } else if constexpr (kComputes) {
      (wgpu.*Own::kSetPushConstants)(encoder, set.offset, size, set.data.data());
    } else {
      (wgpu.*Own::kSetPushConstants)(encoder, set.stages, set.offset, size, set.data.data());
    }
  }
  void operator()(const Dispatch& dispatch) const
    requires kComputes
  {
    if (dispatch.indirect_buffer) {
      wgpu.ComputePassEncoderDispatchWorkgroupsIndirect(encoder, dispatch.indirect_buffer->replayed(),
                                                        dispatch.indirect_offset);
    } else {
      wgpu.ComputePassEncoderDispatchWorkgroups(encoder, dispatch.x, dispatch.y, dispatch.z);
    }
  }
  void operator()(const SetVertexBuffer& set) const
    requires(!kComputes)
  {
    (wgpu.*Own::kSetVertexBuffer)(encoder, set.slot, replayed_or_null(set.buffer.get()), set.offset,
                                  set.size);
  }
  void operator()(const SetIndexBuffer& set) const
    requires(!kComputes)
  {
    (wgpu.*Own::kSetIndexBuffer)(encoder, set.buffer->replayed(), set.format, set.offset, set.size);
  }
  void operator()(const Draw& draw) const
    requires(!kComputes)
  {
    if (draw.indexed) {
      (wgpu.*Own::kDrawIndexed)(encoder, draw.count, draw.instances, draw.first, draw.base_vertex,
                                draw.first_instance);
    } else {
      (wgpu.*Own::kDraw)(encoder, draw.count, draw.instances, draw.first, draw.first_instance);
    }
  }
  void operator()(const DrawIndirect& draw) const
    requires(!kComputes)
  {
    WGPUBuffer buffer = draw.buffer->replayed();
    if (!draw.multi_draw_count) {
      (wgpu.*(draw.indexed ? Own::kDrawIndexedIndirect : Own::kDrawIndirect))(encoder, buffer, draw.offset);
    } else if constexpr (kIsRenderPass) {
      if (draw.count_buffer) {
        (draw.indexed ? wgpu.RenderPassEncoderMultiDrawIndexedIndirectCount
                      : wgpu.RenderPassEncoderMultiDrawIndirectCount)(
            encoder, buffer, draw.offset, draw.count_buffer->replayed(), draw.count_offset,
            *draw.multi_draw_count);
      } else {
        (draw.indexed
             ? wgpu.RenderPassEncoderMultiDrawIndexedIndirect
             : wgpu.RenderPassEncoderMultiDrawIndirect)(encoder, buffer, draw.offset, *draw.multi_draw_count);
      }
    }
  }
  void operator()(const SetViewport& set) const
    requires kIsRenderPass
  {
    wgpu.RenderPassEncoderSetViewport(encoder, set.x, set.y, set.width, set.height, set.min_depth,
                                      set.max_depth);
  }
  void operator()(const SetScissor& set) const
    requires kIsRenderPass
  {
    wgpu.RenderPassEncoderSetScissorRect(encoder, set.x, set.y, set.width, set.height);
  }
  void operator()(const SetBlendConstant& set) const
    requires kIsRenderPass
  {
    wgpu.RenderPassEncoderSetBlendConstant(encoder, &set.color);
  }
  void operator()(const SetStencilReference& set) const
    requires kIsRenderPass
  {
    wgpu.RenderPassEncoderSetStencilReference(encoder, set.reference);
  }
  void operator()(const ExecuteBundles& execute) const
    requires kIsRenderPass
  {
    std::vector<WGPURenderBundle> bundles(execute.bundles.size());
    std::ranges::transform(execute.bundles, bundles.begin(),
                           [](const auto& bundle) { return bundle->built.get(); });
    wgpu.RenderPassEncoderExecuteBundles(encoder, bundles.size(), bundles.data());
  }

  Encoder encoder;
};

WGPUTexelCopyTextureInfo texels_of(const CopyPlace& place) {
  WGPUTexelCopyTextureInfo texels = place.texels;
  texels.texture = replayed_or_null(place.texture.get());
  return texels;
}

WGPUTexelCopyBufferInfo rows_of(const CopyPlace& place) {
  return {place.layout, replayed_or_null(place.buffer.get())};
}

template <typename Object, typename Handle>
auto handles_of(const std::vector<Object>& objects, Handle handle) {
  std::vector<decltype(handle(objects.front()))> handles(objects.size());
  std::ranges::transform(objects, handles.begin(), handle);
  return handles;
}

/// The arrays that one entry of a bind group points to.
struct EntryHandles {
  std::vector<WGPUBuffer> buffers;
  std::vector<WGPUSampler> samplers;
  std::vector<WGPUTextureView> views;
  WGPUBindGroupEntryExtras extras = {};
};

}  // namespace

std::shared_ptr<WGPUBindGroupImpl> bind_replayed(const Gpu& gpu, const BindGroup& group,
                                                 WGPUBindGroupLayout layout) {
  const auto replayed = [](const auto& object) { return object->replayed(); };
  const auto only = [](const auto& handles) { return handles.empty() ? nullptr : handles.front(); };
  std::deque<EntryHandles> all_handles;
  std::vector<WGPUBindGroupEntry> entries;
  for (const BindGroup::Entry& entry : group.entries) {
    auto& [buffers, samplers, views, extras] = all_handles.emplace_back(
        handles_of(entry.buffers, replayed),
        handles_of(entry.samplers, [](const auto& sampler) { return sampler.get(); }),
        handles_of(entry.views, replayed));
    if (!entry.is_array) {
      entries.push_back(
          {nullptr, entry.binding, only(buffers), entry.offset, entry.size, only(samplers), only(views)});
      continue;
    }
    extras = {{nullptr, static_cast<WGPUSType>(abi.bind_group_entry_extras)},
              buffers.data(),
              buffers.size(),
              samplers.data(),
              samplers.size(),
              views.data(),
              views.size()};
    entries.push_back(
        {.nextInChain = &extras.chain, .binding = entry.binding, .offset = entry.offset, .size = entry.size});
  }
  const WGPUBindGroupDescriptor descriptor = {
      .layout = layout, .entryCount = entries.size(), .entries = entries.data()};
  return own(wgpu.DeviceCreateBindGroup(gpu.device(), &descriptor), wgpu.BindGroupRelease);
}

void encode_pass(WGPUCommandEncoder encoder, const Pass& pass, const Commands& commands,
                 const std::optional<WGPURenderPassTimestampWrites>& timestamps) {
  const Chained<WGPURenderPassTimestampWrites> stamps = {
      .value = timestamps.value_or(WGPURenderPassTimestampWrites())};
  const WGPURenderPassTimestampWrites* writes = timestamps ? stamps.pointer() : nullptr;
  if (pass.is_compute) {
    const WGPUComputePassDescriptor descriptor = {
        .timestampWrites = reinterpret_cast<const WGPUComputePassTimestampWrites*>(writes)};
    WGPUComputePassEncoder compute = wgpu.CommandEncoderBeginComputePass(encoder, &descriptor);
    Player{compute}.play(commands);
    wgpu.ComputePassEncoderEnd(compute);
    return wgpu.ComputePassEncoderRelease(compute);
  }

  std::vector<WGPURenderPassColorAttachment> colors;
  for (const Pass::Color& color : pass.colors) {
    colors.push_back(color.attachment);
    colors.back().view = replayed_or_null(color.view.get());
    colors.back().resolveTarget = replayed_or_null(color.resolve_target.get());
  }
  Chained<WGPURenderPassDepthStencilAttachment> depth = {.value = pass.depth_attachment};
  depth.value.view = replayed_or_null(pass.depth_view.get());
  const WGPURenderPassDescriptor descriptor = {
      .colorAttachmentCount = colors.size(),
      .colorAttachments = colors.data(),
      .depthStencilAttachment = pass.depth_view ? depth.pointer() : nullptr,
      .timestampWrites = writes};
  WGPURenderPassEncoder render = wgpu.CommandEncoderBeginRenderPass(encoder, &descriptor);
  Player{render}.play(commands);
  wgpu.RenderPassEncoderEnd(render);
  wgpu.RenderPassEncoderRelease(render);
}

void encode_transfer(WGPUCommandEncoder encoder, const Transfer& transfer) {
  const WGPUTexelCopyTextureInfo from_texels = texels_of(transfer.source);
  const WGPUTexelCopyTextureInfo to_texels = texels_of(transfer.destination);
  const WGPUTexelCopyBufferInfo from = rows_of(transfer.source);
  const WGPUTexelCopyBufferInfo to = rows_of(transfer.destination);
  if (transfer.source.texture && transfer.destination.texture) {
    wgpu.CommandEncoderCopyTextureToTexture(encoder, &from_texels, &to_texels, &transfer.extent);
  } else if (transfer.source.texture) {
    wgpu.CommandEncoderCopyTextureToBuffer(encoder, &from_texels, &to, &transfer.extent);
  } else if (transfer.destination.texture) {
    wgpu.CommandEncoderCopyBufferToTexture(encoder, &from, &to_texels, &transfer.extent);
  } else if (transfer.source.buffer) {
    wgpu.CommandEncoderCopyBufferToBuffer(encoder, from.buffer, from.layout.offset, to.buffer,
                                          to.layout.offset, transfer.size);
  } else {
    wgpu.CommandEncoderClearBuffer(encoder, to.buffer, to.layout.offset, transfer.size);
  }
}

void write_to_queue(WGPUQueue queue, const Transfer& write) {
  const CopyPlace& place = write.destination;
  if (place.buffer)
    return wgpu.QueueWriteBuffer(queue, place.buffer->replayed(), place.layout.offset, write.data.data(),
                                 write.data.size());
  const WGPUTexelCopyTextureInfo texels = texels_of(place);
  wgpu.QueueWriteTexture(queue, &texels, write.data.data(), write.data.size(), &write.source.layout,
                         &write.extent);
}

std::shared_ptr<Bundle> build_bundle(const Gpu& gpu, const Bundle& like, const Commands& commands) {
  WGPURenderBundleEncoderDescriptor descriptor = like.descriptor;
  descriptor.colorFormatCount = like.color_formats.size();
  descriptor.colorFormats = like.color_formats.data();
  const auto encoder =
      own(wgpu.DeviceCreateRenderBundleEncoder(gpu.device(), &descriptor), wgpu.RenderBundleEncoderRelease);
  Player{encoder.get()}.play(commands);
  auto bundle = std::make_shared<Bundle>();
  bundle->built = own(wgpu.RenderBundleEncoderFinish(encoder.get(), nullptr), wgpu.RenderBundleRelease);
  return bundle;
}

}  // namespace druse::interposer
