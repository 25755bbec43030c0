// Every read gives the picture that was last asked for, or fails.

#include <optional>

#include "druse/scene_node.h"
#include "gpu/encoder.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

/// A scene whose next frame outgrows the renderer's working memory.
class ReadsTest : public RenderTest {
 protected:
  static constexpr RendererOptions kNoReserve = {.reserved_scratch_bytes = 0};

  ReadsTest() {
    renderer_ = Renderer(device(), kNoReserve);
    square_ = fill(Path::rect({0, 0, 8, 8}), kRed);
    crowd_ = scene_.add_group(scene_.root());
    add_crowd(scene_, crowd_);
    expected_ = draw_afresh();
    scene_.set_visible(crowd_, false).value();
    renderer_.render_and_wait(scene_, {}, target_).value();
    before_ = texture_of(target_);
    scene_.set_visible(crowd_, true).value();
  }

  void overflow() {
    EXPECT_TRUE(renderer_.render(scene_, {}, target_).value().is_pending);
    EXPECT_EQ(texture_of(target_), before_);
  }

  Node square_;
  Node crowd_;
  Image before_;
  Image expected_;
  Target target_ = Target::create(device(), 64, 64).value();
};

TEST_F(ReadsTest, AFrameThatOverflowsKeepsItsPixelsAndIsRightTheNextTime) {
  overflow();
  EXPECT_EQ(renderer_.render(scene_, {}, target_).value().counters.incomplete_frames, 1);
  EXPECT_NE(texture_of(target_), before_);
  EXPECT_EQ(target_.read().value(), expected_);
}

TEST_F(ReadsTest, AReadDrawsThatFrameAgainAndTheNextFrameCountsIt) {
  overflow();
  EXPECT_EQ(target_.read().value(), expected_);
  const Frame next = renderer_.render(scene_, {}, target_).value();
  EXPECT_EQ(next.counters.incomplete_frames, 1);
  EXPECT_EQ(next.counters.submits, 0);
  EXPECT_FALSE(next.is_pending);
}

TEST_F(ReadsTest, SoDoesAReadOfOnePixel) {
  overflow();
  EXPECT_EQ(target_.read_pixel(63, 63).value(), kGreen);
}

TEST_F(ReadsTest, EditsAfterTheFrameAreNotInTheRead) {
  overflow();
  scene_.remove(crowd_).value();
  EXPECT_EQ(target_.read().value(), expected_);
  ASSERT_TRUE(renderer_.render(scene_, {}, target_));
  EXPECT_EQ(ink(target_.read().value()), 64);
}

TEST_F(ReadsTest, TheSceneMayBeGone) {
  overflow();
  scene_ = Scene();
  EXPECT_EQ(target_.read().value(), expected_);
}

TEST_F(ReadsTest, TheRendererMayBeGone) {
  overflow();
  renderer_ = Renderer(device());
  EXPECT_EQ(target_.read().value(), expected_);
}

TEST_F(ReadsTest, ASnapshotOfLaterEditsFinishesTheFrameFirst) {
  overflow();
  scene_.remove(crowd_).value();
  EXPECT_EQ(ink(draw()), 64);
  EXPECT_EQ(target_.read().value(), expected_);
}

TEST_F(ReadsTest, APictureThatCanNoLongerBeDrawnIsAnErrorUntilTheNextFrame) {
  overflow();
  scene_.set_fill_color(square_, kBlue).value();
  Target other = Target::create(device(), 64, 64).value();
  ASSERT_TRUE(renderer_.render(scene_, {}, other));
  EXPECT_EQ(target_.read().error().code, ErrorCode::kLimit);
  EXPECT_EQ(target_.read_pixel(0, 0).error().code, ErrorCode::kLimit);
  ASSERT_TRUE(renderer_.render(scene_, {}, target_));
  EXPECT_EQ(target_.read().value(), draw_afresh());
}

TEST_F(ReadsTest, AFrameInAHostsEncoderIsReadOnlyOnceItIsSubmitted) {
  gpu::Encoder encoder(device().context());
  ASSERT_TRUE(renderer_.record(scene_, {}, target_, encoder.get()));
  EXPECT_EQ(target_.read().error().code, ErrorCode::kInvalidArgument);
  ASSERT_TRUE(device().context().submit(encoder));
  renderer_.submitted();
  EXPECT_EQ(texture_of(target_), before_);
  EXPECT_EQ(target_.read().value(), expected_);
}

TEST_F(ReadsTest, AfterAFailedFrameAReadGivesItsError) {
  Renderer strict(device(), {.max_drawing_work = 10});
  const Error error = strict.render_and_wait(scene_, {}, target_).error();
  EXPECT_EQ(error.code, ErrorCode::kLimit);
  EXPECT_EQ(target_.read().error().message, error.message);
}

TEST_F(ReadsTest, AGraphReadsTheSceneAsItWasAskedFor) {
  for (const bool read_back : {false, true}) {
    effects::Graph graph = effects::Graph::create(device(), 64, 64).value();
    graph.set_output(effects::SceneNode::add(graph, scene_, {}, 64, 64, kNoReserve).value().id()).value();
    scene_.set_visible(crowd_, false).value();
    ASSERT_TRUE(graph.render());
    EXPECT_EQ(ink(graph.read().value()), 64);

    scene_.set_visible(crowd_, true).value();
    ASSERT_TRUE(graph.render({.read_back = read_back}));
    Image image;
    if (read_back) graph.collect(image).value();
    EXPECT_LE(difference(read_back ? image : graph.read().value(), expected_), 1);
  }
}

}  // namespace
}  // namespace druse::test
