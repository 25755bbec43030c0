// Every read gives the picture that was last asked for, or fails.

#include <vector>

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

TEST_F(ReadsTest, SoDoesOneAfterADeadlineThatHadPassed) {
  const Deadline deadline = Deadline::cancellable();
  deadline.cancel();
  ASSERT_FALSE(renderer_.render_and_wait(scene_, {}, target_, deadline));
  EXPECT_EQ(target_.read().error().code, ErrorCode::kCancelled);
  ASSERT_TRUE(renderer_.render(scene_, {}, target_));
  EXPECT_EQ(target_.read().value(), expected_);
}

TEST_F(ReadsTest, AFrameThatWasDiscardedOrNeverReportedIsAnError) {
  for (const bool is_discarded : {true, false}) {
    gpu::Encoder encoder(device().context());
    ASSERT_EQ(
        renderer_.record(scene_, {Transform::scale(0.9)}, target_, encoder.get()).value().counters.submits,
        0);
    if (is_discarded) {
      renderer_.discarded();
    } else {
      renderer_ = Renderer(device());
      ASSERT_TRUE(device().context().submit(encoder));
    }
    EXPECT_EQ(target_.read().error().code, ErrorCode::kCancelled);
    ASSERT_TRUE(renderer_.render(scene_, {}, target_));
    EXPECT_EQ(target_.read().value(), expected_);
  }
}

TEST_F(ReadsTest, MemoryThatIsRefusedToAReadLeavesTheRendererUsable) {
  overflow();
  MemoryBudget& memory = device().context().memory();
  memory.inject_failures([](std::string_view label, std::uint64_t /*bytes*/) { return label == "scratch"; });
  const Result<Image> refused = target_.read();
  memory.inject_failures({});
  EXPECT_EQ(refused.error().code, ErrorCode::kOutOfMemory);
  EXPECT_EQ(ink(renderer_.snapshot(Scene(), {.background = kRed}, 9, 9).value()), 81);
  ASSERT_TRUE(renderer_.render(scene_, {}, target_));
  EXPECT_EQ(target_.read().value(), expected_);
}

TEST_F(ReadsTest, AGraphsFrameThatFailedOrHasNotRunCannotBeRead) {
  const auto box = [](std::uint32_t side) {
    return fe::ConvolveMatrix{.columns = side,
                              .rows = side,
                              .kernel = std::vector<float>(std::size_t{side} * side, 1),
                              .divisor = static_cast<float>(side * side)};
  };
  effects::Graph graph = effects::Graph::create(device(), 64, 64, {.max_filter_work = 1'000'000}).value();
  const effects::NodeId flood = graph.add(fe::Flood{kRed});
  const effects::NodeId average = graph.add(box(1), {flood});
  graph.set_output(average).value();
  ASSERT_TRUE(graph.render());
  ASSERT_TRUE(graph.set(flood, fe::Flood{kBlue}) && graph.set(average, box(31)));
  EXPECT_EQ(graph.render().error().code, ErrorCode::kLimit);
  EXPECT_EQ(graph.read().error().code, ErrorCode::kLimit);
  ASSERT_TRUE(graph.set(average, box(1)) && graph.render());
  EXPECT_EQ(pixel(graph.read().value(), 9, 9), (Rgba{0, 0, 255, 255}));

  graph = effects::Graph::create(device(), 64, 64, {.never_wait = true}).value();
  graph.set_output(effects::SceneNode::add(graph, scene_, {}, 64, 64).value().id()).value();
  ASSERT_TRUE(graph.compile());
  EXPECT_TRUE(graph.render({.read_back = true}).value().is_pending);
  EXPECT_EQ(graph.read().error().code, ErrorCode::kInvalidArgument);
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
