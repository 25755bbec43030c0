// The verdict on timers, from evidence that has been gathered.
#include "druse/profile/trust.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "measure/experiment.h"
#include "measure/timer_evidence.h"

namespace druse::profile {
namespace {

/// What one more pass and its timestamps may honestly add on the GPU, unseen by the wall clock.
constexpr double kPassOverheadMs = 0.01;

template <typename Round, typename Fault>
bool persists(const std::vector<Round>& rounds, Fault fault) {
  const auto showing = static_cast<std::size_t>(std::ranges::count_if(rounds, fault));
  return 4 * showing >= 3 * rounds.size();
}

Reason often_rejected(const TimerEvidence& evidence) {
  const std::uint64_t samples = evidence.accepted_samples + evidence.rejected_samples;
  if (5 * evidence.rejected_samples <= samples) return {};
  return formatted("{} of {} readings were negative or too long", evidence.rejected_samples, samples);
}

Reason never_moves(const TimerEvidence& evidence) {
  if (evidence.resolution_ms > 0 || evidence.accepted_samples == 0) return {};
  return "every timestamp has the same value";
}

Reason parts_exceed_whole(const TimerEvidence& evidence) {
  const double slack_ms = evidence.passes * kPassOverheadMs + evidence.resolution_ms;
  const auto overlap = [&](const TimerRound& round) {
    return round.split_total_ms > 0 && round.sum_of_passes_ms > kTolerance * round.split_total_ms;
  };
  const auto unexplained = [&](const TimerRound& round) {
    // Splitting a frame does make it slower, but then the wall clock sees it too, in every other frame.
    const double split_cost_ms = 2 * std::max(round.alternating_loop.load_ms - round.loop.load_ms, 0.0);
    return round.alternating_whole_ms > 0 &&
           round.sum_of_passes_ms > kTolerance * (round.alternating_whole_ms + split_cost_ms) + slack_ms;
  };
  const bool overlapping = persists(evidence.rounds, overlap);
  if (!overlapping && !persists(evidence.rounds, unexplained)) return {};
  return formatted("the passes add up to {:.3f} ms, more than the {:.3f} ms of their whole frame",
                   median_of(evidence.rounds, &TimerRound::sum_of_passes_ms),
                   median_of(evidence.rounds,
                             overlapping ? &TimerRound::split_total_ms : &TimerRound::alternating_whole_ms));
}

Reason above_real_load(const TimerEvidence& evidence) {
  const auto fault = [&](const TimerRound& round) {
    return round.whole_ms > kTolerance * round.loop.load_ms + evidence.resolution_ms;
  };
  if (!persists(evidence.rounds, fault)) return {};
  return formatted("the timers' total of {:.3f} ms is above the real load of {:.3f} ms",
                   median_of(evidence.rounds, &TimerRound::whole_ms), load_ms(evidence));
}

/// The same frame at two scales.
struct Growth {
  Loop small;
  Loop large;
  double small_whole_ms = 0;
  double large_whole_ms = 0;
};

Reason flat_at_scale(const TimerEvidence& evidence, double scale) {
  std::vector<Growth> rounds;
  for (const TimerRound& round : evidence.rounds) {
    if (round.scale != scale) continue;
    rounds.push_back(scale > 1
                         ? Growth{round.loop, round.scaled_loop, round.whole_ms, round.scaled_whole_ms}
                         : Growth{round.scaled_loop, round.loop, round.scaled_whole_ms, round.whole_ms});
  }
  const auto fault = [&](const Growth& round) {
    // Growth that the CPU's own work accounts for says nothing of the GPU.
    const double growth_ms = round.large.load_ms - std::max(round.small.load_ms, round.large.cpu_ms);
    const double read_growth_ms = round.large_whole_ms - round.small_whole_ms;
    // A step can hide growth. But readings that never change look like steps too, so it excuses only so much.
    return round.small_whole_ms > 0 && round.large_whole_ms > 0 && growth_ms > 0.25 * round.small.load_ms &&
           read_growth_ms < 0.25 * growth_ms && read_growth_ms + evidence.resolution_ms < 0.6 * growth_ms;
  };
  if (!persists(rounds, fault)) return {};
  return formatted(
      "the timers' total stays flat ({:.3f} to {:.3f} ms) from {}x to {}x scale, while the real load goes "
      "from {:.3f} to {:.3f} ms",
      median_of(rounds, &Growth::small_whole_ms), median_of(rounds, &Growth::large_whole_ms),
      std::min(scale, 1.0), std::max(scale, 1.0),
      median_of(rounds, [](const Growth& round) { return round.small.load_ms; }),
      median_of(rounds, [](const Growth& round) { return round.large.load_ms; }));
}

Reason flat_under_scale(const TimerEvidence& evidence) {
  for (const TimerRound& round : evidence.rounds) {
    if (Reason reason = flat_at_scale(evidence, round.scale)) return reason;
  }
  return {};
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::kTrusted: return "trusted";
    case Verdict::kCoarse: return "coarse";
    case Verdict::kUntrusted: return "untrusted";
    case Verdict::kUnsupported: return "unsupported";
  }
  std::unreachable();
}

TimerCheck judge_timers(const TimerEvidence& evidence) {
  if (evidence.rounds.empty() || evidence.accepted_samples + evidence.rejected_samples == 0) {
    return {.reasons = {"no frame was timed"}};
  }
  TimerCheck check = {.verdict = Verdict::kTrusted,
                      .resolution_ms = evidence.resolution_ms,
                      .gpu_ms = median_of(evidence.rounds, &TimerRound::whole_ms)};
  check.split_inflation = median_of(evidence.rounds, [](const TimerRound& round) {
    const bool both = round.alternating_whole_ms > 0 && round.split_total_ms > 0;
    return both ? round.split_total_ms / round.alternating_whole_ms - 1 : 0;
  });

  for (const auto fault : {often_rejected, never_moves, parts_exceed_whole, above_real_load, flat_under_scale,
                           cheap_pass_reads_high}) {
    if (Reason reason = fault(evidence)) {
      check.verdict = Verdict::kUntrusted;
      check.reasons.push_back(std::move(*reason));
    }
  }
  if (evidence.resolution_ms > 0.2 * evidence.hottest_ms) {
    if (check.verdict == Verdict::kTrusted) check.verdict = Verdict::kCoarse;
    check.reasons.push_back(
        formatted("readings are quantised to steps of {:.4f} ms, and the longest pass takes {:.4f} ms",
                  evidence.resolution_ms, evidence.hottest_ms));
  }
  check.cpu_bound = check.verdict != Verdict::kUntrusted && kTolerance * check.gpu_ms < load_ms(evidence) &&
                    kTolerance * cpu_ms(evidence) > load_ms(evidence);
  return check;
}

}  // namespace druse::profile
