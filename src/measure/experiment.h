#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "druse/profile/meter.h"
#include "druse/profile/statistics.h"
#include "druse/profile/trust.h"

// What the experiments share.
namespace druse::profile {

/// The median of one measure of each round.
template <typename Range, typename Measure>
double median_of(const Range& rounds, Measure measure) {
  std::vector<double> values;
  values.reserve(rounds.size());
  for (const auto& round : rounds) values.push_back(std::invoke(measure, round));
  return summarize(values).median_ms;
}

/// Fixed, so that the same frames are counted on any machine.
inline constexpr std::uint32_t kCountedFrames = 4;

/// Raises each of `most` to the frame's count.
inline void keep_most(Counters& most, const Counters& frame) {
  for (const CounterField& field : kCounterFields)
    most.*field.member = std::max(most.*field.member, frame.*field.member);
}

/// Whether such timers' readings may be gone by.
inline bool is_usable(Verdict verdict) { return verdict == Verdict::kTrusted || verdict == Verdict::kCoarse; }

/// Null if the subject has no switch for that pass.
inline const Switch* stage_switch(const Subject& subject, std::string_view label) {
  const auto found = std::ranges::find(subject.stages, label, &Switch::label);
  return found != subject.stages.end() ? &*found : nullptr;
}

/// Whether the subject's frames can be timed on a GPU.
inline bool has_gpu_timers(const Subject& subject) {
  if (subject.timers == nullptr) return subject.timeline != nullptr;
  return subject.timers->supported() && !subject.timers->on_cpu();
}

inline bool is_timed_on_cpu(const Subject& subject) {
  return subject.timers != nullptr && subject.timers->on_cpu();
}

/// Measures the real load in loops with timers off.
[[nodiscard]] Status append_loops(Meter& meter, std::uint32_t frames, const Rounds& rounds,
                                  std::vector<Loop>& loops);

inline void restore(const Switch& part) {
  if (part.restore) {
    part.restore();
  } else {
    part.set(true);
  }
}

/// A loop with the switch set as given, which is then restored.
[[nodiscard]] inline Result<Loop> loop_with(Meter& meter, const Switch& part, bool on, std::uint32_t frames) {
  part.set(on);
  Result<Loop> loop = meter.loop(frames);
  restore(part);
  return loop;
}

}  // namespace druse::profile
