// Seeded random paths against the oracle.

#include <algorithm>
#include <cmath>
#include <vector>

#include "renderer/oracle.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

/// What 15 samples may miss in a pixel that holds three winding numbers or more.
constexpr double kSampledTolerance = 3.0 / 15;

std::vector<Point> random_polygon(Random& random) {
  std::vector<Point> points(3 + random.below(3));
  for (Point& point : points) point = random.point(kOracleSize);
  return points;
}

std::vector<Point> reversed(std::vector<Point> points) {
  std::ranges::reverse(points);
  return points;
}

bool is_among_plain_pixels(const std::vector<TruePixel>& pixels, int x, int y) {
  for (int row = std::max(y - 1, 0); row < std::min(y + 2, kOracleSize); ++row) {
    for (int column = std::max(x - 1, 0); column < std::min(x + 2, kOracleSize); ++column)
      if (!pixels[row * kOracleSize + column].is_plain()) return false;
  }
  return true;
}

/// `tolerance` is for plain edges. Of the other pixels one may stray: where coincident edges only clip the
/// corner of a tile, no sample shows what they are.
void expect_coverage(const Image& image, const std::vector<TruePixel>& expected, double tolerance) {
  int strays = 0;
  for (int i = 0; i < kOracleSize * kOracleSize; ++i) {
    const double error = std::abs(image.pixels[4 * i + 3] / 255.0 - expected[i].coverage);
    if (error <= tolerance) continue;
    ASSERT_FALSE(is_among_plain_pixels(expected, i % kOracleSize, i / kOracleSize))
        << error << " off at " << i % kOracleSize << ", " << i / kOracleSize;
    strays += error > kSampledTolerance ? 1 : 0;
  }
  EXPECT_LE(strays, 1);
}

class OracleTest : public BackendTest {
 protected:
  void expect_fill(const Path& path, FillRule rule, double tolerance) {
    const Node shape = scene_.add_shape(scene_.root(), path);
    ASSERT_TRUE(scene_.set_fill(shape, Fill{.rule = rule}));
    expect_coverage(draw(), true_pixels(path, rule), tolerance);
    ASSERT_TRUE(scene_.remove(shape));
  }
};

DRUSE_TEST_ON(OracleTest, kTile, kCpu);

TEST_P(OracleTest, RandomPolygonsCoverTheirExactArea) {
  for (std::uint32_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    expect_fill(Random(seed).path(kOracleSize, false), static_cast<FillRule>(seed % 2), 0.02);
  }
}

TEST_P(OracleTest, RandomCurvesCoverTheirAreaWithinTheFlatteningTolerance) {
  for (std::uint32_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    // Two edges may cross one pixel diagonally, each 0.055 px from its curve.
    expect_fill(Random(seed).path(kOracleSize), static_cast<FillRule>(seed % 2), 0.16);
  }
}

TEST_P(OracleTest, RepeatedContoursCoverWhatTheFillRuleSays) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::vector<Point> points = random_polygon(random);
    Path path;
    for (std::size_t copies = seed < 38 ? 2 + seed / 2 % 3 : 33; copies > 0; --copies)
      path.append(Path::polygon(points));
    expect_fill(path, static_cast<FillRule>(seed % 2), 0.02);
  }
}

TEST_P(OracleTest, HundredsOfRepeatsCoverWhatAFewDo) {
  std::uint32_t seed = 0;
  for (const int copies : {128, 200, 255, 256, 257, 512, 1001, 4096}) {
    for (const FillRule rule : {FillRule::kNonZero, FillRule::kEvenOdd}) {
      SCOPED_TRACE(testing::Message() << copies << " copies, seed " << ++seed);
      Random random(seed);
      const Path polygon = Path::polygon(random_polygon(random));
      Path many;
      Path few;
      for (int copy = 0; copy < copies; ++copy) many.append(polygon);
      for (int copy = 0; copy < 2 + copies % 2; ++copy) few.append(polygon);
      const Node shape = scene_.add_shape(scene_.root(), many);
      ASSERT_TRUE(scene_.set_fill(shape, Fill{.rule = rule}));
      expect_coverage(draw(), true_pixels(few, rule), 0.02);
      ASSERT_TRUE(scene_.remove(shape));
    }
  }
}

TEST_P(OracleTest, AnEdgeAmongHundredsOfWindingsFollowsTheEvenOddRule) {
  const Path frame = Path::rect({-20, 2, 82, 60});
  const Path triangle = Path::polygon(std::vector<Point>{{10.3, 10.3}, {55, 20}, {30.5, 55}});
  Path many;
  for (int copy = 0; copy < 300; ++copy) many.append(frame);
  for (int copy = 0; copy < 257; ++copy) many.append(triangle);
  ASSERT_TRUE(scene_.set_fill(scene_.add_shape(scene_.root(), many), Fill{.rule = FillRule::kEvenOdd}));
  expect_coverage(draw(), true_pixels(Path(triangle).append(triangle).append(triangle), FillRule::kEvenOdd),
                  0.02);
}

