#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "video/video.h"

namespace druse::cli {

/// Puts frames on the ticks of an output's time base, in ascending order.
class Pacer {
 public:
  Pacer() = default;
  /// With `min_ticks` above 1, frames are dropped so that none is shown for less.
  Pacer(Ratio time_base, std::int64_t min_ticks) : time_base_(time_base), min_ticks_(min_ticks) {}

  Ratio time_base() const { return time_base_; }
  /// The time at which to show the next frame, unless it is dropped.
  std::optional<std::int64_t> place(std::int64_t time_us) {
    const std::int64_t tick = free_tick(time_us);
    if (min_ticks_ > 1 && 2 * (time_of(tick) - time_us) > time_of(min_ticks_)) return std::nullopt;
    last_ = tick;
    return time_of(tick);
  }
  /// When the last frame ends, in a video that ends at `time_us`.
  std::int64_t end(std::int64_t time_us) const { return time_of(free_tick(time_us)); }

 private:
  std::int64_t free_tick(std::int64_t time_us) const {
    const std::int64_t nearest = std::llround(to_seconds(time_us) / time_base_.value());
    return last_ ? std::max(nearest, *last_ + min_ticks_) : nearest;
  }
  std::int64_t time_of(std::int64_t tick) const {
    return to_microseconds(static_cast<double>(tick) * time_base_.value());
  }

  Ratio time_base_;
  std::int64_t min_ticks_ = 1;
  std::optional<std::int64_t> last_;
};

}  // namespace druse::cli
