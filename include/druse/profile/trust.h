#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "druse/profile/meter.h"
#include "druse/result.h"

namespace druse::profile {

enum class Verdict : std::uint8_t {
  kTrusted,
  kCoarse,       ///< Honest, but in steps so large that only averages mean anything.
  kUntrusted,    ///< They contradict each other or the wall clock.
  kUnsupported,  ///< There are no timers, or no frame was timed.
};

/// "trusted", "coarse", "untrusted" or "unsupported".
std::string_view to_string(Verdict verdict);

/// Loops run one after another, so under the same conditions. Timer readings are means a frame.
struct TimerRound {
  /// A loop timed whole.
  Loop loop;
  double whole_ms = 0;

  /// Two loops that alternate frames timed whole with frames timed by pass, one starting with each.
  Loop alternating_loop;
  double alternating_whole_ms = 0;
  double sum_of_passes_ms = 0;
  double split_total_ms = 0;  ///< Latest end minus earliest begin, in the frames timed by pass.

  /// A loop timed whole at `scale` times the width and height. Both are 0 if the frame cannot be scaled.
  Loop scaled_loop;
  double scaled_whole_ms = 0;
  double scale = 1.5;
};

/// All that a verdict rests on, as plain numbers.
struct TimerEvidence {
  std::vector<TimerRound> rounds;
  double resolution_ms = 0;
  std::uint64_t accepted_samples = 0;
  std::uint64_t rejected_samples = 0;
  std::uint32_t passes = 0;

  std::string hottest;
  double hottest_ms = 0;
  std::optional<Estimate> hottest_ablation;
  /// The real load with every pass off, or 0 if that was not tried. It has the work of a browser's GPU
  /// process, which a loop's `cpu_ms` lacks.
  double empty_frame_ms = 0;
};

struct TimerCheck {
  Verdict verdict = Verdict::kUnsupported;
  std::vector<std::string> reasons = {};  ///< Why the timers are not trusted.
  double resolution_ms = 0;
  double gpu_ms = 0;  ///< The frame, timed whole.
  /// How much longer a frame takes on the GPU when split and timed by pass: 0.1 is a tenth.
  double split_inflation = 0;
  bool cpu_bound = false;  ///< The GPU is honestly idle for much of the real load.
  /// No GPU draws: the timers are the wall clock itself, so they are trusted, and the figures above are 0.
  bool on_cpu = false;
};

/// A fault counts only if it shows in three rounds of four, so a busy machine does not slander a timer.
TimerCheck judge_timers(const TimerEvidence& evidence);

/// Gathers the evidence from the meter's subject, and judges it.
[[nodiscard]] Result<TimerCheck> check_timers(Meter& meter, double budget_ms);

}  // namespace druse::profile
