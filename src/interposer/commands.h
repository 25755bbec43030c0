#pragma once

#include <functional>
#include <variant>

#include "interposer/objects.h"

// The program's commands as data. Its queries are left out, since a replay has no use for their results.
namespace druse::interposer {

template <typename... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};

struct SetPipeline {
  std::shared_ptr<Pipeline> pipeline;
};
struct SetBindGroup {
  std::uint32_t index = 0;
  std::shared_ptr<BindGroup> group;
  std::vector<std::uint32_t> dynamic_offsets;
};
struct SetVertexBuffer {
  std::uint32_t slot = 0;
  std::shared_ptr<Buffer> buffer;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};
struct SetIndexBuffer {
  std::shared_ptr<Buffer> buffer;
  WGPUIndexFormat format = {};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};
/// Or push constants, as wgpu-native 27 calls them.
struct SetImmediates {
  WGPUShaderStage stages = 0;
  std::uint32_t offset = 0;
  Bytes data;
};
struct SetViewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
  float min_depth = 0;
  float max_depth = 1;
};
struct SetScissor {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};
struct SetBlendConstant {
  WGPUColor color = {};
};
struct SetStencilReference {
  std::uint32_t reference = 0;
};
struct Draw {
  bool indexed = false;
  std::uint32_t count = 0;  ///< Of vertices or indices.
  std::uint32_t instances = 0;
  std::uint32_t first = 0;
  std::int32_t base_vertex = 0;
  std::uint32_t first_instance = 0;
};
struct DrawIndirect {
  bool indexed = false;
  std::shared_ptr<Buffer> buffer;
  std::uint64_t offset = 0;
  std::optional<std::uint32_t> multi_draw_count = {};
  std::shared_ptr<Buffer> count_buffer = {};
  std::uint64_t count_offset = 0;
};
struct Dispatch {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;
  std::shared_ptr<Buffer> indirect_buffer = {};
  std::uint64_t indirect_offset = 0;
};
struct Bundle;
struct ExecuteBundles {
  std::vector<std::shared_ptr<Bundle>> bundles;
};

using Command = std::variant<SetPipeline, SetBindGroup, SetVertexBuffer, SetIndexBuffer, SetImmediates,
                             SetViewport, SetScissor, SetBlendConstant, SetStencilReference, Draw,
                             DrawIndirect, Dispatch, ExecuteBundles>;
using Commands = std::vector<Command>;

/// Whether it draws or dispatches.
bool is_work(const Command& command);
/// Visits the commands of bundles too.
void for_each_command(const Commands& commands, const std::function<void(const Command&)>& visit);

struct Bundle {
  WGPURenderBundleEncoderDescriptor descriptor = {};  ///< Without its pointers.
  std::vector<WGPUTextureFormat> color_formats;
  Commands commands;
  std::shared_ptr<WGPURenderBundleImpl> built;  ///< Only in the bundles that a replay makes for itself.
};

struct Pass {
  struct Color {
    WGPURenderPassColorAttachment attachment = {};  ///< Its handles may be stale.
    std::shared_ptr<View> view = {};
    std::shared_ptr<View> resolve_target = {};
  };

  /// Any of its attachments, which are all of one size. Null in a compute pass.
  const View* target() const;

  bool is_compute = false;
  std::string label;
  std::string enclosing_group;  ///< The innermost debug group around it.
  std::string inner_group;      ///< The first debug group in it.
  std::string encoder_label;
  std::vector<Color> colors;
  WGPURenderPassDepthStencilAttachment depth_attachment = {};
  std::shared_ptr<View> depth_view;
  Commands commands;
  double recording_ms = 0;  ///< The program's own time between its calls.
};

/// The pipelines that it draws or dispatches with, in order, each with the number of its draws.
std::vector<std::pair<const Pipeline*, std::uint32_t>> pipelines_of(const Pass& pass);

/// One end of a copy: a buffer or a texture.
struct CopyPlace {
  std::shared_ptr<Buffer> buffer = {};
  WGPUTexelCopyBufferLayout layout = {};
  std::shared_ptr<Texture> texture = {};
  WGPUTexelCopyTextureInfo texels = {};  ///< Its handle may be stale.
};

/// With no source it clears a buffer, or in Submit::writes it writes `data`.
struct Transfer {
  CopyPlace source = {};
  CopyPlace destination = {};
  std::uint64_t size = 0;  ///< Between buffers.
  WGPUExtent3D extent = {};
  Bytes data = {};
};

using Step = std::variant<std::shared_ptr<Pass>, Transfer>;

/// A command encoder, and then its command buffer.
struct CommandList {
  std::string label;
  std::vector<std::string> debug_groups;
  std::vector<Step> steps;
  double recording_ms = 0;  ///< Outside its passes.
};

struct Submit {
  std::vector<Transfer> writes;  ///< To the queue, before it.
  std::vector<std::shared_ptr<CommandList>> lists;
};

std::vector<Pass*> passes_of(const Submit& submit);

}  // namespace druse::interposer
