#include "resident/receipts.h"

#include <span>
#include <utility>

namespace druse::resident {

Receipts::Receipts(gpu::Context& context)
    : one_(context.create_buffer("receipt", 4, WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst)),
      ring_(context, "receipts", 4, kSlots) {
  constexpr std::array<std::uint8_t, 4> kOne = {1};
  context.write_buffer(one_, 0, std::as_bytes(std::span(kOne)));
}

void Receipts::collect(Uploader& uploader, WGPUCommandEncoder encoder) {
  if (encoder_ && encoder_.get() != encoder) {
    encoder_ = {};
    ring_.map(0, mapped_++ % kSlots);
  }
  ring_.poll();
  while (const std::optional<gpu::ReadbackRing::Readback> readback = ring_.take()) {
    if (readback->bytes.empty()) continue;
    Slot& slot = slots_[readback->tag];
    const bool bit = readback->bytes.front() != std::byte{0};
    if (std::exchange(slot.bit, bit) != bit) uploader.confirm(slot.receipt);
  }
  ring_.unmap();
}

void Receipts::record(const Uploader& uploader, gpu::Encoder& encoder) {
  const std::optional<Uploader::Receipt> receipt = uploader.receipt();
  // A frame without a slot is merely never confirmed, and a later one is.
  const gpu::Buffer* buffer = receipt ? ring_.acquire() : nullptr;
  if (buffer == nullptr) return;
  Slot& slot = slots_[mapped_ % kSlots];
  slot.receipt = *receipt;
  if (slot.bit) {
    encoder.clear_buffer(*buffer);
  } else {
    encoder.copy_buffer(one_, 0, *buffer, 0, 4);
  }
  encoder_ = encoder.share();
}

}  // namespace druse::resident
