#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "geometry/bounds.h"
#include "geometry/curve.h"
#include "geometry/dash.h"
#include "geometry/flatten.h"
#include "geometry/measure.h"
#include "geometry/stroke_bounds.h"

namespace druse::geometry {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

void expect_near(Point actual, Point expected, double tolerance = 1e-9) {
  EXPECT_NEAR(actual.x, expected.x, tolerance);
  EXPECT_NEAR(actual.y, expected.y, tolerance);
}

void expect_near(const std::optional<Rect>& actual, const Rect& expected, double tolerance = 1e-9) {
  ASSERT_TRUE(actual);
  expect_near(Point{actual->x, actual->y}, {expected.x, expected.y}, tolerance);
  expect_near(Point{actual->right(), actual->bottom()}, {expected.right(), expected.bottom()}, tolerance);
}

/// Seeded quadratics, conics and cubics, each a path of its own.
std::vector<Path> random_curves() {
  std::mt19937 random(1);
  const auto point = [&] {
    return Point{static_cast<double>(random() % 100), static_cast<double>(random() % 100)};
  };
  std::vector<Path> paths(30);
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::array points = {point(), point(), point(), point()};
    Path& path = paths[index].move_to(points[0]);
    if (index % 3 == 0) path.quad_to(points[1], points[2]);
    if (index % 3 == 1) path.conic_to(points[1], points[2], 0.5);
    if (index % 3 == 2) path.cubic_to(points[1], points[2], points[3]);
  }
  return paths;
}

Segment only_curve(const Path& path) { return *++path.begin(); }

std::vector<Point> samples(const Segment& segment, int count) {
  std::vector<Point> points;
  for (int index = 0; index <= count; ++index) points.push_back(point_at(segment, 1.0 * index / count));
  return points;
}

TEST(Transform, ComposesInnerFirstAndInverts) {
  const Transform transform = Transform::translate(10, 0) * Transform::rotate(90) * Transform::scale(2, 3);
  EXPECT_EQ(transform.apply({1, 1}), (Point{7, 2}));
  expect_near(transform.inverse().value().apply({7, 2}), {1, 1});
  EXPECT_NEAR(transform.max_scale(), 3, 1e-12);
  EXPECT_EQ(transform.map_bounds({0, 0, 1, 1}), (Rect{7, 0, 3, 2}));
  EXPECT_FALSE(Transform::scale(0, 1).inverse());
  EXPECT_FALSE(Transform::translate(std::numeric_limits<double>::infinity(), 0).inverse());
  EXPECT_EQ(Transform::fit({0, 0, 2, 1}, {0, 0, 4, 4}), (Transform{2, 0, 0, 2, 0, 1}));
}

TEST(Rect, UnitesAndIntersects) {
  const Rect square = {0, 0, 2, 2};
  EXPECT_EQ(square.united({5, 1, 0, 0}), (Rect{0, 0, 5, 2}));
  EXPECT_EQ(square.intersected({1, 1, 5, 5}), (Rect{1, 1, 1, 1}));
  EXPECT_TRUE(square.intersected({3, 3, 1, 1}).empty());
}

TEST(Path, DrawingAfterACloseStartsWhereTheSubpathBegan) {
  EXPECT_TRUE(Path().move_to({1, 2}).line_to({3, 4}).close().line_to({5, 6}) ==
              Path().move_to({1, 2}).line_to({3, 4}).close().move_to({1, 2}).line_to({5, 6}));
  EXPECT_FALSE(Path().move_to({1, 2}).bounds());
}

TEST(Path, ArcsAreExactAndTheirRadiiGrowToFit) {
  const Path half = Path().move_to({-10, 0}).arc_to(1, 1, 0, false, true, {10, 0});
  expect_near(half.bounds(), {-10, -10, 20, 10});
  for (const Segment& segment : half) {
    if (segment.verb == Verb::kMove) continue;
    for (const Point point : samples(segment, 7)) EXPECT_NEAR(length(point), 10, 1e-12);
  }
  EXPECT_NEAR(length(Path().move_to({10, 0}).arc_to(10, 10, 0, true, false, {0, 10})), 15 * pi, 1e-6);
}

TEST(Path, BoundsAreTightUnderATransform) {
  const Transform transform = Transform::rotate(30) * Transform::scale(2, 1);
  for (const Path& path : random_curves()) {
    Bounds sampled;
    for (const Point point : samples(only_curve(path), 1000)) sampled.add(transform.apply(point));
    expect_near(path.bounds(transform), *sampled.rect(), 1e-3);
  }
}

TEST(Curve, PartsOfASegmentAddUpToIt) {
  for (const Path& path : random_curves()) {
    const Segment whole = only_curve(path);
    const SegmentMeasure measure(whole);
    EXPECT_NEAR(measure.length(), length(Path::polyline(samples(whole, 1000))), 1e-3 * measure.length());
    const double t = measure.parameter_at(measure.length() / 3);
    const Segment part = subsegment(whole, 0, t);
    expect_near(part.end(), point_at(whole, t));
    EXPECT_NEAR(length(part), measure.length() / 3, 1e-3 * measure.length());
  }
}

