#pragma once

#include "cpu/back_end.h"
#include "druse/profile/frame_timers.h"

namespace druse::renderer {

/// Gives the CPU back end's stage times to the profiler as passes. A stage's times in one frame are added up,
/// and the sums are laid end to end.
class CpuTimers final : public profile::FrameTimers {
 public:
  explicit CpuTimers(const profile::TimerOptions& options);

  /// In place of end_frame(). What the stages leave of `frame_ms` becomes the pass "update". The timeline has
  /// the frame when this returns.
  void end_frame_of(double frame_ms, const cpu::StageTimes& stages_ms, const Counters& counters);

 private:
  class Source;
};

}  // namespace druse::renderer
