#include "geometry/stroke.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "geometry/curve.h"
#include "geometry/flatten.h"

namespace druse::geometry {
namespace {

constexpr double kTolerance = 1e-3;

template <typename Visit>
void for_each_line(const std::vector<Polyline>& polylines, Visit visit) {
  for (const auto& [points, closed] : polylines) {
    for (std::size_t i = 1; i < points.size(); ++i) visit(points[i - 1], points[i]);
    if (closed) visit(points.back(), points.front());
  }
}

double area_of(const Path& path, const StrokeStyle& style) {
  double area = 0;
  for_each_line(flatten(stroke(path, style, kTolerance), kTolerance),
                [&](Point from, Point to) { area += cross(from, to) / 2; });
  return std::abs(area);
}

TEST(Stroke, CapsAndJoinsHaveTheirAreas) {
  const Path line = Path().move_to({0, 0}).line_to({30, 40});
  EXPECT_NEAR(area_of(line, {.width = 4}), 200, 1e-9);
  EXPECT_NEAR(area_of(line, {.width = 4, .cap = LineCap::kSquare}), 216, 1e-9);
  EXPECT_NEAR(area_of(line, {.width = 4, .cap = LineCap::kRound}), 200 + 4 * std::numbers::pi, 0.02);
  EXPECT_NEAR(area_of(line, {.width = 4, .dashes = {5, 5}}), 100, 1e-6);

  const Path square = Path::rect({0, 0, 10, 10});
  EXPECT_NEAR(area_of(square, {.width = 2}), 80, 1e-9);
  EXPECT_NEAR(area_of(square, {.width = 2, .join = LineJoin::kBevel}), 78, 1e-9);
  EXPECT_NEAR(area_of(square, {.width = 2, .miter_limit = 1.4}), 78, 1e-9);
  EXPECT_NEAR(area_of(square, {.width = 2, .join = LineJoin::kRound}), 76 + std::numbers::pi, 0.02);
  EXPECT_NEAR(area_of(square, {.width = 2, .join = LineJoin::kMiterClip, .miter_limit = 1.2}),
              80 - 4 * std::pow(std::numbers::sqrt2 - 1.2, 2), 1e-9);
  EXPECT_NEAR(area_of(Path::circle({}, 10), {.width = 2}), 40 * std::numbers::pi, 0.1);
}

TEST(Stroke, ASubpathOfNoLengthIsItsCaps) {
  const Path dot = Path().move_to({5, 5}).close();
  EXPECT_TRUE(stroke(dot, {.width = 2}, kTolerance).empty());
  EXPECT_EQ(stroke(dot, {.width = 2, .cap = LineCap::kSquare}, kTolerance).bounds(), (Rect{4, 4, 2, 2}));
  EXPECT_TRUE(stroke(Path().move_to({5, 5}), {.width = 2, .cap = LineCap::kRound}, kTolerance).empty());
}

TEST(Stroke, ATinyHandleDoesNotTurnACap) {
  const Path line = Path().move_to({0, 0}).cubic_to({0, 0.01}, {100, 0.01}, {100, 0});
  const Rect box = *stroke(line, {.width = 20}, kTolerance).bounds();
  EXPECT_NEAR(box.x, 0, 0.01);
  EXPECT_NEAR(box.right(), 100, 0.01);
}

TEST(Stroke, ARoundPenCoversWhatIsWithinItsRadius) {
  std::mt19937 random(7);
  const auto point = [&] {
    return Point{static_cast<double>(random() % 40), static_cast<double>(random() % 40)};
  };
  for (int round = 0; round < 40; ++round) {
    Path path = Path().move_to(point()).cubic_to(point(), point(), point()).line_to(point());
    path.quad_to(point(), point());
    if (round % 2 == 0) path.close();
    const double radius = 0.5 + round % 12;
    const auto center = flatten(path, 0.01);
    const auto outline = flatten(
        stroke(path, {.width = 2 * radius, .cap = LineCap::kRound, .join = LineJoin::kRound}, 0.01), 0.01);
    for (int sample = 0; sample < 100; ++sample) {
      const Point at = point() * 1.3 - Point{5.123, 5.456};
      double distance = 1e9;
      for_each_line(center, [&](Point from, Point to) {
        const double t = from == to ? 0 : dot(at - from, to - from) / dot(to - from, to - from);
        distance = std::min(distance, length(lerp(from, to, std::clamp(t, 0.0, 1.0)) - at));
      });
      int winding = 0;
      for_each_line(outline, [&](Point from, Point to) {
        const bool down = to.y > at.y;
        if ((from.y > at.y) != down && (cross(to - from, at - from) > 0) == down) winding += down ? 1 : -1;
      });
      if (std::abs(distance - radius) < 0.05) continue;
      ASSERT_EQ(winding != 0, distance < radius) << "round " << round << " at " << at.x << ", " << at.y;
    }
  }
}

}  // namespace
}  // namespace druse::geometry
