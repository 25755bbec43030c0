#include "druse/profile/trust.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "measure/experiment.h"

namespace druse::profile {
namespace {

constexpr double kScale = 1.5;
/// Honest readings of one thing differ by this factor.
constexpr double kTolerance = 1.2;
/// What one more pass and its timestamps may honestly add on the GPU, unseen by the wall clock.
constexpr double kPassOverheadMs = 0.01;

using Reason = std::optional<std::string>;

template <typename Fault>
bool persists(const TimerEvidence& evidence, Fault fault) {
  const auto showing = static_cast<std::size_t>(std::ranges::count_if(evidence.rounds, fault));
  return 4 * showing >= 3 * evidence.rounds.size();
}

double load_ms(const TimerEvidence& evidence) {
  return median_of(evidence.rounds, [](const TimerRound& round) { return round.loop.load_ms; });
}

double cpu_ms(const TimerEvidence& evidence) {
  return median_of(evidence.rounds, [](const TimerRound& round) { return round.loop.cpu_ms; });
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
  const bool overlapping = persists(evidence, overlap);
  if (!overlapping && !persists(evidence, unexplained)) return {};
  return formatted("the passes add up to {:.3f} ms, more than the {:.3f} ms of their whole frame",
                   median_of(evidence.rounds, &TimerRound::sum_of_passes_ms),
                   median_of(evidence.rounds,
                             overlapping ? &TimerRound::split_total_ms : &TimerRound::alternating_whole_ms));
}

Reason above_real_load(const TimerEvidence& evidence) {
  const auto fault = [&](const TimerRound& round) {
    return round.whole_ms > kTolerance * round.loop.load_ms + evidence.resolution_ms;
  };
  if (!persists(evidence, fault)) return {};
  return formatted("the timers' total of {:.3f} ms is above the real load of {:.3f} ms",
                   median_of(evidence.rounds, &TimerRound::whole_ms), load_ms(evidence));
}

Reason flat_under_scale(const TimerEvidence& evidence) {
  const auto fault = [&](const TimerRound& round) {
    // Growth that the CPU's own work accounts for says nothing of the GPU.
    const double growth_ms =
        round.scaled_loop.load_ms - std::max(round.loop.load_ms, round.scaled_loop.cpu_ms);
    return round.scaled_whole_ms > 0 && growth_ms > 0.25 * round.loop.load_ms &&
           round.scaled_whole_ms - round.whole_ms + evidence.resolution_ms < 0.25 * growth_ms;
  };
  if (!persists(evidence, fault)) return {};
  return formatted(
      "the timers' total stays flat ({:.3f} to {:.3f} ms) at {}x scale, while the real load goes from "
      "{:.3f} to {:.3f} ms",
      median_of(evidence.rounds, &TimerRound::whole_ms),
      median_of(evidence.rounds, &TimerRound::scaled_whole_ms), kScale, load_ms(evidence),
      median_of(evidence.rounds, [](const TimerRound& round) { return round.scaled_loop.load_ms; }));
}

Reason cheap_pass_reads_high(const TimerEvidence& evidence) {
  if (!evidence.hottest_ablation) return {};
  // Switching a pass off saves time only until the CPU sets the pace.
  const double expected_ms = std::min(evidence.hottest_ms, load_ms(evidence) - cpu_ms(evidence));
  if (expected_ms < 0.25 * load_ms(evidence) || evidence.hottest_ablation->high_ms > expected_ms / 3)
    return {};
  return formatted("pass \"{}\" reads {:.3f} ms, but switching it off saves {:.3f} ms", evidence.hottest,
                   evidence.hottest_ms, evidence.hottest_ablation->value_ms);
}

/// Runs the experiments' loops and notes what the timers read in them.
class Witness {
 public:
  Witness(Meter& meter, std::uint32_t frames) : meter_(meter), frames_(frames) {}

  Status add_round() {
    TimerRound& round = evidence_.rounds.emplace_back();
    DRUSE_TRY(run(TimingMode::kWholeFrame, round.loop, round.whole_ms));
    DRUSE_TRY(run(TimingMode::kAlternate, round.alternating_loop, round.alternating_whole_ms));
    round.sum_of_passes_ms = timeline().sum_of_passes().summary.mean_ms;
    round.split_total_ms = timeline().total().summary.mean_ms;
    passes_.push_back(timeline().report());

    const auto& set_scale = meter_.subject().set_scale;
    if (!set_scale) return {};
    set_scale(kScale);
    Status scaled = run(TimingMode::kWholeFrame, round.scaled_loop, round.scaled_whole_ms);
    set_scale(1);
    return scaled;
  }

  TimerEvidence finish() {
    evidence_.resolution_ms = timeline().resolution_ms();
    evidence_.passes = static_cast<std::uint32_t>(passes_.back().size());
    for (const PassStatistics& pass : passes_.back()) {
      const double typical_ms = median_of(passes_, [&](const std::vector<PassStatistics>& round) {
        const auto same = std::ranges::find(round, pass.label, &PassStatistics::label);
        return same != round.end() ? same->summary.mean_ms : 0;
      });
      if (typical_ms <= evidence_.hottest_ms) continue;
      evidence_.hottest = pass.label;
      evidence_.hottest_ms = typical_ms;
    }
    return std::move(evidence_);
  }

 private:
  const Timeline& timeline() const { return meter_.subject().timers->timeline(); }

  Status run(TimingMode timing, Loop& loop, double& whole_ms) {
    auto measured = meter_.loop(timing == TimingMode::kAlternate ? std::max(frames_, 2U) : frames_, timing);
    DRUSE_TRY(measured);
    loop = *measured;
    whole_ms = timeline().whole_frame().summary.mean_ms;
    evidence_.accepted_samples += timeline().accepted_samples();
    evidence_.rejected_samples += timeline().rejected_samples();
    return {};
  }

  Meter& meter_;
  std::uint32_t frames_;
  TimerEvidence evidence_;
  std::vector<std::vector<PassStatistics>> passes_;  ///< For each round.
};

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

Result<TimerCheck> check_timers(Meter& meter, double budget_ms) {
  const Subject& subject = meter.subject();
  if (subject.timers == nullptr || !subject.timers->supported()) {
    return TimerCheck{.reasons = {"the device has no timestamp queries"}};
  }
  if (subject.timers->on_cpu()) return TimerCheck{.verdict = Verdict::kTrusted, .on_cpu = true};
  // A round is three loops, one of them over 2.25 times the pixels.
  const Rounds rounds = {.least = 4, .most = 16, .budget_ms = 0.7 * budget_ms};
  Witness witness(meter, meter.frames_for(rounds.budget_ms, 8 * 4));
  DRUSE_TRY(meter.repeat("timer check", rounds, [&](std::uint32_t /*index*/) {
    return witness.add_round().transform([] { return false; });
  }));

  TimerEvidence evidence = witness.finish();
  if (const Switch* hottest = stage_switch(subject, evidence.hottest)) {
    auto ablation = ablate(meter, *hottest, budget_ms - rounds.budget_ms, 4, 12);
    DRUSE_TRY(ablation);
    evidence.hottest_ablation = ablation->cost;
  }
  return judge_timers(evidence);
}

}  // namespace druse::profile