TEST_P(OracleTest, AContourAndItsReverseCancel) {
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::vector<Point> points = random_polygon(random);
    Path path = Path::polygon(points);
    path.append(Path::polygon(random_polygon(random))).append(Path::polygon(reversed(points)));
    expect_fill(path, static_cast<FillRule>(seed % 2), 0.02);
  }
}

TEST_P(OracleTest, TrianglesThatRetraceAnEdgeInEitherDirectionHaveNoSeam) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Point> triangle = {{}, random.point(kOracleSize), random.point(kOracleSize)};
    Path strip;
    for (int i = 0; i < 4; ++i) {
      triangle = {triangle[1], triangle[2], random.point(kOracleSize)};
      strip.append(Path::polygon(random.below(2) == 0 ? triangle : reversed(triangle)));
    }
    expect_fill(strip, static_cast<FillRule>(seed % 2), 0.02);
  }
}

TEST_P(OracleTest, CrossingHairlinesCoverTheirUnion) {
  Path star;
  Path outlines;
  for (int i = 0; i < 12; ++i) {
    const Transform turn = Transform::translate(32.5, 32.5) * Transform::rotate(15 * i);
    star.append(Path().move_to({-20, 0}).line_to({20, 0}).transformed(turn));
    outlines.append(Path::rect({-20, -0.05, 40, 0.1}).transformed(turn));
  }
  stroke(star, {.width = 0.1});
  expect_coverage(draw(), true_pixels(outlines, FillRule::kNonZero), 0.02);
}

TEST_P(OracleTest, TilesWithHundredsOfEdgesCoverTheirExactArea) {
  Random random(7);
  std::vector<Point> star;
  for (int i = 0; i < 1500; ++i) {
    const double radius = random.between(24, 38);
    star.push_back(
        {30 + radius * std::cos(i * 2 * M_PI / 1500), 34 + radius * std::sin(i * 2 * M_PI / 1500)});
  }
  expect_fill(Path::polygon(star), FillRule::kNonZero, 0.04);
}

TEST_P(OracleTest, RandomRoundStrokesCoverAllWithinHalfTheirWidth) {
  constexpr double kMargin =
      0.85;  // Half a pixel's diagonal, and the flattening of the curve and of the pen.
  for (std::uint32_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    Random random(seed);
    const Path path = random.path(kOracleSize, seed % 3 != 0);
    const double radius = random.between(1, 12);
    const Node shape = stroke(path, {.width = 2 * radius, .cap = LineCap::kRound, .join = LineJoin::kRound});
    const Image image = draw();
    std::vector<Edge> edges = edges_of(path, false);
    std::erase_if(edges, [](const Edge& edge) {
      return std::max(edge.from.x, edge.to.x) < -16 || std::min(edge.from.x, edge.to.x) > kOracleSize + 16 ||
             std::max(edge.from.y, edge.to.y) < -16 || std::min(edge.from.y, edge.to.y) > kOracleSize + 16;
    });
    for (int i = 0; i < kOracleSize * kOracleSize; i += 3) {
      const int x = i % kOracleSize;
      const int y = i / kOracleSize;
      const double distance = distance_to(edges, {x + 0.5, y + 0.5});
      if (std::abs(distance - radius) < kMargin) continue;
      ASSERT_NEAR(pixel(image, x, y)[3], distance < radius ? 255 : 0, 8)
          << "seed " << seed << " at " << x << ", " << y;
    }
    ASSERT_TRUE(scene_.remove(shape));
  }
}

TEST_P(OracleTest, HundredsOfDrawsInOneTileKeepTheirOrder) {
  Random random(3);
  std::vector<std::array<double, 3>> expected(kOracleSize * kOracleSize, {1, 1, 1});
  for (int i = 0; i < 700; ++i) {
    const int x = static_cast<int>(random.below(24));
    const int y = static_cast<int>(random.below(24));
    const int side = 1 + static_cast<int>(random.below(i < 350 ? 40 : 6));
    const Color color = random.color();
    fill(Path::rect(Rect::from_edges(x, y, x + side, y + side)), color);
    for (int at = 0; at < side * side; ++at) {
      auto& [red, green, blue] = expected[(y + at / side) * kOracleSize + x + at % side];
      red += (color.red - red) * color.alpha;
      green += (color.green - green) * color.alpha;
      blue += (color.blue - blue) * color.alpha;
    }
  }
  const Image image = draw({.background = kWhite});
  for (int i = 0; i < 3 * kOracleSize * kOracleSize; ++i)
    ASSERT_NEAR(image.pixels[i / 3 * 4 + i % 3], expected[i / 3][i % 3] * 255, 1) << i / 3;
}

}  // namespace
}  // namespace druse::test
