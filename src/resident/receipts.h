#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "gpu/readback.h"
#include "resident/uploader.h"

namespace druse::resident {

/// Finds out which frames a host has submitted, when it says nothing of that. Each such frame flips a bit in
/// a buffer that is read back afterwards; if the bit is as it was, the frame's encoder was dropped.
class Receipts {
 public:
  explicit Receipts(gpu::Context& context);

  /// Confirms the frames that are found to have run, and never waits. By now each earlier encoder must have
  /// been submitted or dropped, or else be `encoder`.
  void collect(Uploader& uploader, WGPUCommandEncoder encoder);
  /// Ends the frame that the uploader has just sent, outside any pass.
  void record(const Uploader& uploader, gpu::Encoder& encoder);

 private:
  static constexpr std::uint32_t kSlots = 8;

  struct Slot {
    bool bit = false;  ///< As it was last read.
    Uploader::Receipt receipt;
  };

  gpu::Buffer one_;
  gpu::ReadbackRing ring_;
  std::array<Slot, kSlots> slots_ = {};
  std::uint64_t mapped_ = 0;  ///< So far. The next slot is this modulo their number.
  /// Set if the next slot has been recorded into. The reference keeps its address from being used again.
  gpu::CommandEncoder encoder_;
};

}  // namespace druse::resident
