// The order of the experiments, and the share of the time that each gets.
#include <algorithm>
#include <functional>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "druse/profile/report.h"
#include "measure/experiment.h"
#include "measure/pass_samples.h"

namespace druse::profile {
namespace {

constexpr double kWarmUpShare = 0.05;
constexpr double kRealLoadShare = 0.3;
constexpr double kPassTimerShare = 0.12;
constexpr double kTimerCheckShare = 0.18;
constexpr double kFrameDiagnosisShare = 0.2;
/// Only spent if the timers cannot rank the passes.
constexpr double kAblationShare = 0.2;
constexpr double kPassDiagnosisShare = 0.1;

/// The real load and the timers are sampled between the other experiments, so that a busy spell spoils only
/// some of their loops.
constexpr std::uint32_t kBatches = 4;
constexpr std::uint32_t kLoops = 3 * kBatches;
constexpr std::uint32_t kLeaderRetries = 4;
/// The fewest frames that a diagnosis can make do with.
constexpr double kLeastDiagnosisFrames = 20;
/// A GPU's own clock has a finer step than this, and one that a browser rounds has a coarser one.
constexpr double kNotableStepMs = 0.01;

class ProfileRun {
 public:
  ProfileRun(Meter& meter, Setup setup, ProfileOptions options)
      : meter_(meter), options_(std::move(options)) {
    report_.setup = std::move(setup);
  }

  Result<Report> run() {
    auto settled = meter_.warm_up(share(kWarmUpShare));
    DRUSE_TRY(settled);
    if (!*settled)
      report_.notes.emplace_back("frame times did not settle in the warm-up: is the machine busy?");
    DRUSE_TRY(count_work());
    frames_per_loop_ = meter_.frames_for(std::max(share(kRealLoadShare), options_.most_real_load_ms), kLoops);

    DRUSE_TRY(sample());
    auto timers = check_timers(meter_, share(kTimerCheckShare));
    DRUSE_TRY(timers);
    report_.timers = std::move(*timers);
    DRUSE_TRY(sample());
    DRUSE_TRY(diagnose());
    DRUSE_TRY(sample());
    DRUSE_TRY(ablate_passes());
    rank_passes();
    DRUSE_TRY(diagnose_hottest());
    DRUSE_TRY(sample());
    rank_passes();
    report_.real_load = RealLoad::of(loops_, frames_per_loop_);
    pass_samples_.copy_frames(report_);
    note_limits();
    return std::move(report_);
  }

 private:
  const Subject& subject() const { return meter_.subject(); }
  double share(double part) const { return part * options_.budget_ms; }
  bool timers_usable() const { return is_usable(report_.timers.verdict); }

  Status sample() {
    const double planned_ms = kLoops * (frames_per_loop_ + 1) * meter_.typical_frame_ms();
    const double budget_ms =
        std::max(share(kRealLoadShare), std::min(planned_ms, options_.most_real_load_ms));
    const Rounds loads = {.least = 2, .most = 60, .budget_ms = budget_ms / kBatches};
    DRUSE_TRY(append_loops(meter_, frames_per_loop_, loads, loops_));
    if (options_.beside_real_load) DRUSE_TRY(options_.beside_real_load(1.0 / kBatches));
    if (meter_.timeline() == nullptr) return {};
    const Rounds readings = {.least = 2, .most = 10, .budget_ms = share(kPassTimerShare) / kBatches};
    const std::uint32_t frames = meter_.frames_for(readings.budget_ms, 5);
    return meter_.repeat("pass timers", readings, [&](std::uint32_t /*index*/) {
      return meter_.loop(frames, TimingMode::kPerPass).transform([&](const Loop& /*loop*/) {
        pass_samples_.add_loop(*meter_.timeline());
        return false;
      });
    });
  }

  Status count_work() {
    if (!subject().counters || !subject().frame) return {};
    DRUSE_TRY(meter_.loop(kCountedFrames));
    if (subject().start_loop) subject().start_loop(kCountedFrames);
    DRUSE_TRY(subject().frame());
    for (std::uint32_t i = 0; i < kCountedFrames; ++i) {
      const Counters before = subject().counters();
      DRUSE_TRY(subject().frame());
      keep_most(report_.counters, subject().counters() - before);
    }
    return subject().read_pixel();
  }

  Status diagnose() {
    if (!options_.diagnose) return {};
    // A frame that waits for the GPU inside its call looks CPU-bound too, so only the GPU's lesser half is
    // proof.
    const bool cpu_bound =
        report_.timers.cpu_bound && 2 * report_.timers.gpu_ms < median_of(loops_, &Loop::load_ms);
    return diagnose_frame(meter_, share(kFrameDiagnosisShare), cpu_bound).transform([&](Diagnosis diagnosis) {
      report_.diagnosis = std::move(diagnosis);
    });
  }

