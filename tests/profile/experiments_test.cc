#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "druse/profile/report.h"
#include "profile/simulated_gpu.h"

namespace druse::profile {
namespace {

using Pass = SimulatedGpu::Pass;
using Readings = std::vector<SimulatedGpu::Reading>;

/// A frame of 14 ms, with a cheap anti-aliasing pass at its end.
std::vector<Pass> map_passes() {
  return {{"fill", 3}, {.label = "labels", .overdraw = 10.8}, {"antialias", 0.2}};
}

Report profile_of(SimulatedGpu& gpu) {
  Meter meter(gpu.subject(), gpu.meter_options());
  return run_profile(meter, {}, {.budget_ms = 30'000}).value();
}

bool mentions(const TimerCheck& timers, std::string_view words) {
  return std::ranges::any_of(timers.reasons,
                             [&](const std::string& reason) { return reason.contains(words); });
}

TEST(Statistics, IntervalsMatchTheTablesOfTheRankTests) {
  std::vector<double> samples(10);
  std::iota(samples.begin(), samples.end(), 1);
  // For ten samples the sign test takes the 2nd from each end, and Wilcoxon the 9th of 55 averages.
  EXPECT_DOUBLE_EQ(estimate_median(samples).low_ms, 2);
  EXPECT_DOUBLE_EQ(estimate_median(samples).high_ms, 9);
  EXPECT_DOUBLE_EQ(estimate_difference(samples).low_ms, 3);
  EXPECT_DOUBLE_EQ(estimate_difference(samples).high_ms, 8);
  EXPECT_TRUE(estimate_difference(std::span(samples).first(6)).significant);
  EXPECT_FALSE(estimate_difference(std::span(samples).first(5)).significant);
  EXPECT_EQ(estimate_difference({}).count, 0U);
  samples.back() = 1e6;
  EXPECT_DOUBLE_EQ(estimate_difference(samples).value_ms, 5.5);
}

TEST(Statistics, ManyComparisonsWidenTheIntervalAndNeedMoreSamples) {
  std::vector<double> samples(10);
  std::iota(samples.begin(), samples.end(), 1);
  // At 1% on both sides Wilcoxon takes the 4th of 55 averages.
  EXPECT_DOUBLE_EQ(estimate_difference(samples, 5).low_ms, 2);
  for (const auto& [comparisons, least] : {std::pair(1U, 6U), std::pair(2U, 7U), std::pair(10U, 9U)}) {
    EXPECT_EQ(least_samples(comparisons), least);
    EXPECT_TRUE(estimate_difference(std::span(samples).first(least), comparisons).significant);
    EXPECT_FALSE(estimate_difference(std::span(samples).first(least - 1), comparisons).significant);
  }
}

TEST(RealLoad, IsTheTimeOfFortyFramesBetweenTwoReads) {
  std::string calls;
  double now_ms = 0;
  {
    Meter meter({.frame =
                     [&] {
                       calls += 'f';
                       now_ms += 1;
                       return Status();
                     },
                 .read_pixel =
                     [&] {
                       calls += 'r';
                       now_ms += 20;
                       return Status();
                     },
                 .set_idle_skipping = [&](bool on) { calls += on ? 'I' : 'i'; },
                 .set_dynamic_resolution = [&](bool on) { calls += on ? 'D' : 'd'; }},
                {.clock = [&] { return now_ms; }});
    const RealLoad load = measure_real_load(meter, 1e4).value();
    EXPECT_DOUBLE_EQ(load.summary.median_ms, 1.5);
    EXPECT_DOUBLE_EQ(load.cpu_ms, 1);
  }
  EXPECT_TRUE(calls.starts_with("idfr" + std::string(40, 'f') + "rfrf"));
  EXPECT_TRUE(calls.ends_with("rID"));
}

TEST(RealLoad, WaitingInsideASubmitIsNotCpuWork) {
  SimulatedGpu gpu(map_passes());
  gpu.submit_waits = true;
  EXPECT_NEAR(profile_of(gpu).real_load.cpu_ms, gpu.fixed_cpu_ms, 0.005);
}

TEST(RealLoad, WarmUpOutlastsSlowFirstFrames) {
  double now_ms = 0;
  double extra_ms = 30;
  Meter meter({.frame =
                   [&] {
                     now_ms += 1 + (extra_ms *= 0.98);
                     return Status();
                   },
               .read_pixel = [] { return Status(); }},
              {.clock = [&] { return now_ms; }});
  EXPECT_TRUE(meter.warm_up(1e4).value());
  EXPECT_NEAR(meter.loop(40).value().load_ms, 1, 0.05);
}

TEST(RealLoad, FailingFrameEndsTheProfileWithItsError) {
  Meter meter({.frame = []() -> Status { return fail(ErrorCode::kGpu, "lost"); },
               .read_pixel = [] { return Status(); }});
  EXPECT_EQ(run_profile(meter, {}).error().message, "lost");
  Meter empty({});
  EXPECT_EQ(run_profile(empty, {}).error().code, ErrorCode::kInvalidArgument);
}

TEST(RealLoad, SlowFramesShortenTheLoopsToKeepTheBudget) {
  SimulatedGpu gpu({{"slow", 150}}, 1, {.ring_frames = 64, .timeline = {.max_sample_ms = 1000}});
  const Report report = profile_of(gpu);
  EXPECT_LT(gpu.now_ms, 36'000);
  EXPECT_LT(report.real_load.frames_per_loop, 40U);
  EXPECT_NEAR(report.real_load.summary.median_ms, 150, 3);
}

TEST(RealLoad, SlowReadsKeepLoopsLongWhateverTheBudget) {
  SimulatedGpu gpu({{"quick", 0.2}});
  Subject subject = gpu.subject();
  subject.read_pixel = [&] {
    gpu.finish();
    gpu.now_ms += 3;
    return Status();
  };
  Meter meter(subject, gpu.meter_options());
  const Report report = run_profile(meter, {}, {.budget_ms = 500}).value();
  EXPECT_EQ(report.real_load.frames_per_loop, 40U);
  EXPECT_EQ(report.timers.verdict, Verdict::kTrusted);
  EXPECT_EQ(report.diagnosis.bound, Bound::kFill);
}

TEST(Trust, HonestTimersAreTrustedEvenOnANoisyMachine) {
  for (const double stall_chance : {0.0, 0.02}) {
    SimulatedGpu gpu(map_passes(), 83.333);
    gpu.stall_chance = stall_chance;
    const Report report = profile_of(gpu);
    EXPECT_EQ(report.timers.verdict, Verdict::kTrusted) << to_text(report);
    EXPECT_TRUE(report.timers.reasons.empty());
    EXPECT_FALSE(report.ranked_by_ablation);
    EXPECT_EQ(report.hottest, "labels");
  }
}

TEST(Trust, SlowFirstFrameOfAShortLoopIsNotALie) {
  for (const bool after_odd_loop : {false, true}) {
    SimulatedGpu gpu({{.label = "a", .geometry = 5}, {.label = "b", .geometry = 5}});
    Subject subject = gpu.subject();
    int frames_since_read = 0;
    subject.frame = [&] {
      for (Pass& pass : gpu.passes) pass.geometry = frames_since_read == 0 ? 10 : 5;
      ++frames_since_read;
      gpu.frame();
      return Status();
    };
    subject.read_pixel = [&] {
      frames_since_read = 0;
      gpu.finish();
      return Status();
    };
    MeterOptions options = gpu.meter_options();
    options.frames_per_loop = 2;
    Meter meter(subject, options);
    if (after_odd_loop) {
      ASSERT_TRUE(meter.loop(1, TimingMode::kAlternate));
    }
    const TimerCheck timers = check_timers(meter, 1000).value();
    EXPECT_EQ(timers.verdict, Verdict::kTrusted);
    EXPECT_NEAR(timers.split_inflation, 0, 0.03);
  }
}

TEST(Trust, CpuBoundFrameIsNotALie) {
  for (const bool cpu_follows_scale : {false, true}) {
    SimulatedGpu gpu({{.label = "a", .geometry = 1}});
    (cpu_follows_scale ? gpu.cpu_per_area_ms : gpu.fixed_cpu_ms) = 8;
    const TimerCheck timers = profile_of(gpu).timers;
    EXPECT_EQ(timers.verdict, Verdict::kTrusted);
    EXPECT_TRUE(timers.cpu_bound);
  }
}

TEST(Trust, PaceSetByAnotherProcessIsNotALie) {
  SimulatedGpu gpu({{"ground", 0.33}, {"compose", 0.02}});
  gpu.fixed_cpu_ms = 0.5;
  Meter inner(gpu.subject(), gpu.meter_options());
  Subject browser = gpu.subject();
  browser.run_loop = [&](std::uint32_t frames, TimingMode timing, bool /*whole_frame_first*/) {
    return inner.loop(frames, timing).transform([](const Loop& loop) { return Loop{loop.load_ms, 0.05}; });
  };
  Meter meter(browser, gpu.meter_options());
  EXPECT_EQ(run_profile(meter, {}).value().timers.verdict, Verdict::kTrusted);
}

TEST(Trust, CostOfSplittingIsReportedAndIsNotALie) {
  SimulatedGpu gpu({{"a", 1}, {"b", 1}});
  gpu.split_cost_ms = 0.5;
  const TimerCheck timers = profile_of(gpu).timers;
  EXPECT_EQ(timers.verdict, Verdict::kTrusted);
  EXPECT_NEAR(timers.split_inflation, 0.5, 0.02);
}

struct Lie {
  const char* name;
  void (*distort)(Readings&);
  const char* reason;
};

constexpr auto kLies = std::to_array<Lie>({
    {"CheapPassReadsTenMilliseconds",
     [](Readings& passes) {
       // Its timer takes in the wait for the pass before it, so the passes still add up.
       if (passes.size() == 3) passes[2].begin_ms = passes[1].end_ms = passes[2].end_ms - 10.7;
     },
     "pass \"antialias\" reads 10.700 ms, but switching it off saves 0.2"},
    {"PassesOverlap", [](Readings& passes) { passes.back().begin_ms = passes.front().begin_ms; },
     "of their whole frame"},
    {"TotalIsAlwaysThirteenToFourteen",
     [](Readings& passes) {
       passes.back().end_ms = passes.front().begin_ms + 13.8 + std::fmod(passes.back().end_ms, 0.2);
     },
     "stays flat"},
    {"PeriodIsWrong",
     [](Readings& passes) {
       for (auto& pass : passes) pass = {2 * pass.begin_ms, 2 * pass.end_ms};
     },
     "above the real load"},
    {"TimeRunsBackwards", [](Readings& passes) { passes.back().end_ms = 0; }, "negative or too long"},
    {"TimeStandsStill", [](Readings& passes) { std::ranges::fill(passes, SimulatedGpu::Reading()); },
     "same value"},
});

class LyingTimers : public testing::TestWithParam<Lie> {};
INSTANTIATE_TEST_SUITE_P(Trust, LyingTimers, testing::ValuesIn(kLies),
                         [](const auto& each) { return each.param.name; });

TEST_P(LyingTimers, AreUntrustedAndPassesAreRankedByAblation) {
  SimulatedGpu gpu(map_passes());
  gpu.distort = GetParam().distort;
  gpu.submit_waits = true;
  const Report report = profile_of(gpu);
  EXPECT_EQ(report.timers.verdict, Verdict::kUntrusted);
  EXPECT_TRUE(mentions(report.timers, GetParam().reason)) << to_text(report);
  EXPECT_TRUE(report.ranked_by_ablation);
  EXPECT_EQ(report.hottest, "labels");
  EXPECT_NEAR(report.passes.at(0).summary.median_ms, 10.8, 0.3);
}

TEST(Trust, PassesThatExceedTheFrameTimedWholeAreALie) {
  const TimerRound round = {.loop = {14},
                            .whole_ms = 5,
                            .alternating_loop = {14},
                            .alternating_whole_ms = 5,
                            .sum_of_passes_ms = 12,
                            .split_total_ms = 12};
  TimerEvidence evidence = {
      .rounds = {4, round}, .resolution_ms = 1e-6, .accepted_samples = 99, .hottest_ms = 6};
  EXPECT_TRUE(mentions(judge_timers(evidence), "add up to 12.000 ms, more than the 5.000 ms"));
  evidence.rounds[0].sum_of_passes_ms = evidence.rounds[1].sum_of_passes_ms = 5;
  EXPECT_EQ(judge_timers(evidence).verdict, Verdict::kTrusted);
}

TEST(Trust, ConstantReadingsAreFlatThoughTheyLookLikeSteps) {
  const TimerRound round = {.loop = {0.7}, .whole_ms = 0.9, .scaled_loop = {1.45}, .scaled_whole_ms = 0.9};
  TimerEvidence evidence = {
      .rounds = {4, round}, .resolution_ms = 0.3, .accepted_samples = 99, .hottest_ms = 0.3};
  EXPECT_TRUE(mentions(judge_timers(evidence), "stays flat"));
  evidence.resolution_ms = 0.9;
  EXPECT_EQ(judge_timers(evidence).verdict, Verdict::kCoarse);
}

TEST(Trust, QuantisedTimersAreCoarseAndStillRank) {
  SimulatedGpu gpu({{"quick", 0.013}, {"slow", 0.23}});
  gpu.distort = [](Readings& passes) {
    for (auto& pass : passes) pass = {std::floor(pass.begin_ms * 10) / 10, std::floor(pass.end_ms * 10) / 10};
  };
  const Report report = profile_of(gpu);
  EXPECT_EQ(report.timers.verdict, Verdict::kCoarse);
  EXPECT_TRUE(mentions(report.timers, "steps of 0.1000 ms"));
  EXPECT_EQ(report.hottest, "slow");
  EXPECT_TRUE(to_text(report).contains("< 0.100 ms  under the timer's resolution")) << to_text(report);
}

TEST(Trust, WithoutTimersPassesAreRankedByAblation) {
  SimulatedGpu gpu(map_passes(), 0);
  const Report report = profile_of(gpu);
  EXPECT_EQ(report.timers.verdict, Verdict::kUnsupported);
  EXPECT_EQ(report.hottest, "labels");
  EXPECT_EQ(report.hottest_diagnosis.value().bound, Bound::kOverdraw);
}

TEST(Ablation, FindsACostThroughDriftAndCallsNoiseNotSignificant) {
  int covered = 0;
  int false_alarms = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    SimulatedGpu gpu({{"base", 10}, {"part", 2}}, 0);
    gpu.random.seed(seed);
    gpu.noise = 0.3;
    Subject subject = gpu.subject();
    subject.start_loop = [&](std::uint32_t) { gpu.passes[0].fill *= 1.005; };
    Meter meter(subject, gpu.meter_options());
    const Estimate cost = ablate(meter, subject.stages[1], 20'000).value().cost;
    covered += cost.significant && cost.low_ms < 2 && cost.high_ms > 2 ? 1 : 0;
    false_alarms += ablate(meter, {"nothing", [](bool) {}}, 20'000).value().cost.significant ? 1 : 0;
    EXPECT_TRUE(gpu.passes[1].enabled);
  }
  EXPECT_GE(covered, 17);
  EXPECT_LE(false_alarms, 2);
}

TEST(Ablation, OfManySwitchesFindsTheOneThatCostsAndSeldomAnother) {
  int false_alarms = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    SimulatedGpu gpu({{"base", 10}, {"part", 5}}, 0);
    gpu.random.seed(seed);
    gpu.noise = 0.2;
    const Subject subject = gpu.subject();
    std::vector<Switch> parts(30, {"nothing", [](bool) {}});
    parts[17] = subject.stages[1];
    Meter meter(subject, gpu.meter_options());
    ASSERT_TRUE(meter.warm_up(500));
    const std::vector<Ablation> costs = ablate_all(meter, parts, 15'000).value();
    EXPECT_TRUE(costs.at(17).cost.significant);
    EXPECT_NEAR(costs.at(17).cost.value_ms, 5, 1.5);
    const auto significant = [](const Ablation& each) { return each.cost.significant; };
    false_alarms += std::ranges::count_if(costs, significant) > 1 ? 1 : 0;
  }
  EXPECT_LE(false_alarms, 2);
}

TEST(Diagnosis, NamesNoCauseThatItsHooksCannotTellFromAnother) {
  struct Case {
    Pass plant;
    void (*remove_hooks)(Subject&);
    std::vector<Bound> causes;
    const char* advice;
  };
  const auto only_scale = [](Subject& subject) { subject.set_density = {}, subject.set_draw_factor = {}; };
  const std::vector<Case> cases = {
      {{.overdraw = 9}, only_scale, {Bound::kFill, Bound::kOverdraw}, "fill or overdraw"},
      {{.fill = 9}, only_scale, {Bound::kFill, Bound::kOverdraw}, "set_density"},
      {{.overdraw = 9},
       [](Subject& subject) { subject.set_scale = {}; },
       {Bound::kOverdraw, Bound::kGeometry},
       "set_scale"},
      {{.geometry = 9},
       [](Subject& subject) { subject.set_draw_factor = {}, subject.counters = {}; },
       {Bound::kGeometry, Bound::kSubmission},
       "set_draw_factor"}};
  for (const Case& each : cases) {
    SimulatedGpu gpu({each.plant});
    Subject subject = gpu.subject();
    each.remove_hooks(subject);
    Meter meter(subject, gpu.meter_options());
    const Diagnosis diagnosis = diagnose_frame(meter, 10'000).value();
    EXPECT_EQ(diagnosis.bound, Bound::kUnclear);
    EXPECT_EQ(diagnosis.undivided_causes, each.causes);
    EXPECT_NEAR(diagnosis.undivided_ms, 9, 0.3);
    EXPECT_NEAR(diagnosis.fill_ms + diagnosis.overdraw_ms + diagnosis.geometry_ms, 0, 0.3);
    EXPECT_TRUE(diagnosis.advice.contains(each.advice)) << diagnosis.advice;
  }
}

TEST(Diagnosis, WaitingForTheGpuInsideAFrameIsNotSubmission) {
  SimulatedGpu gpu({{.label = "outlines", .geometry = 1.2}});
  gpu.fixed_cpu_ms = 0.3;
  Subject subject = gpu.subject();
  subject.frame = [&] {
    gpu.frame();
    gpu.finish();
    return Status();
  };
  Meter meter(subject, gpu.meter_options());
  EXPECT_EQ(run_profile(meter, {}).value().diagnosis.bound, Bound::kGeometry);
}

TEST(Diagnosis, FixedCostOnTheCpuLeavesTheRankingToTheTimers) {
  SimulatedGpu gpu({{"cheap", 0.1}, {"planted", 1}});
  gpu.fixed_cpu_ms = 8;
  const Report report = profile_of(gpu);
  EXPECT_EQ(report.diagnosis.bound, Bound::kSubmission);
  EXPECT_EQ(report.hottest, "planted");
}

TEST(Diagnosis, CountersThatStayTellGeometryFromSubmission) {
  SimulatedGpu gpu({{.label = "instances", .geometry = 9}});
  Subject subject = gpu.subject();
  subject.set_draw_factor = {};
  Meter meter(subject, gpu.meter_options());
  EXPECT_EQ(diagnose_frame(meter, 10'000).value().bound, Bound::kGeometry);
}

TEST(Diagnosis, NamesThePlantedPassAndItsCause) {
  const std::vector<std::pair<Pass, Bound>> plants = {{{.label = "planted", .fill = 9}, Bound::kFill},
                                                      {{.label = "planted", .overdraw = 9}, Bound::kOverdraw},
                                                      {{.label = "planted", .geometry = 9}, Bound::kGeometry},
                                                      {{.label = "planted", .draws = 9}, Bound::kSubmission}};
  for (const auto& [plant, bound] : plants) {
    SimulatedGpu gpu({{"background", 1, 0.5, 0.5, 0.1}, plant});
    const Report report = profile_of(gpu);
    EXPECT_EQ(report.hottest, "planted");
    EXPECT_EQ(report.diagnosis.bound, bound) << to_text(report);
    EXPECT_EQ(report.hottest_diagnosis.value().bound, bound);
    EXPECT_FALSE(report.diagnosis.advice.empty());
  }
}

TEST(Diagnosis, RecoversEachCauseAndCallsATieUnclear) {
  SimulatedGpu gpu({{"mixed", 4, 4, 2}});
  const Diagnosis diagnosis = profile_of(gpu).diagnosis;
  EXPECT_NEAR(diagnosis.fill_ms, 4, 0.1);
  EXPECT_NEAR(diagnosis.overdraw_ms, 4, 0.1);
  EXPECT_NEAR(diagnosis.geometry_ms, 2, 0.1);
  EXPECT_EQ(diagnosis.bound, Bound::kUnclear);
}

TEST(Diagnosis, BusySpellOverHalfTheRoundsHidesNoCause) {
  std::vector<Variations> rounds(
      8, {.normal_ms = 8, .small_ms = 0.5, .sparse_ms = 2, .small_sparse_ms = 0.125, .more_draws_ms = 8});
  for (Variations& round : std::span(rounds).first(4)) round.small_ms += 7;
  EXPECT_EQ(classify(rounds).bound, Bound::kOverdraw);
}

TEST(Diagnosis, OneLayerOfCostlyItemsIsFillAndNotOverdraw) {
  const Variations costs = {
      .normal_ms = 64, .small_ms = 4, .sparse_ms = 16, .small_sparse_ms = 1, .more_draws_ms = 64};
  EXPECT_EQ(classify({&costs, 1}, 1.1).bound, Bound::kFill);
  EXPECT_EQ(classify({&costs, 1}, 12).bound, Bound::kOverdraw);
}

TEST(Diagnosis, CostThatFollowsLengthIsGeometryAndNotOverdraw) {
  // 1 ms that is fixed, 48 for outlines and 16 for area.
  const Variations costs = {.normal_ms = 65,
                            .small_ms = 14,
                            .sparse_ms = 1,
                            .small_sparse_ms = 1,
                            .more_draws_ms = 65,
                            .middle_ms = 29,
                            .density = 0};
  const Diagnosis diagnosis = classify({&costs, 1}, 4);
  EXPECT_EQ(diagnosis.bound, Bound::kGeometry);
  EXPECT_DOUBLE_EQ(diagnosis.geometry_ms, 48);
  EXPECT_DOUBLE_EQ(diagnosis.overdraw_ms, 12);
  EXPECT_DOUBLE_EQ(diagnosis.fill_ms, 4);
}

TEST(Diagnosis, ItemsThatKeepTheCpuBusyAreSubmissionAndNotGeometry) {
  const Variations costs = {
      .normal_ms = 8, .small_ms = 8, .sparse_ms = 2, .small_sparse_ms = 2, .more_draws_ms = 8, .cpu_ms = 7.5};
  EXPECT_EQ(classify({&costs, 1}).bound, Bound::kSubmission);
}

}  // namespace
}  // namespace druse::profile
