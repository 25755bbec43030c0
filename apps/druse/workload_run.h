#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "druse/counters.h"
#include "druse/renderer.h"
#include "druse/workload.h"

namespace druse::cli {

/// The choices for --workload.
std::vector<std::string> workload_names();

/// The work of one frame, with the scene edits that led to it.
struct FrameCost {
  Counters counters;
  std::uint64_t heap_allocations = 0;
  std::uint64_t damaged_pixels = 0;  ///< In Frame::damage.
  std::uint64_t memory_bytes = 0;    ///< Resident and scratch.
};

/// One state of a scene, as a warm renderer left it and as a new one draws it.
struct PicturePair {
  Image warm;
  Image fresh;
};

/// Plays a workload on a target, and keeps the most that any measured frame did.
class WorkloadRun {
 public:
  /// Each frame moves `stride` frames along the workload's motion.
  WorkloadRun(WorkloadKind kind, Scene& scene, const View& view, Renderer& renderer, Target& target,
              std::uint32_t stride = 1);

  /// Draws the starting state and then `frames` more, each of them whole.
  Status warm_up(std::uint32_t frames);
  /// Draws frames back to back between two one-pixel readbacks, and returns the milliseconds for each.
  Result<double> measure(std::uint32_t frames);
  /// Makes the next frames repeat the last `frames`.
  void rewind(std::uint32_t frames) {
    workload_.advance(Workload::kPeriodFrames - frames * stride_ % Workload::kPeriodFrames);
  }
  /// The last frame; for the zoom, the deepest.
  Result<PicturePair> pictures(Renderer fresh_renderer);

  const Workload& workload() const { return workload_; }
  /// Each figure is its maximum over the measured frames.
  const FrameCost& worst() const { return worst_; }

 private:
  Result<Frame> finish_frame();

  Workload workload_;
  Scene& scene_;
  Renderer& renderer_;
  Target& target_;
  std::uint32_t stride_;
  FrameCost worst_;
};

}  // namespace druse::cli