TEST(Curve, HasATangentWhereControlPointsCoincide) {
  const Segment curve = only_curve(Path().cubic_to({0, 0}, {0, 5}, {0, 5}));
  expect_near(tangent_at(curve, 0), {0, 1});
  expect_near(tangent_at(curve, 1), {0, 1});
}

TEST(Flatten, StaysWithinItsTolerance) {
  constexpr double kTolerance = 0.05;
  for (const Path& path : random_curves()) {
    const std::vector<Point> line = flatten(path, kTolerance).at(0).points;
    for (const Point point : samples(only_curve(path), 50)) {
      double nearest = std::numeric_limits<double>::infinity();
      for (std::size_t index = 1; index < line.size(); ++index) {
        const Point step = line[index] - line[index - 1];
        const double t = std::clamp(dot(point - line[index - 1], step) / dot(step, step), 0.0, 1.0);
        nearest = std::min(nearest, length(point - lerp(line[index - 1], line[index], t)));
      }
      EXPECT_LE(nearest, kTolerance);
    }
  }
}

TEST(PathMeasure, PassesOverMovesAndClampsToTheEnds) {
  const PathMeasure measure(Path().line_to({10, 0}).move_to({50, 50}).line_to({50, 60}));
  EXPECT_EQ(measure.length(), 20);
  expect_near(measure.position_at(15).point, {50, 55});
  expect_near(measure.position_at(15).tangent, {0, 1});
  expect_near(measure.position_at(-1).point, {0, 0});
  expect_near(measure.position_at(99).point, {50, 60});
  expect_near(PathMeasure(Path::circle({}, 1)).position_at(pi / 4).point, {1 / sqrt2, 1 / sqrt2}, 1e-6);
}

std::vector<double> dash_lengths(const Path& path, const StrokeStyle& style) {
  std::vector<double> lengths;
  for (const Polyline& line : flatten(dash(path, style), 1e-4))
    lengths.push_back(std::round(length(Path::polyline(line.points)) * 100) / 100);
  std::ranges::sort(lengths);
  return lengths;
}

TEST(Dash, FollowsItsPatternAndOffset) {
  using Lengths = std::vector<double>;
  const Path line = Path().line_to({10, 0});
  EXPECT_EQ(dash_lengths(line, {.dashes = {3}}), (Lengths{3, 3}));
  EXPECT_EQ(dash_lengths(line, {.dashes = {4, 1}, .dash_offset = 3}), (Lengths{1, 3, 4}));
  EXPECT_EQ(dash_lengths(line, {.dashes = {4, 1}, .dash_offset = -2}), (Lengths{1, 3, 4}));
  EXPECT_EQ(dash_lengths(line, {.dashes = {0, 4}}), Lengths{});
  EXPECT_EQ(dash_lengths(line, {.cap = LineCap::kRound, .dashes = {0, 4}}), (Lengths{0, 0, 0}));
  EXPECT_EQ(dash_lengths(Path::circle({}, 10), {.dashes = {20, 20}}), (Lengths{20, 20}));
  // The last dash of a closed subpath joins the first.
  EXPECT_EQ(dash_lengths(Path::rect({0, 0, 10, 10}), {.dashes = {12, 5}}), (Lengths{12, 18}));
}

TEST(Dash, AnInvalidPatternIsSolidAndAFineOneIsCountedFirst) {
  const Path line = Path().line_to({10, 0});
  for (const std::vector<double>& dashes : {std::vector<double>{}, {0, 0}, {3, -1}})
    EXPECT_TRUE(dash(line, {.dashes = dashes}) == line);
  EXPECT_GE(dash_count(line, {.dashes = {1e-9}}), 5e9);
}

TEST(StrokeBounds, IncludeCapsAndJoins) {
  const Path line = Path().line_to({10, 0});
  expect_near(stroke_bounds(line, {.width = 2}), {0, -1, 10, 2});
  expect_near(stroke_bounds(line, {.width = 2, .cap = LineCap::kSquare}), {-1, -1, 12, 2});
  expect_near(stroke_bounds(line, {.width = 2}, Transform::scale(3)), {0, -3, 30, 6});
  expect_near(stroke_bounds(line, {.width = 2, .non_scaling = true}, Transform::scale(3)), {0, -1, 30, 2});
  expect_near(stroke_bounds(Path::circle({}, 5), {.width = 2}), {-6, -6, 12, 12});

  const Path corner = Path().move_to({-10, 10}).line_to({0, 0}).line_to({10, 10});
  EXPECT_NEAR(stroke_bounds(corner, {.width = 2})->y, -sqrt2, 1e-9);
  EXPECT_NEAR(stroke_bounds(corner, {.width = 2, .join = LineJoin::kRound})->y, -1, 1e-9);
  EXPECT_NEAR(stroke_bounds(corner, {.width = 2, .miter_limit = 1.4})->y, -1 / sqrt2, 1e-9);
}

}  // namespace
}  // namespace druse::geometry
