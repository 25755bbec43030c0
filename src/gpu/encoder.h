#pragma once

#include <webgpu.h>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "druse/deadline.h"
#include "gpu/context.h"
#include "gpu/handle.h"

namespace druse::gpu {

/// Where a pass writes the times of its beginning and end. Without a query set it writes none.
struct TimestampWrites {
  WGPUQuerySet queries = nullptr;
  std::uint32_t begin_index = 0;
  std::uint32_t end_index = 0;
};

/// Ends when destroyed, which must be before its encoder records anything else.
class ComputePass {
 public:
  ~ComputePass();
  ComputePass(ComputePass&& other) noexcept;
  ComputePass& operator=(ComputePass&& other) = delete;

  /// Setting the present pipeline again does nothing.
  void set_pipeline(const ComputePipeline& pipeline);
  void set_bind_group(std::uint32_t index, const BindGroup& group,
                      std::initializer_list<std::uint32_t> dynamic_offsets = {});
  void dispatch(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1);

  WGPUComputePassEncoder get() const { return raw_; }

 private:
  friend class Encoder;
  ComputePass(WGPUComputePassEncoder raw, Counters& counters) : raw_(raw), counters_(&counters) {}

  WGPUComputePassEncoder raw_;
  Counters* counters_;
  std::uint64_t pipeline_id_ = 0;
};

/// Ends when destroyed, which must be before its encoder records anything else.
class RenderPass {
 public:
  /// Records into a host's pass, which the host ends.
  RenderPass(Context& context, WGPURenderPassEncoder host_pass)
      : raw_(host_pass), counters_(&context.counters()), borrowed_(true) {}
  ~RenderPass();
  RenderPass(RenderPass&& other) noexcept;
  RenderPass& operator=(RenderPass&& other) = delete;

  /// Setting the present pipeline again does nothing.
  void set_pipeline(const RenderPipeline& pipeline);
  void set_bind_group(std::uint32_t index, const BindGroup& group,
                      std::initializer_list<std::uint32_t> dynamic_offsets = {});
  void set_scissor(const TextureRegion& region);
  void draw(std::uint32_t vertices, std::uint32_t instances = 1, std::uint32_t first_vertex = 0,
            std::uint32_t first_instance = 0);

  WGPURenderPassEncoder get() const { return raw_; }

 private:
  friend class Encoder;
  RenderPass(WGPURenderPassEncoder raw, Counters& counters) : raw_(raw), counters_(&counters) {}

  WGPURenderPassEncoder raw_;
  Counters* counters_;
  std::uint64_t pipeline_id_ = 0;
  bool borrowed_ = false;
};

struct ColorAttachment {
  WGPUTextureView view = nullptr;
  std::optional<WGPUColor> clear = std::nullopt;  ///< Without it the pass starts from the view's pixels.
  WGPUTextureView resolved = nullptr;  ///< Gets the mean of each pixel's samples, if `view` has several.
};

/// Records one submit, or several pieces where the work is too much for one. It submits nothing itself.
/// Mistakes in it are reported by Context::submit(), or by finish().
class Encoder {
 public:
  /// A driver resets the GPU when one submit runs for seconds. The unit is
  /// RendererOptions::max_drawing_work's.
  static constexpr std::uint64_t kMostWork = 4'000'000'000;

  /// The deadline is looked at where the work is split.
  explicit Encoder(Context& context, std::uint64_t most_work = kMostWork, Deadline deadline = {});
  /// Records into a host's encoder, which the host finishes and submits.
  Encoder(Context& context, WGPUCommandEncoder host_encoder);

  /// Tells of the work that is recorded next. If that is too much for this submit, what came before
  /// becomes a piece, and get() changes; end any pass first. A host's encoder is never split.
  void add_work(std::uint64_t work);
  bool must_split_for(std::uint64_t work) const { return work_ != 0 && work_ + work > most_work_; }
  /// The pieces before the one that is being recorded.
  bool has_pieces() const { return !pieces_.empty(); }
  std::vector<CommandBuffer> take_pieces() { return std::move(pieces_); }
  /// Ends the last piece. It fails if any of them may not be submitted, or the deadline had passed at a
  /// split.
  [[nodiscard]] Result<CommandBuffer> finish();

  void clear_buffer(const Buffer& buffer, std::uint64_t offset = 0, std::uint64_t size = WGPU_WHOLE_SIZE);
  void copy_buffer(const Buffer& source, std::uint64_t source_offset, const Buffer& destination,
                   std::uint64_t destination_offset, std::uint64_t size);
  /// `bytes_per_row` is a multiple of 256: see padded_row_bytes().
  void copy_texture_to_buffer(const Texture& source, const TextureRegion& region, const Buffer& destination,
                              std::uint32_t bytes_per_row);
  /// The size is that of `from`.
  void copy_texture(const Texture& source, const TextureRegion& from, const Texture& destination,
                    const TextureRegion& to);
  /// Writes the first `count` queries to the start of `destination`, 8 bytes each.
  void resolve_queries(const QuerySet& queries, std::uint32_t count, const Buffer& destination);

  [[nodiscard]] ComputePass begin_compute_pass(std::string_view label,
                                               const TimestampWrites& timestamps = {});
  [[nodiscard]] RenderPass begin_render_pass(std::string_view label, const ColorAttachment& target,
                                             const TimestampWrites& timestamps = {});
  /// With any attachments. `depth_stencil` may be null.
  [[nodiscard]] RenderPass begin_render_pass(std::string_view label,
                                             std::span<const WGPURenderPassColorAttachment> colors,
                                             const WGPURenderPassDepthStencilAttachment* depth_stencil,
                                             const TimestampWrites& timestamps);

  WGPUCommandEncoder get() const { return handle_.get(); }
  /// Another reference to that.
  CommandEncoder share() const;
  Context& context() const { return *context_; }

 private:
  CommandBuffer finish_piece();

  std::shared_ptr<Context> context_;
  CommandEncoder handle_;
  std::vector<CommandBuffer> pieces_;
  std::uint64_t work_ = 0;
  std::uint64_t most_work_ = std::numeric_limits<std::uint64_t>::max();
  Deadline deadline_;
  Status status_;
};

/// A row's size rounded up as copies between textures and buffers need it.
constexpr std::uint32_t padded_row_bytes(std::uint32_t row_bytes) { return (row_bytes + 255) / 256 * 256; }

}  // namespace druse::gpu
