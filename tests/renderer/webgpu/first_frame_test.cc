// What a scene's first frame costs.

#include <algorithm>
#include <span>
#include <vector>

#include "renderer/rig.h"

namespace druse::test {
namespace {

using FirstFrameTest = RenderTest;

TEST_F(FirstFrameTest, ASceneThatOutgrowsTheReserveIsStillDrawnOnce) {
  Random random(5);
  for (int i = 0; i < 2000; ++i) {
    const Point center = {random.between(0, 256), random.between(0, 256)};
    const Node dot = fill(Path::circle(center, random.between(2, 12)), random.color());
    if (i % 2 == 0) scene_.set_stroke(dot, Stroke{random.color(), 1, {.width = 1}}).value();
  }
  const Counters before = device().counters();
  const Image image = draw_afresh({}, 256, {.reserved_scratch_bytes = 1U << 20U});
  EXPECT_EQ((device().counters() - before).submits, 1);
  EXPECT_GT(ink(image), 256 * 256 / 2);
}

TEST_F(FirstFrameTest, WhatIsOutOfSightReservesNoPools) {
  for (int i = 0; i < 100; ++i) fill(Path::circle({1e4, 1e4}, 5000), kRed);
  fill(Path::rect({0, 0, 8, 8}), kRed);
  EXPECT_EQ(ink(draw()), 64);
  EXPECT_LT(renderer_.memory().scratch_bytes, 2U << 20U);
}

}  // namespace
}  // namespace druse::test
