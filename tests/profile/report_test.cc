#include "druse/profile/report.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "profile/simulated_gpu.h"

namespace druse::profile {
namespace {

Report noisy_report(std::vector<SimulatedGpu::Pass> passes, unsigned seed) {
  SimulatedGpu gpu(std::move(passes));
  gpu.random.seed(seed);
  gpu.noise = 0.3;
  gpu.stall_chance = 0.003;
  Meter meter(gpu.subject(), gpu.meter_options());
  return run_profile(meter, {"map.svg", "Card", "pan", 400, 300}, {.diagnose = false}).value();
}

Report noisy_report(double slowdown, unsigned seed) {
  return noisy_report({{"a", 2 * slowdown}, {"b", 1 * slowdown}}, seed);
}

TEST(Baseline, PassThatDoublesFailsThoughTheTotalHardlyMoves) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const std::string baseline = to_json(noisy_report({{"a", 6}, {"b", 0.45}}, seed));
    const Comparison doubled =
        compare_with_baseline(noisy_report({{"a", 6}, {"b", 0.9}}, seed + 100), baseline).value();
    ASSERT_EQ(doubled.regressions.size(), 1U);
    EXPECT_TRUE(doubled.regressions[0].starts_with("pass \"b\" went from 0.4")) << doubled.regressions[0];
    EXPECT_EQ(std::ranges::find(doubled.changes, true, &Change::regression)->label, "b");
  }
}

TEST(Baseline, NoisyTotalsDoNotExcuseAPass) {
  const Report before = noisy_report({{"a", 20}, {"b", 0.45}}, 0);
  Report after = noisy_report({{"a", 20}, {"b", 6.5}}, 1);
  after.real_load.median.low_ms = 20;
  const Comparison comparison = compare_with_baseline(after, to_json(before)).value();
  EXPECT_TRUE(comparison.notes.at(0).contains("not significant"));
  EXPECT_TRUE(comparison.regressions.at(0).starts_with("pass \"b\""));
}

TEST(Baseline, CostlyNewPassIsARegression) {
  Report report = noisy_report({{"a", 2}, {"b", 1}, {"filter", 9}}, 1);
  report.counters = noisy_report(1, 0).counters;
  const Comparison comparison = compare_with_baseline(report, to_json(noisy_report(1, 0))).value();
  EXPECT_TRUE(comparison.notes.at(0).contains("\"filter\" is new"));
  EXPECT_TRUE(comparison.regressions.at(0).starts_with("the real load went"));
}

TEST(Baseline, EachPointIsComparedWithItsOwn) {
  std::vector<Report> points = {noisy_report(1, 0), noisy_report(3, 0)};
  points[1].setup.workload = "harbour";
  const std::string baseline = points_to_json(points);
  EXPECT_EQ(nlohmann::json::parse(baseline).at("workload"), "harbour");
  EXPECT_TRUE(compare_with_baseline(points[1], baseline).value().regressions.empty());
  EXPECT_FALSE(compare_with_baseline(noisy_report(2, 1), baseline).value().regressions.empty());
}

TEST(Baseline, NoiseAlonePassesAndAThirtyPercentSlowdownFails) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const std::string baseline = to_json(noisy_report(1, seed));
    EXPECT_EQ(compare_with_baseline(noisy_report(1, seed + 100), baseline).value().regressions.size(), 0U);
    EXPECT_EQ(compare_with_baseline(noisy_report(1.3, seed + 200), baseline).value().regressions.size(), 1U);
  }
}

// The file is as a release wrote it, and is never written again.
TEST(Baseline, OneOfFormat1IsStillRead) {
  const std::string baseline = read_file("tests/profile/baseline_format_1.json", 1U << 20U).value();
  EXPECT_EQ(compare_with_baseline(noisy_report(1, 1), baseline).value().regressions.size(), 0U);
  EXPECT_EQ(compare_with_baseline(noisy_report(1.3, 1), baseline).value().regressions.size(), 1U);
}

TEST(Baseline, OnlyCountersAreComparedAcrossSetups) {
  const std::string baseline = to_json(noisy_report(1, 0));
  const std::vector<std::pair<void (*)(Report&), std::string>> changes = {
      {[](Report& report) { report.setup.adapter = "Other"; }, "adapter is \"Card\""},
      {[](Report& report) { report.setup.width_px = 800; }, "size is 400 x 300"},
      {[](Report& report) { report.passes[1].label = "c"; }, R"("c" is new, "b" is gone)"}};
  for (const auto& [change, reason] : changes) {
    Report report = noisy_report(2, 1);
    change(report);
    const Comparison same_work = compare_with_baseline(report, baseline).value();
    EXPECT_TRUE(same_work.regressions.empty());
    EXPECT_TRUE(same_work.notes.at(0).contains(reason)) << same_work.notes.at(0);
    ++report.counters.dispatches;
    EXPECT_EQ(compare_with_baseline(report, baseline).value().regressions,
              std::vector<std::string>{"dispatches rose from 2 to 3 a frame"});
  }
}

TEST(Baseline, OtherWorkloadOrMalformedFileCannotBeCompared) {
  Report report = noisy_report(1, 0);
  const std::string baseline = to_json(report);
  for (const char* text : {"", "[1]", R"({"format": 2})", R"({"format": 1, "adapter": 3})"}) {
    EXPECT_FALSE(compare_with_baseline(report, text)) << text;
  }
  report.setup.workload = "zoom";
  EXPECT_TRUE(compare_with_baseline(report, baseline).error().message.contains("workload"));
}

TEST(Budget, FailsOnlyWhenTheWholeIntervalIsOver) {
  const Report report = {.real_load = {.median = {.value_ms = 10, .low_ms = 9, .high_ms = 11}}};
  EXPECT_EQ(compare_with_budget(report, 8.9).regressions.size(), 1U);
  EXPECT_TRUE(compare_with_budget(report, 9.5).regressions.empty());
  EXPECT_TRUE(compare_with_budget(report, 12).notes.at(0).contains("within"));
}

TEST(Report, TextFromAFileStaysText) {
  Report report;
  report.elements = {{.tag = "g", .id = "\"\x1b[2J\xc2\x9b\xff", .line = 7},
                     {.selector = std::string(99, 'x') + "end"}};
  EXPECT_EQ(nlohmann::json::parse(to_json(report))["elements"][0]["id"], "\"\x1b[2J\xc2\x9b\uFFFD");
  EXPECT_TRUE(to_text(report).contains("g#\"?[2J?\xff, line 7"));
  EXPECT_TRUE(to_text(report).contains("…" + std::string(40, 'x') + "end "));
}

TEST(Report, TraceNestsEachPassInItsFrame) {
  const auto events = nlohmann::json::parse(to_chrome_trace(noisy_report(1, 0)))["traceEvents"];
  double frame_begin = 0;
  double frame_end = 0;
  int frames = 0;
  int passes = 0;
  for (const auto& event : events) {
    if (event["ph"] != "X" || event["tid"] != 2) continue;
    const double begin = event["ts"];
    const double end = begin + event["dur"].get<double>();
    if (event.contains("args")) {
      EXPECT_GE(begin, frame_end - 0.01);
      frame_begin = begin;
      frame_end = end;
      ++frames;
    } else {
      EXPECT_GE(begin, frame_begin);
      EXPECT_LE(end, frame_end + 0.01);
      ++passes;
    }
  }
  EXPECT_GE(frames, 240);
  EXPECT_EQ(passes, 2 * frames);
}

}  // namespace
}  // namespace druse::profile
