#pragma once

#include "druse/image.h"
#include "druse/profile/probe.h"
#include "interposer/replay/timestamps.h"
#include "interposer/replay/twins.h"
#include "interposer/replay/variation.h"
#include "interposer/tracker.h"

namespace druse::interposer {

/// Runs trials by replaying one of the program's frames. The program must be paused for as long as it lives.
class FrameProbe final : public profile::Probe {
 public:
  FrameProbe(const Device& device, const Frame& frame);

  /// It comes before any trial.
  Result<profile::Survey> survey() override;
  Result<profile::TrialResult> run(const profile::Trial& trial) override;
  /// The frame's final target, as the last trial left it.
  Result<Image> picture();

 private:
  struct Plan {
    std::vector<VariedPass> passes;
    double recording_ms = 0;
  };
  using PassStamps = std::vector<std::optional<WGPURenderPassTimestampWrites>>;

  Plan plan(const profile::Trial& trial) const;
  PassStamps stamps_for(profile::Timing::Kind timing, std::size_t frame);
  /// Returns how long its submits waited for the GPU to catch up, which is not the CPU's work.
  Result<double> draw(const Plan& plan, const PassStamps& stamps);

  const Device& device_;
  const Frame& frame_;
  std::vector<FramePass> passes_;
  Gpu gpu_;
  Twins twins_;
  IndirectDraws indirect_;
  Timestamps timestamps_;
};

}  // namespace druse::interposer
