// Paths whose coordinates are huge, infinite or not numbers.

#include <cmath>
#include <limits>
#include <vector>

#include "renderer/rig.h"

namespace druse::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

class FarPointsTest : public BackendTest {
 protected:
  double ink_of(const std::vector<Point>& corners, const View& view = {}) {
    scene_ = Scene();
    fill(Path::polygon(corners), kRed);
    return ink(draw(view));
  }
};

DRUSE_TEST_ON(FarPointsTest, kTile, kCpu);

TEST_P(FarPointsTest, AThinBandKeepsItsWidthHoweverLongItIs) {
  for (const double far : {1e6, 1e12, 1e17, 1e38, 1e308, kInfinity}) {
    EXPECT_NEAR(ink_of({{-far, 5}, {far, 5}, {far, 15}, {-far, 15}}), 640, 0.5) << far;
    EXPECT_NEAR(ink_of({{5, -far}, {15, -far}, {15, far}, {5, far}}), 640, 0.5) << far;
    // An L, which is long on both axes.
    EXPECT_NEAR(ink_of({{0, 0}, {far, 0}, {far, 10}, {10, 10}, {10, far}, {0, far}}), 1180, 0.5) << far;
  }
}

TEST_P(FarPointsTest, ABandIsAsWideNearItsFarEnd) {
  EXPECT_NEAR(ink_of({{-1e12, 5}, {1e12, 5}, {1e12, 15}, {-1e12, 15}}, {Transform::translate(-9e11, 0)}), 640,
              0.5);
}

TEST_P(FarPointsTest, ASlantedBandIsExactNearTheOrigin) {
  constexpr double kFar = 1e12;
  const double area = (64 * 64 - 54 * 54) / 2.0;
  EXPECT_NEAR(ink_of({{-kFar, -kFar}, {kFar, kFar}, {kFar, kFar + 10}, {-kFar, 10 - kFar}}), area, 1);
}

TEST_P(FarPointsTest, AnEdgeKeepsItsDirection) {
  for (const double far : {1e12, 1e20, 1e38}) {
    EXPECT_NEAR(ink_of({{0, 0}, {far, 0}, {far, far / 4}}), 64 * 16 / 2.0, 1) << far;
    EXPECT_NEAR(ink_of({{-far, -far / 2}, {far, -far}, {far, far / 2}}), 64 * 32 / 2.0, 1) << far;
  }
}

TEST_P(FarPointsTest, AStrokeKeepsItsWidth) {
  for (const double far : {1e12, 1e38, kInfinity}) {
    scene_ = Scene();
    stroke(Path().move_to({-far, 10}).line_to({far, 10}).line_to({far, 20}).line_to({-far, 20}),
           {.width = 2});
    EXPECT_NEAR(ink(draw()), 2 * 2 * 64, 0.5) << far;
  }
}

TEST_P(FarPointsTest, WhatComesBeforeAPointThatIsNotANumberIsDrawn) {
  const Path square = Path::rect({0, 0, 8, 8});
  for (const Path& path : {Path(square).move_to({NAN, 0}).line_to({60, 0}).line_to({60, 60}),
                           Path(square).line_to({30, NAN}).line_to({60, 60}),
                           Path(square).cubic_to({9, 60}, {NAN, NAN}, {60, 9})}) {
    scene_ = Scene();
    fill(path, kRed);
    EXPECT_EQ(ink(draw()), 64);
  }
}

TEST_P(FarPointsTest, CurvesWithFarControlPointsLeaveTheRestOfTheSceneAlone) {
  for (const double far : {1e38, kInfinity}) {
    const Path curve = Path().move_to({100, 100}).cubic_to({far, 200}, {200, far}, {far, far});
    fill(curve, kRed);
    stroke(curve, {.width = 2});
  }
  fill(Path::rect({0, 0, 8, 8}), kRed);
  EXPECT_EQ(ink(draw()), 64);
}

}  // namespace
}  // namespace druse::test
