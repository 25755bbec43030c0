// Seeded random paths against slow, obvious arithmetic that knows nothing of tiles.

#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry/flatten.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

constexpr int kOracleSize = 64;

struct Edge {
  Point from;
  Point to;
};

std::vector<Edge> edges_of(const Path& path, bool close_all) {
  std::vector<Edge> edges;
  for (const geometry::Polyline& line : geometry::flatten(path, 0.01)) {
    for (std::size_t i = 1; i < line.points.size(); ++i)
      edges.push_back({line.points[i - 1], line.points[i]});
    if (close_all || line.closed) edges.push_back({line.points.back(), line.points.front()});
  }
  return edges;
}

/// The mean winding number of each pixel: exact across, and summed over many scan lines down.
std::vector<double> mean_windings(const Path& path) {
  constexpr int kLines = 256;
  std::vector<double> means(kOracleSize * kOracleSize);
  for (const auto [from, to] : edges_of(path, true)) {
    const double top = std::clamp(std::min(from.y, to.y), 0.0, double{kOracleSize});
    const double bottom = std::clamp(std::max(from.y, to.y), 0.0, double{kOracleSize});
    const double share = (to.y > from.y ? 1.0 : -1.0) / kLines;
    for (int line = static_cast<int>(std::ceil(top * kLines - 0.5)); line + 0.5 < bottom * kLines; ++line) {
      const double x =
          std::max(from.x + ((line + 0.5) / kLines - from.y) * (to.x - from.x) / (to.y - from.y), 0.0);
      const int column = static_cast<int>(std::min(x, double{kOracleSize}));
      if (column < kOracleSize) means[line / kLines * kOracleSize + column] += share * (column + 1 - x);
      if (column + 1 < kOracleSize) means[line / kLines * kOracleSize + column + 1] += share * (x - column);
    }
  }
  for (int i = 0; i < kOracleSize * kOracleSize; ++i) means[i] += i % kOracleSize != 0 ? means[i - 1] : 0;
  return means;
}

double coverage(double winding, FillRule rule) {
  return rule == FillRule::kNonZero ? std::min(std::abs(winding), 1.0) : std::abs(std::remainder(winding, 2));
}

double distance_to(const std::vector<Edge>& edges, Point point) {
  double least = INFINITY;
  for (const Edge& edge : edges) {
    const double dx = edge.to.x - edge.from.x;
    const double dy = edge.to.y - edge.from.y;
    const double x = point.x - edge.from.x;
    const double y = point.y - edge.from.y;
    double t = (x * dx + y * dy) / (dx * dx + dy * dy + 1e-300);
    t = t < 0 ? 0 : t > 1 ? 1 : t;
    const double squared = (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy);
    if (squared < least) least = squared;
  }
  return std::sqrt(least);
}

class OracleTest : public RenderTest {
 protected:
  void expect_fill(const Path& path, FillRule rule, double tolerance) {
    const Node shape = scene_.add_shape(scene_.root(), path);
    ASSERT_TRUE(scene_.set_fill(shape, Fill{.rule = rule}));
    const Image image = draw();
    const std::vector<double> windings = mean_windings(path);
    for (int i = 0; i < kOracleSize * kOracleSize; ++i) {
      ASSERT_NEAR(image.pixels[4 * i + 3] / 255.0, coverage(windings[i], rule), tolerance)
          << "at " << i % kOracleSize << ", " << i / kOracleSize;
    }
    ASSERT_TRUE(scene_.remove(shape));
  }
};

TEST_F(OracleTest, RandomPolygonsCoverTheirExactArea) {
  for (std::uint32_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    expect_fill(Random(seed).path(kOracleSize, false), static_cast<FillRule>(seed % 2), 0.02);
  }
}

TEST_F(OracleTest, RandomCurvesCoverTheirAreaWithinTheFlatteningTolerance) {
  for (std::uint32_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    // Two edges may cross one pixel diagonally, each 0.055 px from its curve.
    expect_fill(Random(seed).path(kOracleSize), static_cast<FillRule>(seed % 2), 0.16);
  }
}

TEST_F(OracleTest, TilesWithHundredsOfEdgesCoverTheirExactArea) {
  Random random(7);
  std::vector<Point> star;
  for (int i = 0; i < 1500; ++i) {
    const double radius = random.between(24, 38);
    star.push_back(
        {30 + radius * std::cos(i * 2 * M_PI / 1500), 34 + radius * std::sin(i * 2 * M_PI / 1500)});
  }
  expect_fill(Path::polygon(star), FillRule::kNonZero, 0.04);
}

TEST_F(OracleTest, RandomRoundStrokesCoverAllWithinHalfTheirWidth) {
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

TEST_F(OracleTest, HundredsOfDrawsInOneTileKeepTheirOrder) {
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
