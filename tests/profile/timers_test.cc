#include <gtest/gtest.h>

#include <array>

#include "allocation_counter.h"
#include "druse/profile/pass_timers.h"
#include "gpu/adopted_device.h"
#include "gpu/encoder.h"
#include "profile/simulated_gpu.h"
#include "profile/staged_pass.h"

namespace druse::profile {
namespace {

/// Adds a frame whose ticks are milliseconds.
void add(Timeline& timeline, std::initializer_list<PassStamps> passes) { timeline.add({.passes = passes}); }
constexpr double kMillisecondNs = 1e6;

TEST(Timeline, KeepsLastAverageAndPercentiles) {
  Timeline timeline(kMillisecondNs);
  add(timeline, {{"a", 0, 10}});
  add(timeline, {{"a", 0, 20}});
  EXPECT_DOUBLE_EQ(timeline.latest()[0].last_ms, 20);
  EXPECT_DOUBLE_EQ(timeline.latest()[0].average_ms, 11.5);
  timeline.clear();
  for (std::uint64_t i = 0; i <= 100; ++i) add(timeline, {{"a", 0, i}});
  const Summary summary = timeline.report().at(0).summary;
  EXPECT_EQ(summary.count, 101U);
  EXPECT_DOUBLE_EQ(summary.median_ms, 50);
  EXPECT_DOUBLE_EQ(summary.p90_ms, 90);
  EXPECT_DOUBLE_EQ(summary.p99_ms, 99);
  EXPECT_DOUBLE_EQ(summary.max_ms, 100);
}

TEST(Timeline, TotalIsLatestEndMinusEarliestBeginAndRepeatedLabelsAddUp) {
  Timeline timeline(kMillisecondNs);
  add(timeline, {{"blur", 5, 7}, {"draw", 3, 20}, {"blur", 8, 11}});
  EXPECT_DOUBLE_EQ(timeline.total().last_ms, 17);
  EXPECT_DOUBLE_EQ(timeline.sum_of_passes().last_ms, 22);
  EXPECT_EQ(timeline.report().at(1).label, "blur");
  EXPECT_DOUBLE_EQ(timeline.report().at(1).last_ms, 5);
}

TEST(Timeline, NegativeAndOverlongReadingsAreRejectedAndThePreviousStands) {
  Timeline timeline(kMillisecondNs);
  add(timeline, {{"a", 0, 4}, {"b", 4, 5}});
  add(timeline, {{"a", 9, 8}, {"b", 9, 11}});
  add(timeline, {{"a", 0, 201}, {"b", 201, 204}});
  EXPECT_EQ(timeline.rejected_samples(), 2U);
  EXPECT_DOUBLE_EQ(timeline.latest()[0].last_ms, 4);
  EXPECT_DOUBLE_EQ(timeline.latest()[1].last_ms, 3);
  EXPECT_EQ(timeline.total().summary.count, 1U);

  Timeline slow(kMillisecondNs, {.max_sample_ms = 1000});
  add(slow, {{"a", 0, 201}});
  EXPECT_DOUBLE_EQ(slow.total().last_ms, 201);
}

TEST(Timeline, PassWithinOneStepIsBelowResolution) {
  Timeline timeline(1000);
  add(timeline, {{"slow", 100, 400}, {"quick", 400, 400}, {"next", 500, 700}});
  EXPECT_TRUE(timeline.report().back().below_resolution);
  EXPECT_FALSE(timeline.report().front().below_resolution);
  EXPECT_DOUBLE_EQ(timeline.resolution_ms(), 0.1);
}

TEST(Timeline, HottestChangesOnlyForAClearlyCostlierPass) {
  Timeline timeline(kMillisecondNs, {.smoothing = 1});
  add(timeline, {{"a", 0, 50}, {"b", 0, 49}});
  add(timeline, {{"a", 0, 49}, {"b", 0, 52}});
  EXPECT_EQ(timeline.report().front().label, "b");
  EXPECT_EQ(timeline.hottest(), "a");
  add(timeline, {{"a", 0, 49}, {"b", 0, 60}});
  EXPECT_EQ(timeline.hottest(), "b");
}

TEST(Timeline, EndlessNewLabelsShareOneRow) {
  Timeline timeline(1, {.stale_frames = 1000, .max_passes = 1});
  for (int i = 0; i < 100; ++i) add(timeline, {{std::to_string(i), 0, 1}});
  EXPECT_EQ(timeline.report().size(), 5U);
  EXPECT_EQ(timeline.latest()[0].label, "(other)");
}

TEST(FrameTimers, TicksAreConvertedWithThePeriod) {
  SimulatedGpu gpu({{"a", 2}, {"b", 1}}, 41.667);
  gpu.run(20);
  EXPECT_NEAR(gpu.timers.timeline().report().at(0).summary.median_ms, 2, 0.04);
  EXPECT_NEAR(gpu.timers.timeline().total().summary.median_ms, 3, 0.06);
}

TEST(FrameTimers, FullRingSkipsSamplesInsteadOfStalling) {
  SimulatedGpu gpu({{"slow", 50}}, 1, {.ring_frames = 3});
  const double start_ms = gpu.now_ms;
  for (int i = 0; i < 10; ++i) gpu.frame();
  EXPECT_LT(gpu.now_ms - start_ms, 1);
  gpu.timers.flush();
  EXPECT_EQ(gpu.timers.lost().ring_full, 7U);
  EXPECT_EQ(gpu.timers.timeline().total().summary.count, 3U);
}

TEST(FrameTimers, FailedReadDropsItsSample) {
  SimulatedGpu gpu({{"a", 1}});
  gpu.reads_fail = true;
  gpu.run(2);
  gpu.reads_fail = false;
  gpu.run(3);
  EXPECT_EQ(gpu.timers.lost().failed_reads, 2U);
  EXPECT_EQ(gpu.timers.timeline().total().summary.count, 3U);
}

TEST(FrameTimers, ReadingsKeepTheirLabelsWhenTheStageListChanges) {
  SimulatedGpu gpu({{"big", 9}, {"small", 1}});
  gpu.frame();
  gpu.passes = {{"small", 1}, {"new", 3}, {"small", 1}};
  gpu.frame();
  gpu.timers.flush();
  EXPECT_EQ(gpu.timers.timeline().hottest(), "big");
  gpu.run(30);
  const auto passes = gpu.timers.timeline().report();
  ASSERT_EQ(passes.size(), 2U);
  EXPECT_NEAR(passes[0].summary.max_ms, 3, 0.1);
  EXPECT_NEAR(passes[1].summary.max_ms, 2, 0.1);
  EXPECT_EQ(gpu.timers.timeline().hottest(), "new");
}

TEST(FrameTimers, PassesPastTheLimitGetNoSlot) {
  SimulatedGpu gpu({{"a", 1}, {"b", 1}, {"c", 1}}, 1, {.timeline = {.max_passes = 2}});
  gpu.run(1);
  EXPECT_EQ(gpu.timers.lost().untimed_passes, 1U);
  EXPECT_EQ(gpu.timers.timeline().report().size(), 2U);
}

TEST(FrameTimers, AlternatingTimesEveryOtherFrameWhole) {
  SimulatedGpu gpu({{"a", 1}, {"b", 2}, {"c", 3}}, 1, {.mode = TimingMode::kAlternate});
  gpu.split_cost_ms = 1;
  gpu.run(10);
  const Timeline& timeline = gpu.timers.timeline();
  EXPECT_EQ(timeline.whole_frame().summary.count, 5U);
  EXPECT_NEAR(timeline.whole_frame().summary.median_ms, 6, 0.1);
  EXPECT_NEAR(timeline.total().summary.median_ms, 9, 0.1);
}

TEST(FrameTimers, WorstFrameIsKeptWhole) {
  SimulatedGpu gpu({{"a", 1}, {"b", 1}});
  gpu.run(50);
  gpu.passes[1].fill = 30;
  gpu.run(1);
  gpu.passes[1].fill = 1;
  gpu.run(2000);
  const FrameRecord worst = gpu.timers.timeline().worst_frames().at(0);
  EXPECT_EQ(worst.number, 50U);
  EXPECT_NEAR(worst.passes.at(1).duration_ms, 30, 1);
  EXPECT_EQ(worst.cpu_spans.at(0).label, "record");
  EXPECT_EQ(worst.counters.dispatches, 2U);
  EXPECT_NEAR(gpu.timers.timeline().total().summary.max_ms, 31, 1);
}

class PassTimersTest : public testing::Test {
 protected:
  void frame(std::span<const Stage> stages) {
    timers_.begin_frame();
    gpu::Encoder encoder(context_);
    timers_.record(encoder.get(), stages);
    timers_.resolve(encoder.get());
    context_.wait(context_.submit(encoder).value());
    timers_.end_frame();
  }

