#include "gpu/encoder.h"

#include <utility>

#include "base/try.h"
#include "gpu/error_scope.h"

namespace druse::gpu {
namespace {

template <typename Raw>
Raw to_raw(const TimestampWrites& timestamps) {
  return {.querySet = timestamps.queries,
          .beginningOfPassWriteIndex = timestamps.begin_index,
          .endOfPassWriteIndex = timestamps.end_index};
}

}  // namespace

ComputePass::ComputePass(ComputePass&& other) noexcept
    : raw_(std::exchange(other.raw_, nullptr)),
      counters_(other.counters_),
      pipeline_id_(other.pipeline_id_) {}

ComputePass::~ComputePass() {
  if (raw_ == nullptr) return;
  wgpuComputePassEncoderEnd(raw_);
  wgpuComputePassEncoderRelease(raw_);
}

void ComputePass::set_pipeline(const ComputePipeline& pipeline) {
  if (std::exchange(pipeline_id_, pipeline.id()) == pipeline.id()) return;
  ++counters_->pipeline_switches;
  wgpuComputePassEncoderSetPipeline(raw_, pipeline.get());
}

void ComputePass::set_bind_group(std::uint32_t index, const BindGroup& group,
                                 std::initializer_list<std::uint32_t> dynamic_offsets) {
  wgpuComputePassEncoderSetBindGroup(raw_, index, group.get(), dynamic_offsets.size(),
                                     dynamic_offsets.begin());
}

void ComputePass::dispatch(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  ++counters_->dispatches;
  wgpuComputePassEncoderDispatchWorkgroups(raw_, x, y, z);
}

RenderPass::RenderPass(RenderPass&& other) noexcept
    : raw_(std::exchange(other.raw_, nullptr)),
      counters_(other.counters_),
      pipeline_id_(other.pipeline_id_),
      borrowed_(other.borrowed_) {}

RenderPass::~RenderPass() {
  if (raw_ == nullptr || borrowed_) return;
  wgpuRenderPassEncoderEnd(raw_);
  wgpuRenderPassEncoderRelease(raw_);
}

void RenderPass::set_pipeline(const RenderPipeline& pipeline) {
  if (std::exchange(pipeline_id_, pipeline.id()) == pipeline.id()) return;
  ++counters_->pipeline_switches;
  wgpuRenderPassEncoderSetPipeline(raw_, pipeline.get());
}

void RenderPass::set_bind_group(std::uint32_t index, const BindGroup& group,
                                std::initializer_list<std::uint32_t> dynamic_offsets) {
  wgpuRenderPassEncoderSetBindGroup(raw_, index, group.get(), dynamic_offsets.size(),
                                    dynamic_offsets.begin());
}

void RenderPass::set_scissor(const TextureRegion& region) {
  wgpuRenderPassEncoderSetScissorRect(raw_, region.x, region.y, region.width, region.height);
}

void RenderPass::draw(std::uint32_t vertices, std::uint32_t instances, std::uint32_t first_vertex,
                      std::uint32_t first_instance) {
  ++counters_->draw_calls;
  wgpuRenderPassEncoderDraw(raw_, vertices, instances, first_vertex, first_instance);
}

Encoder::Encoder(Context& context, std::uint64_t most_work, Deadline deadline)
    : context_(context.shared_from_this()), most_work_(most_work), deadline_(std::move(deadline)) {
  context.flush_paced();
  handle_ = context.create_encoder();
}

Encoder::Encoder(Context& context, WGPUCommandEncoder host_encoder)
    : context_(context.shared_from_this()), handle_(host_encoder) {
  wgpuCommandEncoderAddRef(host_encoder);
  context.flush_paced();
}

CommandEncoder Encoder::share() const {
  wgpuCommandEncoderAddRef(get());
  return CommandEncoder(get());
}

CommandBuffer Encoder::finish_piece() {
  const ErrorScope scope(*context_);
  return CommandBuffer(wgpuCommandEncoderFinish(get(), nullptr));
}

void Encoder::add_work(std::uint64_t work) {
  if (must_split_for(work)) {
    if (status_) status_ = deadline_.check();
    // What will never be submitted is not worth finishing.
    if (status_) pieces_.push_back(finish_piece());
    handle_ = context_->create_encoder();
    work_ = 0;
  }
  work_ += work;
}

Result<CommandBuffer> Encoder::finish() {
  CommandBuffer last = finish_piece();
  // Submitting an invalid command buffer can abort the process, whatever callbacks are installed.
  Status valid = context_->take_error();
  DRUSE_TRY(status_);
  DRUSE_TRY(valid);
  return last;
}

void Encoder::clear_buffer(const Buffer& buffer, std::uint64_t offset, std::uint64_t size) {
  // wgpu-native aborts on an empty range.
  if (size != 0) wgpuCommandEncoderClearBuffer(get(), buffer.get(), offset, size);
}

void Encoder::copy_buffer(const Buffer& source, std::uint64_t source_offset, const Buffer& destination,
                          std::uint64_t destination_offset, std::uint64_t size) {
  wgpuCommandEncoderCopyBufferToBuffer(get(), source.get(), source_offset, destination.get(),
                                       destination_offset, size);
}

void Encoder::copy_texture_to_buffer(const Texture& source, const TextureRegion& region,
                                     const Buffer& destination, std::uint32_t bytes_per_row) {
  const WGPUTexelCopyTextureInfo from = corner_of(source, region);
  const WGPUTexelCopyBufferInfo to = {.layout = {.bytesPerRow = bytes_per_row, .rowsPerImage = region.height},
                                      .buffer = destination.get()};
  const WGPUExtent3D extent = extent_of(region);
  wgpuCommandEncoderCopyTextureToBuffer(get(), &from, &to, &extent);
}

void Encoder::copy_texture(const Texture& source, const TextureRegion& from, const Texture& destination,
                           const TextureRegion& to) {
  const WGPUTexelCopyTextureInfo source_corner = corner_of(source, from);
  const WGPUTexelCopyTextureInfo destination_corner = corner_of(destination, to);
  const WGPUExtent3D extent = extent_of(from);
  wgpuCommandEncoderCopyTextureToTexture(get(), &source_corner, &destination_corner, &extent);
}

void Encoder::resolve_queries(const QuerySet& queries, std::uint32_t count, const Buffer& destination) {
  wgpuCommandEncoderResolveQuerySet(get(), queries.get(), 0, count, destination.get(), 0);
}

ComputePass Encoder::begin_compute_pass(std::string_view label, const TimestampWrites& timestamps) {
  const auto writes = to_raw<WGPUComputePassTimestampWrites>(timestamps);
  const WGPUComputePassDescriptor descriptor = {
      .label = to_wgpu(label), .timestampWrites = timestamps.queries != nullptr ? &writes : nullptr};
  return {wgpuCommandEncoderBeginComputePass(get(), &descriptor), context_->counters()};
}

RenderPass Encoder::begin_render_pass(std::string_view label, const ColorAttachment& target,
                                      const TimestampWrites& timestamps) {
  const WGPURenderPassColorAttachment attachment = {
      .view = target.view,
      .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
      .resolveTarget = target.resolved,
      .loadOp = target.clear ? WGPULoadOp_Clear : WGPULoadOp_Load,
      .storeOp = WGPUStoreOp_Store,
      .clearValue = target.clear.value_or(WGPUColor{})};
  return begin_render_pass(label, {&attachment, 1}, nullptr, timestamps);
}

RenderPass Encoder::begin_render_pass(std::string_view label,
                                      std::span<const WGPURenderPassColorAttachment> colors,
                                      const WGPURenderPassDepthStencilAttachment* depth_stencil,
                                      const TimestampWrites& timestamps) {
  const auto writes = to_raw<WGPURenderPassTimestampWrites>(timestamps);
  const WGPURenderPassDescriptor descriptor = {
      .label = to_wgpu(label),
      .colorAttachmentCount = colors.size(),
      .colorAttachments = colors.data(),
      .depthStencilAttachment = depth_stencil,
      .timestampWrites = timestamps.queries != nullptr ? &writes : nullptr};
  return {wgpuCommandEncoderBeginRenderPass(get(), &descriptor), context_->counters()};
}

}  // namespace druse::gpu
