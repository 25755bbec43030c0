#include "interposer/replay/twins.h"

#include <algorithm>

#include "interposer/replay/encode.h"

namespace druse::interposer {
namespace {

void copy_contents(WGPUCommandEncoder encoder, const Texture& texture) {
  const WGPUTextureDescriptor& descriptor = texture.descriptor;
  // A compressed texture's small levels are copied in whole blocks, whose size its format would have to tell.
  const bool may_be_compressed =
      (descriptor.usage & (WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_StorageBinding)) == 0;
  for (std::uint32_t level = 0; level < (may_be_compressed ? 1 : descriptor.mipLevelCount); ++level) {
    const auto at_level = [&](std::uint32_t size) { return std::max(size >> level, 1U); };
    const std::uint32_t layers = descriptor.size.depthOrArrayLayers;
    const WGPUExtent3D extent = {at_level(descriptor.size.width), at_level(descriptor.size.height),
                                 descriptor.dimension == WGPUTextureDimension_3D ? at_level(layers) : layers};
    WGPUTexelCopyTextureInfo source = {texture.reference.get(), level, {}, WGPUTextureAspect_All};
    WGPUTexelCopyTextureInfo destination = source;
    destination.texture = texture.twin.get();
    wgpu.CommandEncoderCopyTextureToTexture(encoder, &source, &destination, &extent);
  }
}

}  // namespace

Twins::Twins(Gpu& gpu, const Frame& frame) : gpu_(gpu) {
  for (const auto& submit : frame.submits) {
    for (const Transfer& write : submit->writes) add(write);
    for (const auto& list : submit->lists) {
      for (const Step& step : list->steps) {
        std::visit(Overloaded{[&](const std::shared_ptr<Pass>& pass) { add(*pass); },
                              [&](const Transfer& transfer) { add(transfer); }},
                   step);
      }
    }
  }
  for (View* view : views_) make_twin(*view);
  for (BindGroup* group : groups_) make_twin(*group);
}

Twins::~Twins() {
  for (BindGroup* group : groups_) group->twin.reset();
  for (View* view : views_) view->twin.reset();
  for (Texture* texture : textures_) texture->twin.reset();
  for (Buffer* buffer : buffers_) buffer->twin.reset();
}

void Twins::add(const Pass& pass) {
  for (const Pass::Color& color : pass.colors) {
    add(color.view, true);
    add(color.resolve_target, true);
  }
  add(pass.depth_view, true);
  for_each_command(pass.commands, [&](const Command& command) {
    std::visit(Overloaded{[&](const SetBindGroup& set) {
                            if (set.group) add(*set.group);
                          },
                          [&](const SetVertexBuffer& set) { add(set.buffer, false); },
                          [&](const SetIndexBuffer& set) { add(set.buffer, false); },
                          [&](const DrawIndirect& draw) {
                            add(draw.buffer, false);
                            add(draw.count_buffer, false);
                          },
                          [&](const Dispatch& dispatch) { add(dispatch.indirect_buffer, false); },
                          [](const auto&) {}},
               command);
  });
}

void Twins::add(const Transfer& transfer) {
  for (const CopyPlace* place : {&transfer.source, &transfer.destination}) {
    add(place->buffer, place == &transfer.destination);
    if (place->texture) add(*place->texture, place == &transfer.destination);
  }
}

void Twins::add(const std::shared_ptr<Buffer>& buffer, bool is_written) {
  if (!buffer || buffer->twin || (!is_written && buffer->reference && !buffer->destroyed)) return;
  // One that is read back stays in the memory that the CPU can see, and may have no other usage.
  const bool is_read_back = (buffer->usage & WGPUBufferUsage_MapRead) != 0;
  const WGPUBufferUsage usage = (buffer->usage & ~WGPUBufferUsage_MapWrite) | WGPUBufferUsage_CopyDst;
  buffer->twin = gpu_.create_buffer(is_read_back ? usage : usage | WGPUBufferUsage_CopySrc, buffer->size);
  buffers_.push_back(buffer.get());
}

void Twins::add(Texture& texture, bool is_written) {
  if (texture.twin || (!is_written && texture.reference && !texture.destroyed)) return;
  WGPUTextureDescriptor descriptor = texture.descriptor;
  if (texture.can_be_copied || !texture.reference)
    descriptor.usage |= WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
  descriptor.viewFormatCount = texture.view_formats.size();
  descriptor.viewFormats = texture.view_formats.data();
  texture.twin = own(wgpu.DeviceCreateTexture(gpu_.device(), &descriptor), wgpu.TextureRelease);
  textures_.push_back(&texture);
}

void Twins::add(const std::shared_ptr<View>& view, bool is_written) {
  if (!view) return;
  views_.insert(view.get());
  add(*view->texture, is_written);
}

/// Layouts are not read, so whatever could be bound as storage counts as written.
void Twins::add(BindGroup& group) {
  if (!groups_.insert(&group).second) return;
  for (const BindGroup::Entry& entry : group.entries) {
    for (const auto& buffer : entry.buffers) add(buffer, (buffer->usage & WGPUBufferUsage_Storage) != 0);
    for (const auto& view : entry.views)
      add(view, (view->texture->descriptor.usage & WGPUTextureUsage_StorageBinding) != 0);
  }
}

void Twins::make_twin(View& view) const {
  if (!view.texture->twin) return;
  view.twin =
      own(wgpu.TextureCreateView(view.texture->twin.get(), view.descriptor ? &*view.descriptor : nullptr),
          wgpu.TextureViewRelease);
}

void Twins::make_twin(BindGroup& group) const {
  const auto has_twin = [](const auto& object) { return object->twin != nullptr; };
  const auto binds_twin = [&](const BindGroup::Entry& entry) {
    return std::ranges::any_of(entry.buffers, has_twin) || std::ranges::any_of(entry.views, has_twin);
  };
  if (std::ranges::any_of(group.entries, binds_twin))
    group.twin = bind_replayed(gpu_, group, group.layout.get());
}

Status Twins::restore() {
  return gpu_.run([&](WGPUCommandEncoder encoder) {
    for (const Buffer* buffer : buffers_) {
      const std::uint64_t size = buffer->size / 4 * 4;
      if (!buffer->staged.empty()) {
        wgpu.QueueWriteBuffer(gpu_.queue(), buffer->twin.get(), 0, buffer->staged.data(), size);
      } else if (buffer->reference && !buffer->destroyed) {
        wgpu.CommandEncoderCopyBufferToBuffer(encoder, buffer->reference.get(), 0, buffer->twin.get(), 0,
                                              size);
      }
    }
    for (const Texture* texture : textures_) {
      if (texture->can_be_copied && !texture->destroyed) copy_contents(encoder, *texture);
    }
  });
}

}  // namespace druse::interposer
