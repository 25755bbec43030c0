#include "druse/profile/trust.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "measure/experiment.h"

namespace druse::profile {
namespace {

/// Honest readings of one thing differ by this factor.
constexpr double kTolerance = 1.2;
/// What one more pass and its timestamps may honestly add on the GPU, unseen by the wall clock.
constexpr double kPassOverheadMs = 0.01;
/// Less of the real load than this, beyond the CPU's part, is honestly in no reading.
constexpr double kLeastUnseenShare = 0.25;

using Reason = std::optional<std::string>;

template <typename Round, typename Fault>
bool persists(const std::vector<Round>& rounds, Fault fault) {
  const auto showing = static_cast<std::size_t>(std::ranges::count_if(rounds, fault));
  return 4 * showing >= 3 * rounds.size();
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
    return round.small_whole_ms > 0 && round.large_whole_ms > 0 && growth_ms > 0.25 * round.small.load_ms &&
           round.large_whole_ms - round.small_whole_ms + evidence.resolution_ms < 0.25 * growth_ms;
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

/// What switching the hottest pass off should save, or 0 if that is too little to tell by.
double expected_saving_ms(const TimerEvidence& evidence) {
  // Switching a pass off saves time only until the CPU sets the pace.
  const double expected_ms =
      std::min(evidence.hottest_ms, load_ms(evidence) - std::max(cpu_ms(evidence), evidence.empty_frame_ms));
  return expected_ms >= 0.25 * load_ms(evidence) ? expected_ms : 0;
}

std::string misread(std::string_view label, double reading_ms, const Estimate& saving) {
  return formatted("pass \"{}\" reads {:.3f} ms, but switching it off saves {:.3f} ms", label, reading_ms,
                   saving.value_ms);
}

Reason cheap_pass_reads_high(const TimerEvidence& evidence) {
  const double expected_ms = expected_saving_ms(evidence);
  const std::optional<Estimate>& saving = evidence.hottest_ablation;
  if (!saving || expected_ms == 0) return {};
  if (saving->value_ms > expected_ms / 3 || saving->high_ms > 2 * expected_ms / 3) return {};
  return misread(evidence.hottest, evidence.hottest_ms, *saving);
}

/// The part of the real load that follows the number of pixels, and so is work that a timer has to see.
double load_by_area_ms(const TimerEvidence& evidence) {
  return median_of(evidence.rounds, [](const TimerRound& round) {
    if (round.scaled_loop.load_ms == 0) return 0.0;
    return (round.scaled_loop.load_ms - round.loop.load_ms) / (round.scale * round.scale - 1);
  });
}

/// Whether so much work is in no pass's reading that another pass than the hottest may be the costliest.
bool may_hide_a_pass(const TimerEvidence& evidence) {
  const double hottest_ms =
      evidence.hottest_ablation ? evidence.hottest_ablation->value_ms : evidence.hottest_ms;
  const double others_ms = median_of(evidence.rounds, &TimerRound::sum_of_passes_ms) - evidence.hottest_ms;
  const double load = load_ms(evidence);
  return 2 * load_by_area_ms(evidence) > load && 2 * hottest_ms < load &&
         load - hottest_ms - others_ms > 0.25 * load;
}

/// Runs the experiments' loops and notes what the timers read in them.
class Witness {
 public:
  Witness(Meter& meter, std::uint32_t frames) : meter_(meter), frames_(frames) {}

  /// With several scales the evidence gets a copy of the round for each.
  Status add_round() {
    TimerRound round;
    DRUSE_TRY(time_whole(round.loop, round.whole_ms));
    DRUSE_TRY(alternate(round));
    const Subject& subject = meter_.subject();
    if (!subject.set_scale || subject.trust_scales.empty()) {
      evidence_.rounds.push_back(round);
      return {};
    }
    for (const double scale : subject.trust_scales) {
      round.scale = scale;
      subject.set_scale(scale);
      const Status scaled = time_whole(round.scaled_loop, round.scaled_whole_ms);
      subject.set_scale(1);
      DRUSE_TRY(scaled);
      evidence_.rounds.push_back(round);
    }
    return {};
  }

  TimerEvidence finish() {
    evidence_.resolution_ms = timeline().resolution_ms();
    evidence_.passes = static_cast<std::uint32_t>(passes_.back().size());
    for (const PassStatistics& pass : passes_.back()) {
      const double typical_ms = reading_ms(pass.label);
      if (typical_ms <= evidence_.hottest_ms) continue;
      evidence_.hottest = pass.label;
      evidence_.hottest_ms = typical_ms;
    }
    return std::move(evidence_);
  }

  double reading_ms(std::string_view label) const {
    return median_of(passes_, [&](const std::vector<PassStatistics>& round) {
      const auto same = std::ranges::find(round, label, &PassStatistics::label);
      return same != round.end() ? same->summary.mean_ms : 0;
    });
  }

 private:
  const Timeline& timeline() const { return *meter_.timeline(); }

  Result<Loop> run(std::uint32_t frames, TimingMode timing) {
    Result<Loop> loop = meter_.loop(frames, timing);
    evidence_.accepted_samples += timeline().accepted_samples();
    evidence_.rejected_samples += timeline().rejected_samples();
    return loop;
  }

  Status time_whole(Loop& loop, double& whole_ms) {
    return run(frames_, TimingMode::kWholeFrame).transform([&](const Loop& measured) {
      loop = measured;
      whole_ms = timeline().whole_frame().summary.mean_ms;
    });
  }

  /// The first frame of a loop is slower than the rest, so each kind of frame is the first of one loop.
  Status alternate(TimerRound& round) {
    std::vector<double> whole_ms;
    std::vector<double> sum_ms;
    std::vector<double> total_ms;
    const auto note = [](std::vector<double>& means_ms, const PassStatistics& readings) {
      if (readings.summary.count != 0) means_ms.push_back(readings.summary.mean_ms);
    };
    for (int half = 0; half < 2; ++half) {
      const Result<Loop> loop = run(2 * std::max(frames_ / 4, 1U), TimingMode::kAlternate);
      DRUSE_TRY(loop);
      round.alternating_loop.load_ms += loop->load_ms / 2;
      round.alternating_loop.cpu_ms += loop->cpu_ms / 2;
      note(whole_ms, timeline().whole_frame());
      note(sum_ms, timeline().sum_of_passes());
      note(total_ms, timeline().total());
      passes_.push_back(timeline().report());
    }
    round.alternating_whole_ms = summarize(whole_ms).mean_ms;
    round.sum_of_passes_ms = summarize(sum_ms).mean_ms;
    round.split_total_ms = summarize(total_ms).mean_ms;
    return {};
  }

  Meter& meter_;
  std::uint32_t frames_;
  TimerEvidence evidence_;
  std::vector<std::vector<PassStatistics>> passes_;  ///< For each alternating loop.
};

Result<double> measure_empty_frame(Meter& meter, double budget_ms) {
  const std::vector<Switch>& stages = meter.subject().stages;
  const auto set = [&](bool on) {
    for (const Switch& stage : stages) stage.set(on);
  };
  const Switch all = {"all passes", set, [&] { std::ranges::for_each(stages, restore); }};
  std::vector<Loop> loops;
  for (int round = 0; round < 5; ++round) {
    const Result<Loop> loop = loop_with(meter, all, false, meter.frames_for(budget_ms, 10));
    DRUSE_TRY(loop);
    loops.push_back(*loop);
  }
  return median_of(loops, &Loop::load_ms);
}

/// A few pairs mostly settle it. More are taken if they neither clear the timers nor convict them.
Status ablate_hottest(Meter& meter, TimerEvidence& evidence, double budget_ms) {
  const Switch* hottest = stage_switch(meter.subject(), evidence.hottest);
  const double expected_ms = expected_saving_ms(evidence);
  if (hottest == nullptr || expected_ms == 0) return {};
  for (const std::uint32_t least_pairs : {4U, 12U}) {
    auto ablation = ablate(meter, *hottest, budget_ms, least_pairs, 3 * least_pairs);
    DRUSE_TRY(ablation);
    evidence.hottest_ablation = ablation->cost;
    if (ablation->cost.low_ms > expected_ms / 3 || ablation->cost.high_ms < expected_ms / 3) break;
  }
  if (!cheap_pass_reads_high(evidence)) return {};
  return measure_empty_frame(meter, budget_ms).transform([&](double empty_ms) {
    evidence.empty_frame_ms = empty_ms;
  });
}

/// Looks for a pass that saves more than the hottest does, and far more than it reads.
Result<Reason> costly_pass_reads_low(Meter& meter, const Witness& witness, const TimerEvidence& evidence,
                                     double budget_ms) {
  const std::vector<Switch>& stages = meter.subject().stages;
  if (stages.size() < 2 || !may_hide_a_pass(evidence)) return Reason();
  const auto ablations = ablate_all(meter, stages, budget_ms, 2);
  DRUSE_TRY(ablations);
  const auto costliest =
      std::ranges::max_element(*ablations, {}, [](const Ablation& each) { return each.cost.value_ms; });
  const Estimate& saving = costliest->cost;
  const std::string& label = stages[costliest - ablations->begin()].label;
  const double reading_ms = witness.reading_ms(label) + evidence.resolution_ms;
  if (label == evidence.hottest || !saving.significant || saving.low_ms < kTolerance * reading_ms ||
      saving.value_ms < 2 * reading_ms) {
    return Reason();
  }
  return misread(label, witness.reading_ms(label), saving);
}

/// Looks for a pass whose work no timer sees, whether or not it follows the pixels. Lavapipe, for one, takes
/// a compute pass's first timestamp after its dispatches.
Result<Reason> pass_goes_unseen(Meter& meter, const Witness& witness, const TimerEvidence& evidence,
                                double budget_ms) {
  const Subject& subject = meter.subject();
  const double least_ms = kLeastUnseenShare * load_ms(evidence) + cpu_ms(evidence) + evidence.resolution_ms;
  const double unseen_ms = load_ms(evidence) - median_of(evidence.rounds, &TimerRound::sum_of_passes_ms);
  if (subject.stages.empty() || unseen_ms < least_ms) return Reason();
  if (subject.set_draw_factor) {
    // A browser issues draw calls in another process, which honest timers do not see either.
    const Switch doubled = {"draw calls", [&](bool on) { subject.set_draw_factor(on ? 2 : 1); }};
    const auto by_draws = ablate(meter, doubled, budget_ms / 2);
    subject.set_draw_factor(1);
    DRUSE_TRY(by_draws);
    if (by_draws->cost.value_ms > kLeastUnseenShare * unseen_ms) return Reason();
  }
  const auto ablations = ablate_all(meter, subject.stages, budget_ms, 2);
  DRUSE_TRY(ablations);
  for (std::size_t index = 0; index < ablations->size(); ++index) {
    const Estimate& saving = (*ablations)[index].cost;
    const std::string& label = subject.stages[index].label;
    const double reading_ms = witness.reading_ms(label);
    if (saving.significant && saving.low_ms > 2 * reading_ms && saving.value_ms > reading_ms + least_ms)
      return misread(label, reading_ms, saving);
  }
  return Reason();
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

Result<TimerCheck> check_timers(Meter& meter, double budget_ms) {
  const Subject& subject = meter.subject();
  if (is_timed_on_cpu(subject)) return TimerCheck{.verdict = Verdict::kTrusted, .on_cpu = true};
  if (!has_gpu_timers(subject)) return TimerCheck{.reasons = {"the device has no timestamp queries"}};
  // A round is three loops, one of them in two halves and one over 2.25 times the pixels.
  const Rounds rounds = {.least = 4, .most = 16, .budget_ms = 0.7 * budget_ms};
  Witness witness(meter, meter.frames_for(rounds.budget_ms, 8 * 4));
  DRUSE_TRY(meter.repeat("timer check", rounds, [&](std::uint32_t /*index*/) {
    return witness.add_round().transform([] { return false; });
  }));

  TimerEvidence evidence = witness.finish();
  const double ablation_ms = budget_ms - rounds.budget_ms;
  DRUSE_TRY(ablate_hottest(meter, evidence, ablation_ms));
  TimerCheck check = judge_timers(evidence);
  if (check.verdict != Verdict::kTrusted && check.verdict != Verdict::kCoarse) return check;
  Result<Reason> reason = costly_pass_reads_low(meter, witness, evidence, ablation_ms);
  if (reason && !*reason) reason = pass_goes_unseen(meter, witness, evidence, ablation_ms);
  DRUSE_TRY(reason);
  if (*reason) {
    check.verdict = Verdict::kUntrusted;
    check.cpu_bound = false;
    check.reasons.insert(check.reasons.begin(), std::move(**reason));
  }
  return check;
}

}  // namespace druse::profile