  WGPURenderPassColorAttachment attachment(WGPULoadOp load) const {
    return {.view = view_.get(),
            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
            .loadOp = load,
            .storeOp = WGPUStoreOp_Store};
  }

  Device device_ = Device::create().value();
  gpu::Context& context_ = device_.context();
  PassTimers timers_ = PassTimers::create(device_, {.timeline = {.max_sample_ms = 60'000}}).value();
  gpu::TextureView view_ = context_.create_view(context_.create_texture(
      "target", {.width = 8, .height = 8, .usage = WGPUTextureUsage_RenderAttachment}));
};

TEST_F(PassTimersTest, SteadyTimedFramesCreateAndAllocateNothing) {
  if (!timers_.supported()) GTEST_SKIP() << "the adapter has no timestamp queries";
  int recorded = 0;
  const auto clear = attachment(WGPULoadOp_Clear);
  const std::array<Stage, 3> stages = {
      {{.label = "a label too long for a small string",
        .compute = [&](WGPUComputePassEncoder) { ++recorded; }},
       {.label = "off", .enabled = false},
       {.label = "draw", .colors = {&clear, 1}, .render = [&](WGPURenderPassEncoder) { ++recorded; }}}};
  frame(stages);
  timers_.set_mode(TimingMode::kAlternate);
  const Counters before = device_.counters();
  const auto allocations = heap_allocations();
  for (int i = 0; i < 60; ++i) frame(stages);
  timers_.flush();
  EXPECT_EQ(heap_allocations(), allocations);
  EXPECT_EQ(device_.counters() - before, Counters{.submits = 60});
  EXPECT_EQ(recorded, 122);
  EXPECT_EQ(timers_.timeline().whole_frame().summary.count, 30U);
  EXPECT_EQ(timers_.timeline().total().summary.count, 31U);
  EXPECT_EQ(timers_.timeline().report().size(), 2U);
}

TEST_F(PassTimersTest, StagesShareAPassUnlessTimedByPass) {
  if (!timers_.supported()) GTEST_SKIP() << "the adapter has no timestamp queries";
  for (const auto& [mode, queries] :
       {std::pair(TimingMode::kOff, 0U), {TimingMode::kWholeFrame, 2U}, {TimingMode::kPerPass, 6U}}) {
    timers_.set_mode(mode);
    timers_.begin_frame();
    gpu::Encoder encoder(context_);
    StagedPass pass(encoder, &timers_);
    for (const char* label : {"a", "b", "b", "c"}) pass.stage(label);
    EXPECT_EQ(timers_.queries_used(), queries);
  }
}

TEST_F(PassTimersTest, ClearingWhatNothingHasReadIsWarnedOfOnce) {
  const auto clear = attachment(WGPULoadOp_Clear);
  const auto load = attachment(WGPULoadOp_Load);
  std::array<Stage, 4> stages = {{{.label = "fill", .colors = {&clear, 1}},
                                  {.label = "lines", .colors = {&load, 1}},
                                  {.label = "blur", .reads = {&clear.view, 1}},
                                  {.label = "labels", .colors = {&clear, 1}}}};
  frame(stages);
  EXPECT_TRUE(timers_.warnings().empty());
  stages[2].enabled = false;
  frame(stages);
  frame(stages);
  ASSERT_EQ(timers_.warnings().size(), 1U);
  EXPECT_TRUE(
      timers_.warnings()[0].message.starts_with(R"(stage "labels" clears a target that "lines" drew)"));
}

TEST_F(PassTimersTest, UnusableOptionsAreRefused) {
  EXPECT_FALSE(PassTimers::create(device_, {.timeline = {.max_passes = 3000}}));
  EXPECT_FALSE(PassTimers::create(device_, {.ring_frames = 0}));
}

TEST(PassTimers, StagesStillRunWithoutTimestampQueries) {
  const Device device = test::adopted_device();
  PassTimers timers = PassTimers::create(device).value();
  bool recorded = false;
  const Stage stage = {.label = "a", .compute = [&](WGPUComputePassEncoder) { recorded = true; }};
  timers.begin_frame();
  gpu::Encoder encoder(device.context());
  timers.record(encoder.get(), {&stage, 1});
  timers.resolve(encoder.get());
  EXPECT_TRUE(device.context().submit(encoder));
  timers.end_frame();
  EXPECT_TRUE(recorded);
  EXPECT_FALSE(timers.supported());
  EXPECT_TRUE(timers.timeline().report().empty());
  EXPECT_EQ(timers.timeline().recent_frames().size(), 1U);
}

}  // namespace
}  // namespace druse::profile
