// The experiments on a probe's frames: those of any subject, and then those that only a probe allows.
#include <algorithm>
#include <functional>
#include <utility>

#include "base/format.h"
#include "base/try.h"
#include "druse/profile/probe.h"
#include "measure/experiment.h"
#include "probe/causes.h"
#include "probe/cost_grid.h"
#include "probe/probed_subject.h"
#include "probe/shader_costs.h"

namespace druse::profile {
namespace {

constexpr double kBudgetFrames = 1'000;
constexpr double kLeastBudgetMs = 6'000;
constexpr double kMostBudgetMs = 40'000;
/// Unless the user sets a time, the real load at each pixel ratio may take this long to have loops of 40
/// frames.
constexpr double kMostRealLoadMs = 30'000;
constexpr double kMostPixelRatioMs = 8'000;
/// About as many as the real load then draws, for the progress bar.
constexpr double kRealLoadFrames = 500;
constexpr std::uint32_t kPixelRatioLoops = 9;

/// A heat map and the user's switches take their time on top of the budget.
constexpr double kFrameShare = 0.75;
constexpr double kPixelRatioShare = 0.1;
constexpr double kShadersShare = 0.15;
constexpr double kSwitchesShare = 0.2;
constexpr double kCostGridShare = 0.3;

Counters most_of(const TrialResult& counted) {
  Counters most;
  for (const TrialResult::Frame& frame : counted.frames) keep_most(most, frame.counters);
  return most;
}

/// A view, a sampler or a bind group for each frame is cheap, and a canvas needs a view.
std::string warning_of_creation(const TrialResult& counted) {
  std::string objects;
  for (const auto& [member, name] :
       {std::pair(&Counters::buffer_creates, "buffer"), std::pair(&Counters::texture_creates, "texture"),
        std::pair(&Counters::pipeline_creates, "pipeline")}) {
    std::uint64_t least = UINT64_MAX;
    for (const TrialResult::Frame& frame : counted.frames) least = std::min(least, frame.counters.*member);
    if (least != 0)
      objects += formatted("{}{} {}{}", objects.empty() ? "" : ", ", least, name, least == 1 ? "" : "s");
  }
  return objects.empty() ? "" : "every frame creates " + objects + ": create them once, and keep them";
}

class Weighing {
 public:
  Weighing(Probe& probe, Survey survey, const WeighOptions& options)
      : subject_(probe, std::move(survey)), options_(options) {}

  Result<Report> run() {
    const Result<TrialResult> counted = subject_.run(std::vector<Timing>(kCountedFrames));
    DRUSE_TRY(counted);
    plan(counted->elapsed_ms / kCountedFrames);
    const Result<std::optional<Survey>> enlarged = survey_enlarged();
    DRUSE_TRY(enlarged);
    const bool follows_ratio = *enlarged && (*enlarged)->width_px > survey().width_px;

    Meter meter(subject_.subject(follows_ratio, most_of(*counted).draw_calls), meter_options());
    ProfileOptions profile = {.budget_ms = kFrameShare * budget_ms_,
                              .most_real_load_ms = options_.budget_ms > 0 ? 0 : kMostRealLoadMs};
    if (*enlarged) profile.beside_real_load = [&](double share) { return sample_enlarged(meter, share); };
    Result<Report> report = run_profile(meter,
                                        {.name = options_.name,
                                         .adapter = survey().adapter,
                                         .workload = options_.workload,
                                         .width_px = survey().width_px,
                                         .height_px = survey().height_px},
                                        profile);
    DRUSE_TRY(report);
    report_ = std::move(*report);
    report_.probed = true;
    describe_passes();
    add_counts(*counted);
    if (*enlarged) add_pixel_ratios(**enlarged);
    if (report_.recent_frames.empty()) DRUSE_TRY(log_untimed_frames(meter));
    DRUSE_TRY(measure_parts(meter));
    report_.notes.insert(report_.notes.end(), survey().notes.begin(), survey().notes.end());
    return std::move(report_);
  }

 private:
  const Survey& survey() const { return subject_.survey(); }

  void plan(double frame_ms) {
    budget_ms_ = options_.budget_ms;
    if (budget_ms_ > 0) return;
    budget_ms_ = std::clamp(kBudgetFrames * frame_ms, kLeastBudgetMs, kMostBudgetMs);
    real_load_ms_ = std::min(kRealLoadFrames * frame_ms, kMostRealLoadMs);
  }

  double pixel_ratio_ms() const {
    return std::max(kPixelRatioShare * budget_ms_, std::min(real_load_ms_, kMostPixelRatioMs));
  }

  MeterOptions meter_options() const {
    if (!options_.progress) return {.clock = options_.clock};
    const double planned_ms =
        budget_ms_ * (kFrameShare + kShadersShare + (survey().switches.empty() ? 0 : kSwitchesShare) +
                      (options_.cost_grid ? kCostGridShare : 0)) +
        real_load_ms_ / 2 + (survey().has_pixel_ratio ? pixel_ratio_ms() : 0);
    return {.clock = options_.clock,
            .progress = [this, planned_ms, start_ms = options_.clock()](std::string_view activity) {
              options_.progress(activity, std::min((options_.clock() - start_ms) / planned_ms, 1.0));
            }};
  }

