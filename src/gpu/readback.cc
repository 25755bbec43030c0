#include "gpu/readback.h"

#include <algorithm>
#include <utility>

#include "base/try.h"
#include "gpu/encoder.h"
#include "gpu/error_scope.h"

namespace druse::gpu {

ReadbackRing::ReadbackRing(Context& context, std::string_view label, std::uint64_t slot_bytes,
                           std::uint32_t slots)
    : context_(&context), slots_(std::max(slots, 1U)) {
  for (Slot& slot : slots_) {
    slot.buffer = context.create_buffer(label, std::max<std::uint64_t>(slot_bytes, 4),
                                        WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
  }
}

ReadbackRing::~ReadbackRing() {
  while (in_flight_ != 0) wait_oldest();
  unmap_lent();
}

const Buffer* ReadbackRing::acquire() {
  unmap_lent();
  return in_flight_ == slots_.size() ? nullptr : &next_slot().buffer;
}

void ReadbackRing::map(SubmissionIndex submission, std::uint64_t tag) {
  Slot& slot = next_slot();
  ++in_flight_;
  slot.submission = submission;
  slot.tag = tag;
  slot.state = State::kPending;
  const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView, void* mapped, void*) {
    static_cast<Slot*>(mapped)->state =
        status == WGPUMapAsyncStatus_Success ? State::kMapped : State::kFailed;
  };
  const ErrorScope scope(*context_);
  wgpuBufferMapAsync(slot.buffer.get(), WGPUMapMode_Read, 0, slot.buffer.size(),
                     {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = &slot});
}

std::optional<ReadbackRing::Readback> ReadbackRing::collect() {
  if (in_flight_ == 0) return std::nullopt;
  const Slot& slot = slots_[oldest_];
  if (slot.state == State::kPending) context_->poll();
  if (slot.state == State::kPending) return std::nullopt;
  return take_oldest();
}

std::optional<ReadbackRing::Readback> ReadbackRing::wait_oldest() {
  if (in_flight_ == 0) return std::nullopt;
  const Slot& slot = slots_[oldest_];
  // A host's thread that polls the same device may be the one that runs the callback, a moment later.
  while (slot.state == State::kPending && !context_->lost()) context_->wait(slot.submission);
  return take_oldest();
}

Result<std::span<const std::byte>> ReadbackRing::read_oldest() {
  const std::optional<Readback> readback = wait_oldest();
  DRUSE_TRY(context_->take_error());
  if (!readback || readback->bytes.empty())
    return fail(ErrorCode::kGpu, "a result could not be read from the GPU");
  return readback->bytes;
}

ReadbackRing::Readback ReadbackRing::take_oldest() {
  unmap_lent();
  Slot& slot = slots_[oldest_];
  oldest_ = (oldest_ + 1) % slots_.size();
  --in_flight_;
  // A loss destroys all buffers, and asking for the range of one then aborts.
  if (slot.state != State::kMapped || context_->probe_lost()) return {.tag = slot.tag};
  lent_ = &slot;
  const void* data = wgpuBufferGetConstMappedRange(slot.buffer.get(), 0, slot.buffer.size());
  return {.tag = slot.tag, .bytes = {static_cast<const std::byte*>(data), slot.buffer.size()}};
}

void ReadbackRing::unmap_lent() {
  if (lent_ == nullptr) return;
  const ErrorScope scope(*context_);
  wgpuBufferUnmap(std::exchange(lent_, nullptr)->buffer.get());
}

Result<std::vector<std::uint8_t>> read_buffer(Context& context, const Buffer& source, std::uint64_t offset,
                                              std::uint64_t size) {
  ReadbackRing ring(context, "buffer readback", size, 1);
  Encoder encoder(context);
  encoder.copy_buffer(source, offset, *ring.acquire(), 0, size);
  auto submission = context.submit(encoder);
  DRUSE_TRY(submission);
  ring.map(*submission);
  auto bytes = ring.read_oldest();
  DRUSE_TRY(bytes);
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes->data());
  return std::vector<std::uint8_t>(first, first + size);
}

}  // namespace druse::gpu
