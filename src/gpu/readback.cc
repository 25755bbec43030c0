#include "gpu/readback.h"

#include <algorithm>
#include <cassert>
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

const Buffer* ReadbackRing::acquire() {
  unmap();
  return is_full() ? nullptr : &slot_after_oldest(in_flight_).buffer;
}

void ReadbackRing::map(SubmissionIndex submission, std::uint64_t tag) {
  assert(!is_full() && lent_ != &slot_after_oldest(in_flight_));
  Slot& slot = slot_after_oldest(in_flight_++);
  slot.submission = submission;
  slot.errors = context_->errors().mark();
  slot.tag = tag;
  // After a loss a slot is taken without its callback, which may yet come.
  if (slot.signal->state == State::kPending) return;
  slot.signal->state = State::kPending;
  slot.signal->self = slot.signal;
  const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView, void* mapped, void*) {
    const std::shared_ptr<Signal> signal = std::move(static_cast<Signal*>(mapped)->self);
    signal->state = status == WGPUMapAsyncStatus_Success ? State::kMapped : State::kFailed;
  };
  const ErrorScope scope(*context_);
  wgpuBufferMapAsync(
      slot.buffer.get(), WGPUMapMode_Read, 0, slot.buffer.size(),
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = slot.signal.get()});
}

void ReadbackRing::poll() {
  if (in_flight_ == 0) return;
  if (slot_after_oldest(in_flight_ - 1).signal->state == State::kPending) context_->poll();
  const auto is_finished = [this](const Slot& slot) {
    return context_->lost() ||
           (slot.signal->state != State::kPending && context_->errors().is_answered(slot.errors));
  };
  while (finished_ != in_flight_ && is_finished(slot_after_oldest(finished_))) ++finished_;
  // A loss destroys all buffers, and asking for the range of one then aborts.
  if (finished_ != 0) context_->probe_lost();
}

std::optional<ReadbackRing::Readback> ReadbackRing::take() {
  if (finished_ == 0) return std::nullopt;
  unmap();
  const Slot& slot = slots_[oldest_];
  oldest_ = (oldest_ + 1) % slots_.size();
  --in_flight_;
  --finished_;
  if (slot.signal->state != State::kMapped || context_->lost()) return Readback{.tag = slot.tag};
  lent_ = &slot;
  const auto size = static_cast<std::size_t>(slot.buffer.size());
  const void* data = wgpuBufferGetConstMappedRange(slot.buffer.get(), 0, size);
  return Readback{.tag = slot.tag, .bytes = {static_cast<const std::byte*>(data), size}};
}

Result<std::optional<std::span<const std::byte>>> ReadbackRing::try_read() {
  assert(in_flight_ != 0);
  poll();
  const std::optional<Readback> readback = take();
  if (!readback) return std::nullopt;
  DRUSE_TRY(context_->take_error());
  if (readback->bytes.empty()) return fail(ErrorCode::kGpu, "a result could not be read from the GPU");
  return readback->bytes;
}

void ReadbackRing::unmap() {
  if (lent_ == nullptr) return;
  const ErrorScope scope(*context_);
  wgpuBufferUnmap(std::exchange(lent_, nullptr)->buffer.get());
}

void ReadbackRing::wait() {
  if (in_flight_ != 0) context_->wait(slots_[oldest_].submission);
}

Result<std::vector<std::uint8_t>> read_buffer(Context& context, const Buffer& source, std::uint64_t offset,
                                              std::uint64_t size) {
  ReadbackRing ring(context, "buffer readback", size, 1);
  Encoder encoder(context);
  encoder.copy_buffer(source, offset, *ring.acquire(), 0, size);
  const auto submission = context.submit(encoder);
  DRUSE_TRY(submission);
  ring.map(*submission);
  for (;; ring.wait()) {
    const auto bytes = ring.try_read();
    DRUSE_TRY(bytes);
    if (!*bytes) continue;
    const auto* first = reinterpret_cast<const std::uint8_t*>((*bytes)->data());
    return std::vector<std::uint8_t>(first, first + size);
  }
}

}  // namespace druse::gpu