  Result<std::optional<Survey>> survey_enlarged() {
    if (!survey().has_pixel_ratio || survey().width_px == 0) return std::nullopt;
    Result<Survey> enlarged = subject_.set_pixel_ratio(ProbedSubject::kPixelRatio);
    DRUSE_TRY(enlarged);
    DRUSE_TRY(subject_.set_pixel_ratio(1));
    return std::move(*enlarged);
  }

  /// A pass may have missed the first timed frame, so its index is not taken from the order of the readings.
  void describe_passes() {
    const std::vector<std::string>& labels = subject_.pass_labels();
    for (PassCost& pass : report_.passes) {
      pass.index = static_cast<std::uint32_t>(std::ranges::find(labels, pass.label) - labels.begin());
      if (pass.index < labels.size()) pass.source = survey().passes[pass.index].source;
    }
  }

  void add_counts(const TrialResult& counted) {
    report_.counters = most_of(counted);
    if (std::string warning = warning_of_creation(counted); !warning.empty())
      report_.warnings.push_back(std::move(warning));
  }

  Status sample_enlarged(Meter& meter, double share) {
    enlarged_frames_ =
        meter.frames_for(options_.budget_ms > 0 ? pixel_ratio_ms() : kMostPixelRatioMs, kPixelRatioLoops);
    const Rounds rounds = {.least = 2, .most = 25, .budget_ms = share * pixel_ratio_ms()};
    DRUSE_TRY(subject_.set_pixel_ratio(ProbedSubject::kPixelRatio));
    DRUSE_TRY(append_loops(meter, enlarged_frames_, rounds, enlarged_loops_));
    DRUSE_TRY(subject_.set_pixel_ratio(1));
    return {};
  }

  void add_pixel_ratios(const Survey& enlarged) {
    const RealLoad load = RealLoad::of(enlarged_loops_, enlarged_frames_);
    report_.pixel_ratios = {{1, survey().width_px, survey().height_px, report_.real_load},
                            {ProbedSubject::kPixelRatio, enlarged.width_px, enlarged.height_px, load}};
    if (enlarged.width_px <= survey().width_px)
      report_.notes.emplace_back("the canvas does not grow with the device pixel ratio");
  }

  /// With no timers a frame still has its time on the CPU.
  Status log_untimed_frames(Meter& meter) {
    DRUSE_TRY(meter.loop(report_.real_load.frames_per_loop));
    report_.worst_frames = subject_.timeline().worst_frames();
    report_.recent_frames = subject_.timeline().recent_frames();
    return {};
  }

  Status measure_parts(Meter& meter) {
    auto shaders = find_costly_shaders(meter, subject_, report_, kShadersShare * budget_ms_);
    DRUSE_TRY(shaders);
    for (const ShaderCost& shader : *shaders) report_.elements.push_back(shader.element);
    settle_causes(survey(), *shaders, report_);
    DRUSE_TRY(measure_switches(meter));
    if (!options_.cost_grid) return {};
    auto grid = measure_cost_grid(meter, subject_, kCostGridShare * budget_ms_);
    DRUSE_TRY(grid);
    report_.cost_grid = std::move(*grid);
    if (report_.cost_grid.costs_ms.empty())
      report_.notes.emplace_back("there is no heat map, since a scissor saves little of this frame's cost");
    return {};
  }

  Status measure_switches(Meter& meter) {
    std::vector<Switch> switches;
    switches.reserve(survey().switches.size());
    for (std::uint32_t index = 0; index < survey().switches.size(); ++index)
      switches.push_back(subject_.user_switch(index));
    const auto ablations = ablate_all(meter, switches, kSwitchesShare * budget_ms_);
    DRUSE_TRY(ablations);
    for (std::size_t i = 0; i < switches.size(); ++i)
      report_.shared.push_back({.kind = "switch", .name = switches[i].label, .cost = (*ablations)[i].cost});
    std::ranges::stable_sort(report_.shared, std::greater(),
                             [](const SharedCost& cause) { return cause.cost.value_ms; });
    return {};
  }

  ProbedSubject subject_;
  const WeighOptions& options_;
  double budget_ms_ = 0;
  double real_load_ms_ = 0;
  std::vector<Loop> enlarged_loops_;
  std::uint32_t enlarged_frames_ = 0;
  Report report_;
};

}  // namespace

Result<Report> weigh(Probe& probe, const WeighOptions& options) {
  if (options.progress) options.progress("first frames", 0);
  Result<Survey> survey = probe.survey();
  DRUSE_TRY(survey);
  if (survey->passes.empty())
    return fail(ErrorCode::kUnsupported, "the frame has no pass that draws or dispatches");
  const auto in_no_pass = [&](const Survey::Element& element) {
    return element.pass >= survey->passes.size();
  };
  if (std::ranges::any_of(survey->elements, in_no_pass))
    return fail(ErrorCode::kInvalidArgument, "the probe's survey has an element in no pass");
  return Weighing(probe, std::move(*survey), options).run();
}

}  // namespace druse::profile
