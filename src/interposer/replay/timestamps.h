#pragma once

#include "druse/profile/probe.h"
#include "interposer/replay/gpu.h"

namespace druse::interposer {

/// The timestamp pairs of one trial. Each has queries of its own, so that none is resolved while the clock
/// runs.
class Timestamps {
 public:
  explicit Timestamps(Gpu& gpu) : gpu_(gpu) {}

  /// Starts again, with room for this many pairs.
  void reset(std::size_t pairs);
  /// Both of its queries must be written, since resolving waits for them.
  WGPURenderPassTimestampWrites add_pair(std::size_t frame, std::uint32_t pass);
  Status read_into(std::vector<profile::TrialResult::Frame>& frames);

 private:
  struct Pair {
    std::size_t frame = 0;
    std::uint32_t pass = 0;
  };

  Gpu& gpu_;
  std::vector<std::shared_ptr<WGPUQuerySetImpl>> sets_;
  std::vector<Pair> pairs_;
};

}  // namespace druse::interposer
