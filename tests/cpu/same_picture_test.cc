// What must not change a picture.

#include <hwy/highway.h>

#include "cpu/random_scene.h"

namespace druse::test {
namespace {

Image picture_of(const RandomScene& random, const RendererOptions& options, std::uint32_t side_px = 100) {
  View view = random.view;
  view.transform = Transform::scale(side_px / 100.0) * view.transform;
  return Renderer(options).snapshot(random.scene, view, side_px, side_px - 7).value();
}

TEST(CpuPicture, IsTheSameOnEveryInstructionSetButForRounding) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_NE(targets.back() & (HWY_SCALAR | HWY_EMU128), 0);
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    const RandomScene random(seed);
    hwy::SetSupportedTargetsForTest(HWY_SCALAR | HWY_EMU128);
    const Image scalar = picture_of(random, {});
    for (const std::int64_t target : std::span(targets).first(targets.size() - 1)) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << " on " << hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      // With a fused multiply-add a point can round to the next 1/256 px, and so pass a sample.
      const Disagreement found(picture_of(random, {}), scalar);
      EXPECT_LT(found.mean, 0.05);
      EXPECT_LT(found.share_past_8, 0.0005);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(CpuPicture, IsTheSameForAnyNumberOfThreads) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const RandomScene random(seed);
    const Image expected = picture_of(random, {.threads = 1}, 760);
    for (const std::uint32_t threads : {2, 7})
      EXPECT_TRUE(picture_of(random, {.threads = threads}, 760) == expected) << "seed " << seed;
  }
}

TEST(CpuPicture, IsTheSameWhenEachBlockIsDrawnByItself) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    const RandomScene random(seed);
    EXPECT_TRUE(picture_of(random, {.max_scratch_bytes = 1}) == picture_of(random, {})) << "seed " << seed;
  }
}

TEST(CpuPicture, IsTheSameAfterEditsAsFromANewRenderer) {
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    RandomScene random(seed);
    Random choice(seed);
    // Two views share a renderer, and a third has its own. Each misses some of the edits.
    std::array<Renderer, 2> renderers;
    std::vector<Target> targets;
    while (targets.size() < 3) targets.push_back(Target::create(100, 93).value());
    for (int frame = 0; frame < 14; ++frame) {
      const std::size_t which = choice.below(targets.size());
      View view = random.view;
      if (which == 1) view.transform = Transform::scale(0.7, 1.6) * view.transform;
      ASSERT_TRUE(renderers[which / 2].render(random.scene, view, targets[which]));
      ASSERT_EQ(
          difference(targets[which].read().value(), Renderer().snapshot(random.scene, view, 100, 93).value()),
          0)
          << "seed " << seed << ", frame " << frame;
      random.edit();
    }
  }
}

TEST(CpuPicture, DoesNotDependOnTheViewsBefore) {
  Scene scene;
  Random random(3);
  for (int shape = 0; shape < 20; ++shape) {
    const Stroke stroke = {.paint = random.color(), .style = {.width = 2, .non_scaling = shape % 4 == 0}};
    ASSERT_TRUE(scene.set_stroke(scene.add_shape(scene.root(), random.path(64)), stroke));
  }
  // With so little reserved, the kept outlines are also dropped on the way.
  Renderer renderer({.reserved_scratch_bytes = 0});
  Target target = renderer.create_target(64, 64).value();
  for (int frame = 0; frame < 60; ++frame) {
    const View view = {Transform::rotate(frame % 3) *
                       Transform::scale(std::exp2(random.between(-2, frame % 7 == 0 ? 14 : 2)))};
    ASSERT_TRUE(renderer.render(scene, view, target));
    ASSERT_TRUE(target.read().value() == Renderer().snapshot(scene, view, 64, 64).value()) << frame;
  }
}

