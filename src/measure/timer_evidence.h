#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "base/format.h"
#include "druse/profile/trust.h"
#include "measure/experiment.h"

// What gathering evidence on timers and judging it share.
namespace druse::profile {

/// Honest readings of one thing differ by this factor.
inline constexpr double kTolerance = 1.2;

/// Why timers are not to be trusted, if they are not.
using Reason = std::optional<std::string>;

inline double load_ms(const TimerEvidence& evidence) {
  return median_of(evidence.rounds, [](const TimerRound& round) { return round.loop.load_ms; });
}

inline double cpu_ms(const TimerEvidence& evidence) {
  return median_of(evidence.rounds, [](const TimerRound& round) { return round.loop.cpu_ms; });
}

/// What switching the hottest pass off should save, or 0 if that is too little to tell by.
inline double expected_saving_ms(const TimerEvidence& evidence) {
  // Switching a pass off saves time only until the CPU sets the pace.
  const double expected_ms =
      std::min(evidence.hottest_ms, load_ms(evidence) - std::max(cpu_ms(evidence), evidence.empty_frame_ms));
  return expected_ms >= 0.25 * load_ms(evidence) ? expected_ms : 0;
}

inline std::string misread(std::string_view label, double reading_ms, const Estimate& saving) {
  return formatted("pass \"{}\" reads {:.3f} ms, but switching it off saves {:.3f} ms", label, reading_ms,
                   saving.value_ms);
}

inline Reason cheap_pass_reads_high(const TimerEvidence& evidence) {
  const double expected_ms = expected_saving_ms(evidence);
  const std::optional<Estimate>& saving = evidence.hottest_ablation;
  if (!saving || expected_ms == 0) return {};
  if (saving->value_ms > expected_ms / 3 || saving->high_ms > 2 * expected_ms / 3) return {};
  return misread(evidence.hottest, evidence.hottest_ms, *saving);
}

}  // namespace druse::profile
