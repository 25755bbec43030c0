// Edges that overlap, coincide or abut, within a draw and between draws, on both back ends.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "renderer/rig.h"

namespace druse::test {
namespace {

constexpr int kSize = 64;
const Path kAll = Path::rect({0, 0, kSize, kSize});

/// Triangles of either direction that tile a square, which reaches a quarter of its side past the picture.
std::vector<Path> mesh(int cells, std::uint32_t seed) {
  Random random(seed);
  const double side = 1.5 * kSize / cells;
  std::vector<Point> grid;
  for (int i = 0; i < (cells + 1) * (cells + 1); ++i) {
    const int row = i / (cells + 1);
    grid.push_back({side * (i % (cells + 1) + random.between(-0.2, 0.2)) - kSize / 4.0,
                    side * (row + random.between(-0.2, 0.2)) - kSize / 4.0});
  }
  std::vector<Path> triangles;
  for (int i = 0; i < cells * cells; ++i) {
    const int first = i + i / cells;
    for (const int corner : {first + 1, first + cells + 1})
      triangles.push_back(Path::polygon(std::vector{grid[first], grid[corner], grid[first + cells + 2]}));
  }
  return triangles;
}

/// The least and the greatest.
std::pair<int, int> alpha_range(const Image& image) {
  std::pair range(255, 0);
  for (std::size_t i = 3; i < image.pixels.size(); i += 4)
    range = {std::min<int>(range.first, image.pixels[i]), std::max<int>(range.second, image.pixels[i])};
  return range;
}

View about_centre(double zoom, double degrees) {
  return {Transform::translate(kSize / 2.0, kSize / 2.0) * Transform::rotate(degrees) *
          Transform::scale(zoom) * Transform::translate(-kSize / 2.0, -kSize / 2.0)};
}

class CoverageTest : public BackendTest {
 protected:
  Node seamless_group() {
    const Node group = scene_.add_group(scene_.root());
    EXPECT_TRUE(scene_.set_seamless(group, true));
    return group;
  }
  Node crisp(Node shape) {
    EXPECT_TRUE(scene_.set_antialias(shape, false));
    return shape;
  }
};

DRUSE_TEST_ON(CoverageTest, kTile, kSlug, kCpu);

class ExactCoverageTest : public BackendTest {};

DRUSE_TEST_ON(ExactCoverageTest, kTile, kCpu);

TEST_P(CoverageTest, AMeshInOnePathHasNoSeams) {
  Path path;
  for (const Path& triangle : mesh(8, 1)) path.append(triangle);
  fill(path, kRed);
  EXPECT_GE(alpha_range(draw()).first, 247);
}

TEST_P(CoverageTest, AnEvenOddNotchHasNoLineAcrossItsOpening) {
  const Node shape = fill(Path::rect({8, 8.5, 48, 40}).append(Path::rect({20, 8.5, 24, 20})), kRed);
  ASSERT_TRUE(scene_.set_fill(shape, Fill{.rule = FillRule::kEvenOdd}));
  const Image image = draw();
  EXPECT_EQ(pixel(image, 32, 8)[3], 0);
  EXPECT_NEAR(pixel(image, 12, 8)[3], 128, 1);
}

TEST_P(CoverageTest, ARetracedStrokeHasTheInkOfOne) {
  for (const int passes : {1, 2, 5, 40}) {
    Path path;
    for (int i = 0; i < passes; ++i) path.move_to({8, 10}).line_to({56, 46});
    const Node shape = stroke(path, {.width = 0.5});
    EXPECT_NEAR(ink(draw()), 30, 1.5) << passes;
    ASSERT_TRUE(scene_.remove(shape));
  }
}

TEST_P(ExactCoverageTest, AnOrbitThatIsTracedHundredsOfTimesHasTheInkOfOneTurn) {
  for (const bool antialias : {true, false}) {
    for (const int turns : {130, 256, 700}) {
      Path orbit;
      for (int turn = 0; turn < turns; ++turn) orbit.append(Path::circle({32, 32}, 24));
      const Node shape = stroke(orbit, {.width = 1.5});
      ASSERT_TRUE(scene_.set_antialias(shape, antialias));
      EXPECT_NEAR(ink(draw()), 2 * M_PI * 24 * 1.5, antialias ? 3 : 12) << turns << " turns";
      ASSERT_TRUE(scene_.remove(shape));
    }
  }
}

TEST_P(ExactCoverageTest, MovingTheViewByWholePixelsChangesNoTangledPixel) {
  Random random(6);
  Path scribble = Path().move_to({32, 32});
  for (int i = 0; i < 400; ++i) scribble.line_to({random.between(24, 40), random.between(24, 40)});
  stroke(scribble, {.width = 0.1});
  const Image near = draw();
  const Image far = renderer_.snapshot(scene_, {Transform::translate(4096, 0)}, 4096 + kSize, kSize).value();
  for (int i = 0; i < kSize * kSize; ++i)
    ASSERT_EQ(pixel(near, i % kSize, i / kSize), pixel(far, 4096 + i % kSize, i / kSize)) << i;
}

TEST_P(CoverageTest, TheShapesOfAClipAbutWithoutASeam) {
  const Node clip = scene_.add_clip(fill(kAll, kRed));
  scene_.add_shape(clip, Path::polygon(std::vector<Point>{{0, 0}, {20.3, 0}, {41.7, 64}, {0, 64}}));
  scene_.add_shape(clip, Path::polygon(std::vector<Point>{{64, 0}, {20.3, 0}, {41.7, 64}, {64, 64}}));
  EXPECT_GE(alpha_range(draw()).first, 247);
}

TEST_P(CoverageTest, AShapeTwiceInAClipCountsOnce) {
  const Node clip = scene_.add_clip(fill(kAll, kRed));
  for (int i = 0; i < 2; ++i) scene_.add_shape(clip, Path::circle({32, 32}, 20));
  EXPECT_NEAR(ink(draw()), 400 * std::numbers::pi, 5);
}

TEST_P(CoverageTest, ACrispShapeHasThePixelsWhoseCentresItCovers) {
  crisp(fill(Path::circle({32, 32}, 20.3), kRed));
  const Image image = draw();
  for (int i = 0; i < kSize * kSize; ++i) {
    const int y = i / kSize;
    const double outside = std::hypot(i % kSize - 31.5, y - 31.5) - 20.3;
    const int alpha = pixel(image, i % kSize, y)[3];
    ASSERT_TRUE(std::abs(outside) < 0.1 ? alpha % 255 == 0 : alpha == (outside < 0 ? 255 : 0)) << i;
  }
}

TEST_P(CoverageTest, CrispShapesThatTileThePlaneLeaveNoHole) {
  for (const Path& triangle : mesh(30, 2)) crisp(fill(triangle, kRed));
  for (const double zoom : {1.0, 1.7, 40.0})
    EXPECT_EQ(ink(draw(about_centre(zoom, 11))), kSize * kSize) << zoom;
}

TEST_P(CoverageTest, TranslucentCrispCellsTakeEachPixelOnce) {
  // Every edge runs through the centres of pixels.
  for (int i = 0; i < 81; ++i) {
    const int row = i / 9;
    crisp(fill(Path::rect({8 * (i % 9) - 3.5, 8 * row - 3.5, 8, 8}), kRed.with_alpha(0.4F)));
  }
  EXPECT_EQ(alpha_range(draw()), std::pair(102, 102));
}

TEST_P(CoverageTest, CrispBarsNarrowerThanAPixelAddUp) {
  for (int i = 0; i < 160; ++i) crisp(fill(Path::rect({8 + 0.3 * i, 16, 0.3, 32}), kRed));
  EXPECT_EQ(ink(draw()), 48 * 32);
}

TEST_P(CoverageTest, ACrispHairlineIsAPixelWideAndKeepsItsInk) {
  crisp(stroke(Path().move_to({8, 20.3}).line_to({56, 20.3}), {.width = 0.25}));
  const Image image = draw();
  EXPECT_NEAR(pixel(image, 32, 20)[3], 64, 1);
  EXPECT_NEAR(ink(image), 12, 0.3);
}

TEST_P(CoverageTest, ASeamlessMeshLetsNothingThroughAtAnyZoom) {
  const Node group = seamless_group();
  Random random(5);
  for (const Path& triangle : mesh(40, 3)) fill(triangle, random.color().with_alpha(1), group);
  for (const double zoom : {1.0, 1.3, 7.0, 300.0, 1e5})
    EXPECT_GE(alpha_range(draw(about_centre(zoom, 17))).first, 247) << zoom;
  // Dozens of cells share each pixel.
  EXPECT_GE(alpha_range(draw({Transform::scale(0.125)}, kSize / 8)).first, 247);
}

TEST_P(CoverageTest, ATranslucentSeamlessMeshIsEven) {
  const Node group = seamless_group();
  for (const Path& triangle : mesh(12, 4)) fill(triangle, kRed.with_alpha(0.4F), group);
  const auto [least, most] = alpha_range(draw());
  EXPECT_NEAR(least, 102, 8);
  EXPECT_NEAR(most, 102, 8);
}

TEST_P(CoverageTest, SeamlessShapesShareAPixelByTheirAreasUntilThatIsSwitchedOff) {
  const Node group = seamless_group();
  fill(Path::rect({0, 0, 20.5, 64}), kRed, group);
  fill(Path::rect({20.5, 0, 20, 64}), kBlue, scene_.add_group(group));
  const View on_green = {.background = kGreen};
  EXPECT_TRUE(is_near(pixel(draw(on_green), 20, 9), {128, 0, 128, 255}));
  EXPECT_TRUE(is_near(pixel(draw(on_green), 40, 9), {0, 128, 128, 255}));
  ASSERT_TRUE(scene_.set_seamless(group, false));
  EXPECT_TRUE(is_near(pixel(draw(on_green), 20, 9), {64, 64, 128, 255}));
  ASSERT_TRUE(scene_.set_seamless(group, true));
  EXPECT_TRUE(is_near(pixel(draw(on_green), 20, 9), {128, 0, 128, 255}));
}

TEST_P(CoverageTest, SeamlessShapesThatOverlapStillHideEachOther) {
  const Node group = seamless_group();
  fill(Path::rect({0, 0, 20.5, 32}), kRed, group);
  fill(Path::rect({0, 0, 20.5, 32}), kBlue, group);
  fill(Path::rect({0, 32, 64, 32}), kRed, group);
  fill(Path::rect({0, 32, 20.5, 32}), kBlue, group);
  const Image image = draw();
  EXPECT_TRUE(is_near(pixel(image, 20, 9), {0, 0, 255, 128}, 2));
  EXPECT_TRUE(is_near(pixel(image, 20, 40), {128, 0, 128, 255}));
}

}  // namespace
}  // namespace druse::test