TEST(CpuPicture, HasNoSeamInATargetThatIsDrawnInSeveralWindows) {
  constexpr int kWidth = 9000;
  Scene scene;
  scene.add_shape(scene.root(), Path::polygon(std::array<Point, 3>{{{0, 0}, {kWidth, 18}, {0, 18}}}));
  Renderer renderer;
  Target target = renderer.create_target(kWidth, 18).value();
  ASSERT_TRUE(renderer.render(scene, {}, target));
  const Image image = target.read().value();
  for (int x = 0; x < kWidth; ++x) {
    int alphas = 0;
    for (int y = 0; y < 18; ++y) alphas += pixel(image, x, y)[3];
    ASSERT_NEAR(alphas, 255 * 18 * (1 - (x + 0.5) / kWidth), 1) << x;
  }
}

TEST(CpuPicture, IsTheSameInSmallBandsWhichShareOneLimit) {
  Scene scene;
  Random random(5);
  for (int shape = 0; shape < 20; ++shape)
    ASSERT_TRUE(scene.set_fill_color(scene.add_shape(scene.root(), Path::circle(random.point(1500), 400)),
                                     kRed.with_alpha(0.3F)));
  Image joined = {1500, 1500};
  int bands = 0;
  const auto join = [&](const Image& rows) -> Status {
    ++bands;
    joined.pixels.insert(joined.pixels.end(), rows.pixels.begin(), rows.pixels.end());
    return {};
  };
  ASSERT_TRUE(Renderer().snapshot_rows(scene, {}, 1500, 1500, join));
  EXPECT_EQ(bands, 4);
  EXPECT_TRUE(joined == Renderer().snapshot(scene, {}, 1500, 1500).value());

  Scene veil;
  veil.add_shape(veil.root(), Path::rect({0, 0, 1500, 1500}));
  EXPECT_TRUE(Renderer({.max_drawing_work = 3'000'000}).snapshot_rows(veil, {}, 1500, 1500, join));
  EXPECT_FALSE(Renderer({.max_drawing_work = 2'000'000}).snapshot_rows(veil, {}, 1500, 1500, join));
}

TEST(CpuPicture, KeepsThePrecisionOfManyFaintDraws) {
  Scene scene;
  for (int veil = 0; veil < 1000; ++veil)
    ASSERT_TRUE(scene.set_fill_color(scene.add_shape(scene.root(), Path::rect({1, 1, 5, 5})),
                                     kRed.with_alpha(0.001F)));
  const Image image = Renderer().snapshot(scene, {.background = kBlue}, 8, 8).value();
  // 0.999 to the power of 1,000 is 0.368.
  EXPECT_TRUE(is_near(pixel(image, 3, 3), {161, 0, 94, 255}));
  EXPECT_EQ(pixel(image, 7, 7), (Rgba{0, 0, 255, 255}));
}

TEST(CpuWork, WhatAnOpaqueDrawOrAClipHidesIsSkipped) {
  Scene scene;
  for (int veil = 0; veil < 500; ++veil)
    ASSERT_TRUE(scene.set_fill_color(scene.add_shape(scene.root(), Path::circle({32, 32}, 30)),
                                     kRed.with_alpha(0.5F)));
  const auto load_of_block = [&](std::size_t block) {
    return Renderer().survey(scene, {}, 64, 64).value().at(block);
  };
  EXPECT_EQ(load_of_block(5).draws, 500);

  const Node cover = scene.add_shape(scene.root(), Path::rect({0, 0, 64, 64}));
  EXPECT_EQ(load_of_block(5).draws, 1);
  EXPECT_EQ(load_of_block(5).hidden_draws, 500);

  ASSERT_TRUE(scene.remove(cover));
  scene.add_shape(scene.add_clip(scene.root()), Path::rect({30, 20, 1, 1}));
  EXPECT_EQ(load_of_block(6).draws, 0);
  EXPECT_EQ(ink(Renderer().snapshot(scene, {}, 64, 64).value()), 1);
}

}  // namespace
}  // namespace druse::test
