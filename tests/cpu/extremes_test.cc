// Content and limits that are far from the usual.

#include <cmath>
#include <memory>

#include "druse/filter.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

Image picture_of_repeats(int count, FillRule rule) {
  Path path;
  for (int repeat = 0; repeat < count; ++repeat) {
    path.move_to({10.3, 10.3});
    path.line_to({60, 20});
    path.line_to({30.5, 60});
    path.close();
  }
  Scene scene;
  scene.set_fill(scene.add_shape(scene.root(), path), Fill{Color{}, 1, rule}).value();
  return Renderer().snapshot(scene, {}, 64, 64).value();
}

TEST(CpuExtremes, AnOutlineThatIsOftenRetracedHasTheEdgesOfOneThatIsSeldom) {
  for (const FillRule rule : {FillRule::kNonZero, FillRule::kEvenOdd}) {
    const Image expected = picture_of_repeats(25, rule);
    for (const int count : {41, 81, 127}) {
      const Image image = picture_of_repeats(count, rule);
      EXPECT_NEAR(ink(image), ink(expected), 1) << count;
      int unlike = 0;
      for (std::size_t at = 3; at < image.pixels.size(); at += 4)
        unlike += std::abs(image.pixels[at] - expected.pixels[at]) > 2 ? 1 : 0;
      // Those with a sliver between their samples.
      EXPECT_LE(unlike, 4) << count;
    }
  }
}

TEST(CpuExtremes, TheTexelsOfATurnedImageKeepTheirSlantAtDeepZoom) {
  const auto image = std::make_shared<Image>(Image{2, 1, {255, 0, 0, 255, 0, 0, 255, 255}});
  Scene scene;
  const ImagePaint paint = {image, Transform::translate(-1, 0), ImageSampling::kNearest};
  ASSERT_TRUE(scene.set_fill(scene.add_shape(scene.root(), Path::rect({-1, -1, 2, 2})), Fill{paint}));
  const View view = {Transform::translate(32, 32) * Transform::rotate(45) * Transform::scale(2e5)};
  const Image drawn = Renderer().snapshot(scene, view, 64, 64).value();
  for (int x = 1; x < 63; ++x) {
    ASSERT_EQ(pixel(drawn, x, 62 - x), (Rgba{255, 0, 0, 255})) << x;
    ASSERT_EQ(pixel(drawn, x, 64 - x), (Rgba{0, 0, 255, 255})) << x;
  }
}

TEST(CpuExtremes, HalvingAHugeCurveCountsAsWorkThoughItsPointsAreOutOfSight) {
  Path path;
  path.move_to({0, 0});
  path.cubic_to({0, 0}, {0, 0}, {-1e28, -1e28});
  Scene scene;
  scene.add_shape(scene.root(), path);
  const View view = {Transform::translate(0.5, 0.5)};
  EXPECT_TRUE(Renderer().snapshot(scene, view, 16, 16));
  EXPECT_FALSE(Renderer({.max_drawing_work = 1'000'000}).snapshot(scene, view, 16, 16));
}

TEST(CpuExtremes, WhatFitsInMemoryOnOneThreadFitsOnMany) {
  Scene scene;
  Random random(1);
  for (int shape = 0; shape < 40; ++shape) {
    const Point center = random.point(400);
    const Filter blur = {{center.x - 70, center.y - 70, 140, 140},
                         {{fe::GaussianBlur{{2, 2}}, {fe::Input{}}}}};
    ASSERT_TRUE(scene.set_filter(scene.add_shape(scene.root(), Path::circle(center, 60)),
                                 std::make_shared<Filter>(blur)));
  }
  const auto draw_on = [&](std::uint32_t threads) {
    Target target = Target::create(400, 400).value();
    return Renderer({.threads = threads, .max_memory_bytes = 32U << 20U}).render(scene, {}, target);
  };
  ASSERT_TRUE(draw_on(1));
  EXPECT_TRUE(draw_on(64));
}

}  // namespace
}  // namespace druse::test