  /// Timers do not see that cost. A fixed cost on the CPU is different: it hides the passes from ablation.
  bool costs_by_draw_calls() const {
    const auto growth = [](const Variations& round) { return round.more_draws_ms - 1.25 * round.normal_ms; };
    return report_.diagnosis.bound == Bound::kSubmission && median_of(report_.diagnosis.rounds, growth) > 0;
  }

  /// The mean of quantised readings converges, but slowly where a step is longer than the passes.
  bool too_coarse_to_rank() const {
    if (report_.timers.verdict != Verdict::kCoarse) return false;
    std::vector<PassCost> passes = pass_samples_.costs(true);
    if (passes.size() < 2) return false;
    std::ranges::sort(passes, std::greater(), [](const PassCost& pass) { return pass.summary.mean_ms; });
    return passes[0].median.low_ms <= passes[1].median.high_ms;
  }

  /// A burst of noise may put a cheap pass first, or leave the costliest in doubt.
  Status confirm_leader(std::vector<Ablation>& ablations) {
    const std::vector<Switch>& stages = subject().stages;
    for (std::uint32_t retry = 0; retry < kLeaderRetries; ++retry) {
      const auto leader = std::ranges::max_element(
          ablations, {}, [](const Ablation& each) { return each.differences.median_ms; });
      if (leader->cost.significant) break;
      const auto again =
          ablate(meter_, stages[leader - ablations.begin()], share(kAblationShare) / kLeaderRetries,
                 least_samples(kLeaderRetries) + 4, 40, kLeaderRetries);
      DRUSE_TRY(again);
      *leader = *again;
    }
    return {};
  }

  Status ablate_passes() {
    const std::vector<Switch>& stages = subject().stages;
    report_.ranked_by_ablation =
        !stages.empty() && (!timers_usable() || costs_by_draw_calls() || too_coarse_to_rank());
    if (!report_.ranked_by_ablation) return {};
    auto ablations = ablate_all(meter_, stages, share(kAblationShare));
    DRUSE_TRY(ablations);
    DRUSE_TRY(confirm_leader(*ablations));
    for (std::uint32_t index = 0; index < stages.size(); ++index) {
      const Ablation& ablation = (*ablations)[index];
      report_.passes.push_back({.label = stages[index].label,
                                .summary = ablation.differences,
                                .ablation = ablation.cost,
                                .index = index});
    }
    return {};
  }

  void rank_passes() {
    if (!report_.ranked_by_ablation)
      report_.passes = pass_samples_.costs(report_.timers.verdict == Verdict::kCoarse);
    std::ranges::stable_sort(report_.passes, std::greater(),
                             [](const PassCost& pass) { return pass.summary.median_ms; });
    const auto measurable = [&](const PassCost& pass) {
      return (pass.ablation ? pass.ablation->significant : timers_usable()) && pass.summary.median_ms > 0;
    };
    const bool leads = !report_.passes.empty() && measurable(report_.passes.front());
    const std::string hottest = leads ? report_.passes.front().label : "";
    if (std::exchange(report_.hottest, hottest) != hottest) report_.hottest_diagnosis.reset();
  }

  void note_limits() {
    if (!report_.passes.empty() && !report_.ranked_by_ablation && !timers_usable()) {
      report_.notes.emplace_back(
          "the passes have no switches to rank them by, so these are the untrusted readings");
    }
    const double step_ms = report_.timers.resolution_ms;
    const auto few_steps = [&](const PassCost& pass) { return pass.summary.median_ms < 5 * step_ms; };
    if (report_.timers.verdict == Verdict::kTrusted && !report_.ranked_by_ablation &&
        step_ms >= kNotableStepMs && std::ranges::any_of(report_.passes, few_steps)) {
      report_.notes.push_back(formatted(
          "readings are quantised to steps of {:.4f} ms, so those of short passes are rough", step_ms));
    }
    if (const FrameTimers* timers = subject().timers;
        timers != nullptr && timers->lost().untimed_passes != 0) {
      report_.notes.push_back(formatted("{} passes were not timed, since their frames had too many",
                                        timers->lost().untimed_passes));
    }
    if (subject().warnings) report_.warnings = subject().warnings();
  }

  Status diagnose_hottest() {
    const double budget_ms = share(kPassDiagnosisShare);
    if (!options_.diagnose || report_.hottest.empty() ||
        budget_ms < kLeastDiagnosisFrames * meter_.typical_frame_ms()) {
      return {};
    }
    return diagnose_pass(meter_, report_.hottest, !report_.ranked_by_ablation, budget_ms)
        .transform([&](Diagnosis diagnosis) { report_.hottest_diagnosis = std::move(diagnosis); });
  }

  Meter& meter_;
  ProfileOptions options_;
  Report report_;
  std::vector<Loop> loops_;
  PassSamples pass_samples_;
  std::uint32_t frames_per_loop_ = 0;
};

}  // namespace

Result<Report> run_profile(Meter& meter, Setup setup, const ProfileOptions& options) {
  return ProfileRun(meter, std::move(setup), options).run();
}

}  // namespace druse::profile
