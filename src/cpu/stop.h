#pragma once

#include <atomic>
#include <cstdint>

#include "druse/deadline.h"
#include "druse/result.h"
#include "render/drawing_work.h"

namespace druse::cpu {

/// Thrown on any thread to end a frame, from deep in its loops. The painter catches it, and nothing else
/// does.
struct Stop {
  Error error;
};

// What counts towards RendererOptions::max_drawing_work, beside 1 for each pixel of each draw.
inline constexpr std::uint64_t kPieceWork = 48;
inline constexpr std::uint64_t kPointWork = 192;
inline constexpr std::uint64_t kDashWork = 1024;
inline constexpr std::uint64_t kEntryWork = 256;

/// A frame's limit on work and its deadline, for all its threads.
class FrameLimits {
 public:
  FrameLimits(std::uint64_t max_work, std::uint64_t earlier_work, const Deadline& deadline)
      : work_(earlier_work), max_work_(max_work), deadline_(deadline) {}

  std::uint64_t work() const { return work_; }
  /// Throws Stop once either is passed.
  void add(std::uint64_t work) {
    if (work_.fetch_add(work, std::memory_order_relaxed) + work > max_work_)
      throw Stop{render::too_much_drawing(max_work_).error()};
    if (const Status in_time = deadline_.check(); !in_time) throw Stop{in_time.error()};
  }

 private:
  std::atomic<std::uint64_t> work_;
  std::uint64_t max_work_;
  const Deadline& deadline_;
};

/// One task's work, which it adds to the frame's about once a millisecond.
class WorkMeter {
 public:
  explicit WorkMeter(FrameLimits& limits) : limits_(limits) { flush(); }

  void add(std::uint64_t work) {
    constexpr std::uint64_t kMostUnreported = 1U << 23U;
    unreported_ += work;
    if (unreported_ > kMostUnreported) flush();
  }
  void flush() {
    limits_.add(unreported_);
    unreported_ = 0;
  }

 private:
  FrameLimits& limits_;
  std::uint64_t unreported_ = 0;
};

}  // namespace druse::cpu
