#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "cpu/memory.h"

namespace druse::cpu {

/// The memory of a scene's flattened and stroked outlines. Those that are out of date or out of sight stay
/// until they far outweigh the ones in use, and then all are dropped at once.
class PolylineCache {
 public:
  PolylineCache(Memory& memory, std::size_t threads, std::size_t reserved_bytes)
      : arena_(memory, threads, reserved_bytes), reserved_bytes_(reserved_bytes) {}

  Arena& arena() { return arena_; }
  /// What a Draw holds of another epoch is gone. It is never 0.
  std::uint32_t epoch() const { return epoch_; }
  std::size_t bytes() const { return arena_.bytes(); }

  void note_use(std::size_t bytes) { frame_bytes_ += bytes; }
  void begin_frame() {
    most_frame_bytes_ = std::max(most_frame_bytes_, std::exchange(frame_bytes_, 0));
    if (arena_.used_bytes() <= kMostKeptToUsed * most_frame_bytes_ + reserved_bytes_ / 4) return;
    arena_.reset();
    most_frame_bytes_ = 0;
    epoch_ = std::max(epoch_ + 1, 1U);
  }

  void end_frame() { arena_.grow_ahead(2 * kMostKeptToUsed * frame_bytes_ + reserved_bytes_); }

 private:
  static constexpr std::size_t kMostKeptToUsed = 4;

  Arena arena_;
  std::size_t reserved_bytes_;
  std::uint32_t epoch_ = 1;
  std::size_t frame_bytes_ = 0;
  std::size_t most_frame_bytes_ = 0;  ///< In this epoch.
};

}  // namespace druse::cpu
