#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "profile/simulated_probe.h"

namespace druse::profile {
namespace {

/// A frame of about 20 ms, most of it in its second pass.
SimulatedProbe composer() {
  return {{"scene", "blur", "blur"}, {{.label = "mesh", .geometry = 2}, {"wide", 1, 17}, {"narrow", 2, 1}}};
}

TEST(Weigh, RanksPassesWithTheirPlacesAndSourcesOverLoopsOfFortyFrames) {
  SimulatedProbe page = composer();
  const Report report = page.weighed({.name = "page.html"}).value();
  EXPECT_EQ(report.timers.verdict, Verdict::kTrusted);
  EXPECT_EQ(report.real_load.frames_per_loop, 40U);
  EXPECT_NEAR(report.real_load.summary.median_ms, 20.05, 0.2);
  std::vector<std::pair<std::string, std::uint32_t>> passes;
  passes.reserve(report.passes.size());
  for (const PassCost& pass : report.passes) passes.emplace_back(pass.label, pass.index);
  EXPECT_EQ(passes, (decltype(passes){{"blur", 1}, {"scene", 0}, {"blur #2", 2}}));
  EXPECT_EQ(report.passes[1].source.file, "scene.js");
  EXPECT_EQ(report.diagnosis.bound, Bound::kFill);
  EXPECT_EQ(report.counters.draw_calls, 3U);
  EXPECT_TRUE(report.elements.empty());
  EXPECT_TRUE(report.warnings.empty());
}

TEST(Weigh, MeasuresBothPixelRatiosAndSaysWhenThePageIgnoresThem) {
  for (const bool follows : {true, false}) {
    SimulatedProbe page = composer();
    page.seen.has_pixel_ratio = true;
    page.follows_pixel_ratio = follows;
    const Report report = page.weighed({.budget_ms = 5'000}).value();
    EXPECT_EQ(report.pixel_ratios.at(1).width_px, follows ? 600U : 400U);
    EXPECT_NEAR(report.pixel_ratios.at(1).load.summary.median_ms, follows ? 2 + 18 * 2.25 : 20, 1);
    EXPECT_NEAR(report.pixel_ratios.at(0).load.summary.median_ms, 20, 0.5);
    EXPECT_EQ(report.notes.empty(), follows);
    EXPECT_EQ(page.pixel_ratio, 1);
  }
}

TEST(Weigh, KeepsItsLoopsAndItsPixelRatiosInStepOnAMachineThatSlowsDown) {
  SimulatedProbe page = {{"scene"}, {{"wide", 0, 4}}};
  page.seen.has_pixel_ratio = true;
  page.follows_pixel_ratio = false;
  // The frames that the plan is made from are the fastest, and each later one is slower than the last.
  page.distort = [&](std::vector<double>& /*passes*/) {
    page.shaders[0].fill = page.trials.size() < 2 ? 4 : 8 + page.now_ms / 2'000;
  };
  const Report report = page.weighed().value();
  const RealLoad& enlarged = report.pixel_ratios.at(1).load;
  EXPECT_EQ(report.real_load.frames_per_loop, 40U);
  EXPECT_EQ(enlarged.frames_per_loop, 40U);
  EXPECT_NEAR(enlarged.summary.median_ms / report.real_load.summary.median_ms, 1, 0.1);
}

TEST(Weigh, RanksRightlyWhenTimersLieOrAreMissing) {
  using PassTimes = std::vector<double>;
  SimulatedProbe* current = nullptr;
  const std::vector<std::pair<std::function<void(PassTimes&)>, std::string>> lies = {
      {[](PassTimes& passes) { std::swap(passes[1], passes[2]); }, "switching it off saves"},
      {[](PassTimes& passes) { passes = {2.001, 17.003, 1.007}; }, "stays flat"},
      {[&](PassTimes& passes) { passes[1] /= current->pixel_ratio * current->pixel_ratio; },
       "from 1x to 1.5x"},
      {nullptr, "no timestamp queries"}};
  for (const auto& [lie, reason] : lies) {
    SimulatedProbe page = composer();
    current = &page;
    page.distort = lie;
    page.seen.has_timers = lie != nullptr;
    page.seen.has_pixel_ratio = true;
    const Report report = page.weighed({.budget_ms = 5'000}).value();
    EXPECT_EQ(report.timers.verdict, lie ? Verdict::kUntrusted : Verdict::kUnsupported);
    EXPECT_TRUE(to_text(report).contains(reason)) << to_text(report);
    EXPECT_EQ(report.hottest, "blur");
    EXPECT_EQ(report.passes.at(0).index, 1U);
    EXPECT_FALSE(report.recent_frames.empty());
  }
}

TEST(Weigh, CatchesACostlyPassThatReadsAsACheapOne) {
  using PassTimes = std::vector<double>;
  const std::vector<std::function<void(PassTimes&)>> lies = {
      [](PassTimes& passes) { std::swap(passes[0], passes[1]); }, [](PassTimes& passes) { passes[1] /= 8; }};
  for (const auto& lie : lies) {
    // Switching "scene" off saves too much of what it reads to convict the timers.
    SimulatedProbe page = {{"scene", "blur", "tone"}, {{"mesh", 0, 5}, {"wide", 1, 12}, {"curve", 2, 1}}};
    page.distort = lie;
    const Report report = page.weighed({.budget_ms = 5'000}).value();
    EXPECT_EQ(report.timers.verdict, Verdict::kUntrusted);
    EXPECT_TRUE(report.timers.reasons.at(0).starts_with("pass \"blur\" reads")) << to_text(report);
    EXPECT_EQ(report.hottest, "blur");
  }
}

TEST(Weigh, NamesTheHottestPassThoughNoiseFavouredOthersInTheScreening) {
  SimulatedProbe page = {{"a", "b", "c", "d", "hot"}, {{"wide", 4, 10}}};
  page.seen.has_timers = false;
  page.cpu_ms = 30;
  page.distort = [&](std::vector<double>& /*passes*/) {
    const std::vector<std::uint32_t>& off = page.trials.back().passes_off;
    if (!off.empty() && off[0] != 4 && std::ranges::count(page.trials, off, &Trial::passes_off) <= 2)
      page.now_ms -= 20;
  };
  EXPECT_EQ(page.weighed({.budget_ms = 1'000}).value().hottest, "hot");
}

TEST(Weigh, CatchesAPassThatNoTimerSeesUnlessItsCostIsInDrawCalls) {
  for (const bool in_draw_calls : {false, true}) {
    SimulatedProbe page = {{"simulate", "scene"}, {{.label = "step"}, {"mesh", 1, 1}}};
    (in_draw_calls ? page.shaders[0].draws : page.shaders[0].geometry) = 12;
    page.counters.draw_calls = 3'000;
    page.distort = [](std::vector<double>& passes) { passes[0] /= 200; };
    const Report report = page.weighed({.budget_ms = 5'000}).value();
    EXPECT_EQ(report.timers.verdict, in_draw_calls ? Verdict::kTrusted : Verdict::kUntrusted);
    EXPECT_EQ(report.hottest, "simulate");
    EXPECT_EQ(page.trials.back().draw_factor, 1U);
  }
}

TEST(Weigh, FindsTheCostlyShaderOfOnePassAndRotatesItsTimers) {
  for (const bool times_elements : {true, false}) {
    std::vector<SimulatedProbe::Shader> shaders(8, {.label = "line", .geometry = 0.5});
    shaders[5] = {.label = "heatmap", .overdraw = 12};
    SimulatedProbe page({"canvas"}, shaders);
    page.seen.times_elements = times_elements;
    const Report report = page.weighed({.budget_ms = 10'000}).value();
    EXPECT_EQ(report.elements.at(0).selector, "heatmap");
    EXPECT_NEAR(report.elements[0].cost.value_ms, 12, 0.5);
    EXPECT_TRUE(report.elements[0].cost.significant);
    const auto rotates = [](const Trial& trial) {
      return trial.frames.size() >= 3 && trial.frames[0].kind == Timing::Kind::kPasses &&
             trial.frames[1].kind == Timing::Kind::kElement && trial.frames[2].kind == Timing::Kind::kWhole;
    };
    EXPECT_EQ(std::ranges::any_of(page.trials, rotates), times_elements);
  }
}

TEST(Weigh, NamesOverdrawOnlyWhereTheCostlyItemsWereSeenToOverlap) {
  for (const auto& [layers, bound] :
       {std::pair(40.0, Bound::kOverdraw), std::pair(1.0, Bound::kFill), std::pair(0.0, Bound::kUnclear)}) {
    SimulatedProbe page({"scene"}, {{.label = "mesh", .overdraw = 12}, {.label = "sparks", .overdraw = 0.5}});
    page.seen.elements[0].layers_per_pixel = layers;
    page.seen.elements[1].layers_per_pixel = layers > 0 ? 90 : 0;
    const Report report = page.weighed({.budget_ms = 10'000}).value();
    EXPECT_EQ(report.diagnosis.bound, bound);
    EXPECT_EQ(report.hottest_diagnosis.value().bound, bound);
    EXPECT_EQ(report.diagnosis.advice.contains("fill or overdraw"), bound == Bound::kUnclear);
  }
}

TEST(Weigh, VariesNothingThatCannotBeTheCause) {
  const auto varied = [](std::uint64_t draw_calls, auto member) {
    SimulatedProbe page = composer();
    page.counters = {.draw_calls = draw_calls, .dispatches = 2};
    const Report report = page.weighed({.budget_ms = 3'000}).value();
    EXPECT_EQ(report.diagnosis.advice.contains("compute"), draw_calls == 0);
    return std::ranges::any_of(page.trials, [&](const Trial& trial) { return trial.*member != 1; });
  };
  EXPECT_TRUE(varied(3'000, &Trial::draw_factor));
  EXPECT_FALSE(varied(3, &Trial::draw_factor));
  EXPECT_FALSE(varied(0, &Trial::scale));
}

TEST(Weigh, DoesNotAdviseBatchingAFewDraws) {
  SimulatedProbe page = {{"scene"}, {{"wide", 0, 1}}};
  page.cpu_ms = 10;
  const Report report = page.weighed({.budget_ms = 5'000}).value();
  EXPECT_EQ(report.timers.verdict, Verdict::kTrusted);
  EXPECT_TRUE(report.diagnosis.advice.contains("too few draw calls to batch")) << to_text(report);
}

TEST(Weigh, AblatesWhereTimersAreTooCoarseToRank) {
  SimulatedProbe page({"ground", "compose"}, {{"noise", 0, 5}, {"copy", 1, 1}});
  page.distort = [clock_ms = 0.0](std::vector<double>& passes_ms) mutable {
    for (double& pass_ms : passes_ms) {
      const double begin_ms = std::exchange(clock_ms, clock_ms + pass_ms);
      pass_ms = 64 * (std::floor(clock_ms / 64) - std::floor(begin_ms / 64));
    }
  };
  const Report report = page.weighed({.budget_ms = 1'000}).value();
  EXPECT_TRUE(report.ranked_by_ablation);
  EXPECT_EQ(report.hottest, "ground");
}

TEST(Weigh, NotesAStepThatOnlyShortPassesFeel) {
  SimulatedProbe page = composer();
  page.distort = [](std::vector<double>& passes) {
    for (double& pass_ms : passes) pass_ms = std::round(pass_ms);
  };
  const Report report = page.weighed({.budget_ms = 5'000}).value();
  EXPECT_EQ(report.timers.verdict, Verdict::kTrusted);
  EXPECT_TRUE(report.notes.at(0).contains("quantised to steps of 1.0000 ms"));
}

TEST(Weigh, AblatesTheUsersSwitchesAndWarnsOfObjectsMadeInEveryFrame) {
  SimulatedProbe page = composer();
  page.seen.switches = {"shadows", "fog"};
  page.user_switch_ms = 6;
  page.counters = {.buffer_creates = 2, .bind_group_creates = 5};
  const Report report = page.weighed({.budget_ms = 5'000}).value();
  EXPECT_EQ(report.shared.at(0).name, "shadows");
  EXPECT_NEAR(report.shared[0].cost.value_ms, 6, 0.5);
  EXPECT_TRUE(report.warnings.at(0).starts_with("every frame creates 2 buffers:"));
}

TEST(Weigh, CostGridIsHotWhereThePixelsCostAndAbsentWhereNoneDo) {
  SimulatedProbe page = composer();
  const CostGrid grid = page.weighed({.budget_ms = 5'000, .cost_grid = true}).value().cost_grid;
  ASSERT_GE(grid.costs_ms.size(), 12U);
  const double cell_ms = 2 * 18.0 / static_cast<double>(grid.costs_ms.size());
  EXPECT_NEAR(grid.costs_ms.front(), cell_ms, 0.2);
  EXPECT_NEAR(grid.costs_ms.back(), 0, 0.2);

  SimulatedProbe mesh({"scene"}, {{.label = "mesh", .geometry = 9}});
  const Report report = mesh.weighed({.budget_ms = 2'000, .cost_grid = true}).value();
  EXPECT_TRUE(report.cost_grid.costs_ms.empty());
  EXPECT_TRUE(report.notes.at(0).contains("no heat map"));
}

TEST(Weigh, ProbesErrorsAndNonsenseBecomeErrors) {
  const auto error_for = [](const char* reply) {
    RemoteProbe probe([&](std::string_view) { return std::string(reply); });
    return weigh(probe).error().message;
  };
  EXPECT_EQ(error_for(R"({"error": "the page draws only on demand"})"), "the page draws only on demand");
  EXPECT_TRUE(error_for("{").contains("cannot be read"));
  EXPECT_TRUE(error_for("{}").contains("no pass"));
  EXPECT_TRUE(error_for(R"({"passes": [{}], "elements": [{"pass": 1}]})").contains("in no pass"));
  EXPECT_TRUE(error_for(R"({"passes": [{}]})").contains("drew 0 frames of 4"));
}

}  // namespace
}  // namespace druse::profile
