// Frames, reads and snapshots above the seam, on a back end that has no device.
#include "render/engine.h"

#include <gtest/gtest.h>

#include "druse/scene.h"
#include "render/fake_back_end.h"
#include "render/read_guard.h"
#include "render/snapshot.h"

namespace druse::render {
namespace {

class EngineTest : public testing::Test {
 protected:
  Result<Frame> render(const View& view = {}, bool until_done = true) {
    return engine_->render(scene_.store(), view, surface_, {.until_done = until_done});
  }

  /// The view that a copy shows, when it is made as the guard says.
  Result<View> read() {
    std::optional<View> copy;
    bool is_copying = false;
    for (ReadGuard guard(surface_);; guard.wait()) {
      const Result<ReadGuard::Verdict> verdict = guard.advance();
      if (!verdict) return std::unexpected(verdict.error());
      if (std::exchange(is_copying, *verdict == ReadGuard::Verdict::kCopyNow)) copy = surface_->shown;
      if (*verdict == ReadGuard::Verdict::kFresh) return copy.value();
    }
  }

  Result<Image> snapshot(std::uint32_t width_px, std::uint32_t height_px, const RowSink* sink = nullptr) {
    Snapshot task(engine_, scene_.store(), {}, width_px, height_px, {}, sink);
    return detail::finish(task);
  }

  static void expect_ramps(const Image& image, std::uint32_t top = 0) {
    for (std::size_t at = 0; at < image.pixels.size() / 4; ++at) {
      ASSERT_EQ(image.pixels[4 * at], at % image.width % 256) << at;
      ASSERT_EQ(image.pixels[4 * at + 1], (top + at / image.width) % 256) << at;
    }
  }

  static constexpr Rect kWhole = {0, 0, 100, 100};
  std::shared_ptr<FakeBackEnd> back_end_ = std::make_shared<FakeBackEnd>();
  std::shared_ptr<Engine> engine_ = std::make_shared<Engine>(back_end_, RendererOptions{});
  std::shared_ptr<FakeSurface> surface_ = std::make_shared<FakeSurface>(100, 100);
  Scene scene_;
  const Node shape_ = scene_.add_shape(scene_.root(), Path::rect({40, 40, 10, 10}));
};

TEST_F(EngineTest, TheBackEndIsAskedForWhatHasChangedAndNoMore) {
  EXPECT_EQ(render().value().damage, kWhole);
  EXPECT_FALSE(render().value().drawn);
  scene_.set_opacity(shape_, 0.5F).value();
  const Rect damage = render().value().damage;
  EXPECT_NEAR(damage.x, 40, 4);
  EXPECT_NEAR(damage.bottom(), 50, 4);
  EXPECT_EQ(render({Transform::scale(2)}).value().damage, kWhole);
  ++surface_->generation;
  EXPECT_EQ(render({Transform::scale(2)}).value().damage, kWhole);
  EXPECT_EQ(back_end_->frames.size(), 4);
  EXPECT_EQ(back_end_->retained_scenes, 1);
}

TEST_F(EngineTest, ASurfaceThatShowedAnotherSceneIsDrawnWhole) {
  ASSERT_TRUE(render());
  {
    const Scene other;
    ASSERT_TRUE(engine_->render(other.store(), {}, surface_, {}));
    EXPECT_EQ(engine_->memory().resident_bytes, 202);
  }
  EXPECT_EQ(engine_->memory().resident_bytes, 101);
  EXPECT_EQ(render().value().damage, kWhole);
}

TEST_F(EngineTest, ALiveFrameDoesNotWaitAndTheWaitingOneRepeatsUntilItIsWhole) {
  back_end_->incomplete_frames = 2;
  EXPECT_TRUE(render({}, false).value().is_pending);
  EXPECT_EQ(back_end_->waits, 0);
  EXPECT_FALSE(render().value().is_pending);
  EXPECT_EQ(back_end_->frames.size(), 3);
  EXPECT_EQ(surface_->shown, View());
}

TEST_F(EngineTest, AReadGivesTheViewLastAskedFor) {
  ASSERT_TRUE(render());
  const View zoomed = {Transform::scale(2)};
  back_end_->incomplete_frames = 2;
  ASSERT_TRUE(render(zoomed, false));
  EXPECT_EQ(read().value(), zoomed);
}

TEST_F(EngineTest, AFailedFrameFailsItsReadsAndTheNextStartsAfresh) {
  ASSERT_TRUE(render());
  back_end_->next_error = Error{ErrorCode::kGpu, "broken"};
  EXPECT_EQ(render({Transform::scale(2)}).error().message, "broken");
  EXPECT_EQ(read().error().message, "broken");
  EXPECT_EQ(render().value().damage, kWhole);
  EXPECT_EQ(read().value(), View());
  EXPECT_EQ(back_end_->retained_scenes, 2);
}

TEST_F(EngineTest, AFrameThatLackedMemoryIsTriedAgain) {
  back_end_->next_error = Error{ErrorCode::kOutOfMemory, "full"};
  EXPECT_TRUE(render().value().drawn);
  EXPECT_EQ(read().value(), View());
}

TEST_F(EngineTest, ALargeSnapshotIsPutTogetherFromEqualParts) {
  engine_ = std::make_shared<Engine>(back_end_, RendererOptions{.max_part_side_px = 32});
  back_end_->incomplete_frames = 1;
  const Image image = snapshot(70, 45).value();
  ASSERT_EQ(image.pixels.size(), 70 * 45 * 4);
  expect_ramps(image);
  EXPECT_EQ(back_end_->frames, std::vector<Rect>(3 * 2 + 1, {0, 0, 24, 23}));

  std::uint32_t rows = 0;
  const RowSink sink = [&](const Image& band) {
    expect_ramps(band, std::exchange(rows, rows + band.height));
    return Status();
  };
  EXPECT_TRUE(snapshot(70, 45, &sink).value().pixels.empty());
  EXPECT_EQ(rows, 45);
}

TEST_F(EngineTest, WhereMemoryIsRefusedThePartsGetSmaller) {
  back_end_->largest_part_px = 300;
  expect_ramps(snapshot(1000, 4).value());
  EXPECT_EQ(back_end_->frames.size(), 4);
  back_end_->largest_part_px = 10;
  EXPECT_EQ(snapshot(1000, 4).error().code, ErrorCode::kOutOfMemory);
}

}  // namespace
}  // namespace druse::render
