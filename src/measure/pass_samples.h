#pragma once

#include <string>
#include <vector>

#include "druse/profile/report.h"

namespace druse::profile {

/// The readings of loops that were timed by pass, gathered over a whole run.
class PassSamples {
 public:
  /// Takes what the timeline holds after a loop.
  void add_loop(const Timeline& timeline);

  /// In the frame's order. Quantised readings have a meaningless median, but their mean converges, so with
  /// `coarse` that stands in for it.
  std::vector<PassCost> costs(bool coarse) const;
  /// Gives the report its worst and its latest frames, whether or not their timers are believed.
  void copy_frames(Report& report) const;

 private:
  struct Pass {
    std::string label;
    std::vector<double> samples_ms = {};
    std::vector<Summary> loops = {};
    std::size_t loops_below_resolution = 0;
  };

  Pass& pass_named(std::string_view label);

  std::vector<Pass> passes_;
  std::vector<FrameRecord> worst_frames_;
  std::vector<FrameRecord> recent_frames_;
};

}  // namespace druse::profile
