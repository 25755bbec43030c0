// The experiments that gather evidence on timers.
#include <algorithm>
#include <utility>

#include "base/try.h"
#include "druse/profile/trust.h"
#include "measure/experiment.h"
#include "measure/timer_evidence.h"

namespace druse::profile {
namespace {

/// Less of the real load than this, beyond the CPU's part, is honestly in no reading.
constexpr double kLeastUnseenShare = 0.25;

/// The part of the real load that follows the number of pixels, and so is work that a timer has to see.
double load_by_area_ms(const TimerEvidence& evidence) {
  return median_of(evidence.rounds, [](const TimerRound& round) {
    if (round.scaled_loop.load_ms == 0) return 0.0;
    return (round.scaled_loop.load_ms - round.loop.load_ms) / (round.scale * round.scale - 1);
  });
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

/// Whether work that a timer has to see is in no pass's reading.
Result<bool> may_hide_a_pass(Meter& meter, const TimerEvidence& evidence, double least_ms, double budget_ms) {
  // Where the hottest pass has been ablated, that is its true part.
  const double excess_ms =
      evidence.hottest_ablation ? evidence.hottest_ms - evidence.hottest_ablation->value_ms : 0;
  const double unseen_ms = load_ms(evidence) - median_of(evidence.rounds, &TimerRound::sum_of_passes_ms);
  if (unseen_ms + std::max(excess_ms, 0.0) < least_ms) return false;
  const Subject& subject = meter.subject();
  if (2 * load_by_area_ms(evidence) > load_ms(evidence) || !subject.set_draw_factor) return true;
  // A browser issues draw calls in another process, which honest timers do not see either.
  const Switch doubled = {"draw calls", [&](bool on) { subject.set_draw_factor(on ? 2 : 1); },
                          [&] { subject.set_draw_factor(1); }};
  return ablate(meter, doubled, budget_ms / 2).transform([&](const Ablation& by_draws) {
    return by_draws.cost.value_ms < kLeastUnseenShare * unseen_ms;
  });
}

/// Looks for a pass that saves far more than it reads. Lavapipe, for one, takes a compute pass's first
/// timestamp after its dispatches.
Result<Reason> costly_pass_reads_low(Meter& meter, const Witness& witness, const TimerEvidence& evidence,
                                     double budget_ms) {
  const std::vector<Switch>& stages = meter.subject().stages;
  if (stages.empty()) return Reason();
  const double least_ms = kLeastUnseenShare * load_ms(evidence) + cpu_ms(evidence) + evidence.resolution_ms;
  const Result<bool> suspect = may_hide_a_pass(meter, evidence, least_ms, budget_ms);
  DRUSE_TRY(suspect);
  if (!*suspect) return Reason();
  const auto ablations = ablate_all(meter, stages, budget_ms, 2);
  DRUSE_TRY(ablations);
  for (std::size_t index = 0; index < stages.size(); ++index) {
    const Estimate& saving = (*ablations)[index].cost;
    const double reading_ms = witness.reading_ms(stages[index].label);
    if (saving.significant && saving.low_ms > kTolerance * reading_ms &&
        saving.value_ms > reading_ms + std::max(reading_ms, least_ms))
      return misread(stages[index].label, reading_ms, saving);
  }
  return Reason();
}

}  // namespace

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
  if (!is_usable(check.verdict)) return check;
  Result<Reason> reason = costly_pass_reads_low(meter, witness, evidence, ablation_ms);

  DRUSE_TRY(reason);
  if (*reason) {
    check.verdict = Verdict::kUntrusted;
    check.cpu_bound = false;
    check.reasons.insert(check.reasons.begin(), std::move(**reason));
  }
  return check;
}

}  // namespace druse::profile
