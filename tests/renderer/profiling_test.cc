#include <algorithm>

#include "allocation_counter.h"
#include "druse/profile/frame_timers.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

class Profiling : public BackendTest {
 protected:
  Frame pan(double x) { return *renderer_.render_and_wait(scene_, {Transform::translate(x, 0)}, target_); }

  void add_many_circles() {
    Random random(1);
    for (int i = 0; i < 300; ++i) {
      fill(Path::circle({random.between(0, 64), random.between(0, 64)}, 20), Color{0, 0, 0, 0.5F});
    }
  }

  Target target_ = *renderer_.create_target(64, 64);
};

DRUSE_TEST_ON(Profiling, kTile, kCpu);

class TileProfiling : public Profiling {};

DRUSE_TEST_ON(TileProfiling, kTile);

TEST_P(Profiling, FramesCarryStageTimesOnlyWhileProfiling) {
  fill(Path::circle({32, 32}, 20), kRed);
  EXPECT_TRUE(pan(0).stages.empty());
  ASSERT_TRUE(renderer_.start_profiling());
  pan(1);
  renderer_.timers()->flush();
  const Frame frame = pan(2);
  const auto shade = std::ranges::find(frame.stages, "shade", &profile::StageTime::label);
  ASSERT_NE(shade, frame.stages.end());
  EXPECT_GT(shade->last_ms, 0);
  EXPECT_EQ(*target_.read(), draw_afresh({Transform::translate(2, 0)}));

  renderer_.stop_profiling();
  EXPECT_EQ(renderer_.timers(), nullptr);
  EXPECT_TRUE(pan(3).stages.empty());
}

TEST_P(Profiling, SteadyProfiledFramesKeepTheFrameContract) {
  fill(Path::circle({32, 32}, 20), kRed);
  pan(0);
  const Counters unprofiled = pan(1).counters;
  ASSERT_TRUE(renderer_.start_profiling());
  profile::FrameTimers& timers = *renderer_.timers();
  timers.set_mode(profile::TimingMode::kAlternate);
  pan(0);
  pan(1);

  const std::uint64_t allocations = heap_allocations();
  for (int frame = 0; frame < 38; ++frame) {
    EXPECT_EQ(pan(frame % 2).counters, unprofiled);
    EXPECT_EQ(pan(frame % 2).counters, Counters());
  }
  EXPECT_EQ(heap_allocations(), allocations);
  EXPECT_EQ(unprofiled.submits, on_device() ? 1U : 0U);
  EXPECT_EQ(unprofiled.creates(), 0U);

  // Idle frames give no sample.
  timers.flush();
  EXPECT_EQ(timers.timeline().total().summary.count, 20U);
  EXPECT_EQ(timers.timeline().whole_frame().summary.count, 20U);
}

TEST_P(TileProfiling, FrameThatOverflowsAndIsSubmittedAgainIsOneSample) {
  add_many_circles();
  renderer_ = Renderer(device(), {.reserved_scratch_bytes = 1024});
  pan(1000);
  ASSERT_TRUE(renderer_.start_profiling());
  const Counters counters = pan(0).counters;
  ASSERT_GT(counters.submits, 1U);
  renderer_.timers()->flush();
  const std::vector<profile::FrameRecord> frames = renderer_.timers()->timeline().recent_frames();
  ASSERT_EQ(frames.size(), 1U);
  EXPECT_EQ(frames[0].counters, counters);
  EXPECT_EQ(std::ranges::count(frames[0].passes, "shade", &profile::FrameRecord::Span::label), 1);
}

TEST_P(Profiling, SurveyCountsWhatEachTileShadesAndHides) {
  const Color veil = {0, 0, 1, 0.5F};
  fill(Path::rect({-1, -1, 50, 18}), veil);
  fill(Path::rect({-1, -1, 50, 18}), LinearGradient{.end = {9, 0}, .stops = {{0, veil}, {1, kRed}}});
  fill(Path::rect({-1, -1, 25, 18}), kRed);
  const std::vector<TileLoad> tiles = *renderer_.survey(scene_, {}, 48, 16);
  ASSERT_EQ(tiles.size(), 3U);
  const auto counts = [](const TileLoad& tile) {
    return std::array{tile.draws, tile.covering_draws, tile.painted_draws, tile.hidden_draws, tile.edges};
  };
  EXPECT_EQ(counts(tiles[0]), counts({.draws = 1, .covering_draws = 1, .hidden_draws = 2}));
  EXPECT_EQ(counts(tiles[1]), counts({.draws = 3, .covering_draws = 2, .painted_draws = 1, .edges = 16}));
  EXPECT_EQ(counts(tiles[2]), counts({.draws = 2, .covering_draws = 2, .painted_draws = 1}));
}

TEST_P(TileProfiling, SurveyOfAPictureDrawnInStripsIsWhole) {
  add_many_circles();
  const std::vector<TileLoad> whole = *renderer_.survey(scene_, {}, 64, 64);
  Renderer cramped(device(), {.max_scratch_bytes = 512U << 10U});
  ASSERT_TRUE(cramped.render_and_wait(scene_, {}, target_));
  pan(0);
  ASSERT_GT(cramped.render_and_wait(scene_, {Transform::translate(1, 0)}, target_)->counters.dispatches,
            pan(1).counters.dispatches);
  const auto in_strips = cramped.survey(scene_, {}, 64, 64);
  ASSERT_TRUE(in_strips);
  EXPECT_TRUE(std::ranges::equal(whole, *in_strips, {}, &TileLoad::draws, &TileLoad::draws));
}

}  // namespace
}  // namespace druse::test
