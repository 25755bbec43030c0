// The order of the experiments, and the share of the time that each gets.
#include <algorithm>
#include <functional>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "druse/profile/report.h"
#include "measure/experiment.h"

namespace druse::profile {
namespace {

constexpr double kWarmUpShare = 0.05;
constexpr double kRealLoadShare = 0.3;
constexpr double kTimerCheckShare = 0.2;
constexpr double kFrameDiagnosisShare = 0.2;
constexpr double kRankingShare = 0.15;
constexpr double kPassDiagnosisShare = 0.1;

/// The real load is sampled between the other experiments, so that a busy spell spoils only some of it.
constexpr std::uint32_t kRealLoadBatches = 4;
/// Fixed, so that the same frames are counted on any machine.
constexpr std::uint32_t kCountedFrames = 4;
/// The fewest frames that a diagnosis can make do with.
constexpr double kLeastDiagnosisFrames = 20;

void move_passes_to_cpu(FrameRecord& frame) {
  frame.cpu_spans = std::exchange(frame.passes, {});
  frame.gpu_ms = 0;
}

class ProfileRun {
 public:
  ProfileRun(Meter& meter, Setup setup, const ProfileOptions& options) : meter_(meter), options_(options) {
    report_.setup = std::move(setup);
  }

  Result<Report> run() {
    auto settled = meter_.warm_up(share(kWarmUpShare));
    DRUSE_TRY(settled);
    if (!*settled)
      report_.notes.emplace_back("frame times did not settle in the warm-up: is the machine busy?");
    DRUSE_TRY(count_work());
    frames_per_loop_ = meter_.frames_for(share(kRealLoadShare), 3 * kRealLoadBatches);

    DRUSE_TRY(sample_real_load());
    auto timers = check_timers(meter_, share(kTimerCheckShare));
    DRUSE_TRY(timers);
    report_.timers = std::move(*timers);
    DRUSE_TRY(sample_real_load());
    DRUSE_TRY(diagnose());
    DRUSE_TRY(sample_real_load());
    DRUSE_TRY(rank_passes());
    DRUSE_TRY(diagnose_hottest());
    DRUSE_TRY(sample_real_load());
    report_.real_load = RealLoad::of(loops_, frames_per_loop_);
    return std::move(report_);
  }

 private:
  const Subject& subject() const { return meter_.subject(); }
  double share(double part) const { return part * options_.budget_ms; }
  bool timers_usable() const {
    return report_.timers.verdict == Verdict::kTrusted || report_.timers.verdict == Verdict::kCoarse;
  }

  Status sample_real_load() {
    const Rounds rounds = {.least = 2, .most = 60, .budget_ms = share(kRealLoadShare) / kRealLoadBatches};
    return append_loops(meter_, frames_per_loop_, rounds, loops_);
  }

  Status count_work() {
    if (!subject().counters) return {};
    DRUSE_TRY(meter_.loop(kCountedFrames));
    if (subject().start_loop) subject().start_loop(kCountedFrames);
    DRUSE_TRY(subject().frame());
    for (std::uint32_t i = 0; i < kCountedFrames; ++i) {
      const Counters before = subject().counters();
      DRUSE_TRY(subject().frame());
      const Counters frame = subject().counters() - before;
      for (const CounterField& field : kCounterFields) {
        report_.counters.*field.member = std::max(report_.counters.*field.member, frame.*field.member);
      }
    }
    return subject().read_pixel();
  }

  Status diagnose() {
    if (!options_.diagnose) return {};
    return diagnose_frame(meter_, share(kFrameDiagnosisShare), report_.timers.cpu_bound)
        .transform([&](Diagnosis diagnosis) { report_.diagnosis = std::move(diagnosis); });
  }

  Status rank_passes() {
    const bool in_draw_calls = report_.diagnosis.bound == Bound::kSubmission && subject().set_draw_factor;
    report_.ranked_by_ablation = !subject().stages.empty() && (!timers_usable() || in_draw_calls);
    DRUSE_TRY(time_passes());
    if (report_.ranked_by_ablation) DRUSE_TRY(ablate_passes());

    // Quantised readings have a meaningless median, but their mean converges.
    const bool coarse = !report_.ranked_by_ablation && report_.timers.verdict == Verdict::kCoarse;
    if (coarse) {
      for (PassCost& pass : report_.passes) pass.summary.median_ms = pass.summary.mean_ms;
    }
    std::ranges::stable_sort(report_.passes, std::greater(),
                             [](const PassCost& pass) { return pass.summary.median_ms; });
    if (report_.passes.empty()) return {};
    const PassCost& first = report_.passes.front();
    const bool measurable = first.ablation ? first.ablation->significant : timers_usable();
    if (measurable && first.summary.median_ms > 0) report_.hottest = first.label;
    if (!first.ablation && !timers_usable()) {
      report_.notes.emplace_back(
          "the passes have no switches to rank them by, so these are the untrusted readings");
    }
    return {};
  }

  /// Also keeps the frames for the trace, whether or not their timers are believed.
  Status time_passes() {
    const FrameTimers* timers = subject().timers;
    if (timers == nullptr) return {};
    const std::uint32_t frames =
        std::max(meter_.frames_for(share(kRankingShare), report_.ranked_by_ablation ? 8 : 1), 3U);
    DRUSE_TRY(meter_.repeat("pass timers", {}, [&](std::uint32_t /*index*/) {
      return meter_.loop(frames, TimingMode::kPerPass).transform([](const Loop& /*loop*/) { return true; });
    }));
    report_.worst_frames = timers->timeline().worst_frames();
    report_.recent_frames = timers->timeline().recent_frames();
    if (timers->on_cpu()) {
      std::ranges::for_each(report_.worst_frames, move_passes_to_cpu);
      std::ranges::for_each(report_.recent_frames, move_passes_to_cpu);
    }
    if (const std::uint64_t untimed = timers->lost().untimed_passes; untimed != 0) {
      report_.notes.push_back(
          formatted("{} passes were not timed, since their frames had too many", untimed));
    }
    if (report_.ranked_by_ablation) return {};
    for (PassStatistics& pass : timers->timeline().report()) {
      report_.passes.push_back({.label = std::move(pass.label),
                                .summary = pass.summary,
                                .below_resolution = pass.below_resolution});
    }
    return {};
  }

  Status ablate_passes() {
    const double each_ms = share(kRankingShare) / static_cast<double>(subject().stages.size());
    for (const Switch& stage : subject().stages) {
      auto ablation = ablate(meter_, stage, each_ms, 8);
      DRUSE_TRY(ablation);
      report_.passes.push_back(
          {.label = stage.label, .summary = ablation->differences, .ablation = ablation->cost});
    }
    return {};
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
  std::uint32_t frames_per_loop_ = 0;
};

}  // namespace

Result<Report> run_profile(Meter& meter, Setup setup, const ProfileOptions& options) {
  return ProfileRun(meter, std::move(setup), options).run();
}

}  // namespace druse::profile
