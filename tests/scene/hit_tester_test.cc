#include "druse/hit_tester.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include "allocation_counter.h"

namespace druse {
namespace {

using Nodes = std::vector<Node>;

class Hits : public testing::Test {
 protected:
  Node add(const Path& path) { return scene_.add_shape(scene_.root(), path); }
  Node add_stroke(const Path& path, const StrokeStyle& style) {
    const Node shape = add(path);
    scene_.set_fill(shape, std::nullopt).value();
    scene_.set_stroke(shape, Stroke{.style = style}).value();
    return shape;
  }
  bool hit(Point point, const HitOptions& options = {}) { return bool(tester_.at(point, options)); }
  Nodes in_box(const Rect& box, BoxRule rule) {
    Nodes found;
    tester_.in_box(box, rule, found);
    return found;
  }

  Scene scene_;
  HitTester tester_{scene_};
};

TEST_F(Hits, FillsFollowTheirCurvesAndTheirRule) {
  const Node ring = add(Path::circle({0, 0}, 10).append(Path::circle({0, 0}, 5)));
  EXPECT_TRUE(hit({7.06, 7.06}));
  EXPECT_FALSE(hit({7.08, 7.08}));
  EXPECT_TRUE(hit({0, 0}));
  scene_.set_fill(ring, Fill{.rule = FillRule::kEvenOdd}).value();
  EXPECT_FALSE(hit({0, 0}));
  EXPECT_FALSE(hit({NAN, 7}));
}

TEST_F(Hits, StrokesHaveTheirWidthCapsJoinsAndDashes) {
  const Node corner = add_stroke(Path().move_to({0, 0}).line_to({20, 0}).line_to({20, 20}), {.width = 4});
  EXPECT_TRUE(hit({10, 1.9}));
  EXPECT_FALSE(hit({10, 2.1}));
  EXPECT_FALSE(hit({-0.1, 0}));
  EXPECT_TRUE(hit({21.9, -1.9}));
  scene_.set_stroke(corner, Stroke{.style = {4, LineCap::kSquare, LineJoin::kRound, 4, {6, 6}, 0}}).value();
  EXPECT_TRUE(hit({-1.9, 0}));
  EXPECT_FALSE(hit({9, 0}));
}

TEST_F(Hits, ToleranceAndNonScalingStrokesAreInTheSpaceOfTheQuestion) {
  const Node wire = add_stroke(Path().move_to({0, 0}).line_to({10, 0}), {.width = 2});
  const Transform view = Transform::scale(100, 10);
  EXPECT_TRUE(hit({500, 12.9}, {view, 3}));
  EXPECT_FALSE(hit({500, 13.1}, {view, 3}));
  scene_.set_stroke(wire, Stroke{.style = {.width = 2, .non_scaling = true}}).value();
  EXPECT_TRUE(hit({500, 1.9}, {view, 0, 2}));
  EXPECT_FALSE(hit({500, 1.1}, {view}));
}

TEST_F(Hits, ClipsAndVisibilityCountAndOpacityDoesNot) {
  const Node group = scene_.add_group(scene_.root());
  const Node shape = scene_.add_shape(group, Path::rect({0, 0, 10, 10}));
  scene_.set_opacity(shape, 0).value();
  EXPECT_TRUE(hit({9, 9}));
  const Node window = scene_.add_shape(scene_.add_clip(group), Path::rect({0, 0, 5, 5}));
  scene_.set_transform(window, Transform::translate(2, 2)).value();
  EXPECT_FALSE(hit({9, 9}));
  EXPECT_TRUE(hit({6, 6}));
  scene_.add_shape(scene_.add_clip(window), Path::rect({0, 0, 2, 2}));
  EXPECT_FALSE(hit({6, 6}));
  EXPECT_TRUE(hit({3, 3}));
  scene_.set_visible(group, false).value();
  EXPECT_FALSE(hit({3, 3}));
}

TEST_F(Hits, AHitAreaStandsInPlaceOfThePaint) {
  const Node disc = add(Path::circle({0, 0}, 10));
  scene_.set_hit_area(disc, HitArea{.stroke = StrokeStyle{.width = 10}}).value();
  EXPECT_FALSE(hit({0, 0}));
  EXPECT_TRUE(hit({14, 0}));
  scene_.set_hit_area(disc, HitArea{.bounding_box = true}).value();
  EXPECT_TRUE(hit({9.9, 9.9}));
  scene_.set_hit_area(disc, HitArea{}).value();
  EXPECT_FALSE(hit({9, 0}));
  scene_.set_hit_area(disc, std::nullopt).value();
  EXPECT_TRUE(hit({9, 0}));
}

TEST_F(Hits, ABoxTakesWhatItTouchesOrContains) {
  const Node disc = add(Path::circle({0, 0}, 10));
  const Node line = add_stroke(Path().move_to({-20, -20}).line_to({20, 20}), {.width = 2});
  EXPECT_EQ(in_box({-11, -11, 22, 22}, BoxRule::kTouches), (Nodes{line, disc}));
  EXPECT_EQ(in_box({11, 11, -22, -22}, BoxRule::kContains), Nodes{disc});
  EXPECT_EQ(in_box({-20.5, -20.5, 41, 41}, BoxRule::kContains), Nodes{disc});
  EXPECT_EQ(in_box({8, -10, 2, 2}, BoxRule::kTouches), Nodes{});
  EXPECT_EQ(in_box({3, -5, 1, 1}, BoxRule::kTouches), Nodes{disc});
  EXPECT_EQ(in_box({-30, 15, 60, 0.1}, BoxRule::kTouches), Nodes{line});
}

TEST_F(Hits, DraggingAndAskingAllocateNothingAndATesterMayOutliveItsScene) {
  Nodes shapes;
  for (int i = 0; i < 500; ++i) shapes.push_back(add(Path::rect({i * 2.0, 0, 1, 1})));
  const auto drag = [&] {
    for (int step = 0; step < 100; ++step) {
      scene_.set_transform(shapes[0], Transform::translate(step * 9, 5)).value();
      EXPECT_TRUE(tester_.at({step * 9 + 0.5, 5.5}) == shapes[0]);
    }
  };
  drag();
  const std::uint64_t before = heap_allocations();
  drag();
  EXPECT_EQ(heap_allocations(), before);
  scene_ = Scene();
  EXPECT_FALSE(hit({2.5, 0.5}));
}

/// Every shape is a disc of radius 20 about its origin.
double distance_to_edge(const Scene& scene, Node disc, Point point) {
  const Point local = scene.world_transform(disc).inverse()->apply(point);
  return std::hypot(local.x, local.y) - 20;
}

void discs_at(const Scene& scene, Node node, Point point, Nodes& found) {
  if (!scene.visible(node)) return;
  if (scene.is_shape(node) && distance_to_edge(scene, node, point) <= 0) found.insert(found.begin(), node);
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child)) {
    discs_at(scene, child, point, found);
  }
}

TEST_F(Hits, AfterAnyEditsTheIndexAgreesWithAWalkOfTheScene) {
  std::mt19937 random(7);
  const auto place = [&] {
    return Point{std::uniform_real_distribution(-60.0, 60.0)(random), random() % 999 / 9.7 - 50};
  };
  Nodes nodes = {scene_.root()};
  std::size_t hits = 0;
  for (int round = 0; round < 400; ++round) {
    for (int edits = round % 50 == 49 ? 80 : 1 + round % 5; edits > 0; --edits) {
      Node node = nodes[random() % nodes.size()];
      const unsigned kind = round % 50 == 49 ? 0 : random() % 10;
      if (kind == 0) node = scene_.next_sibling(scene_.first_child(scene_.root()));
      if (kind < 5) {
        // Many insertions at one place use up the room between two places in the paint order.
        const Node before = kind == 0 || scene_.is_shape(node) ? node : Node{};
        const Node parent = before ? scene_.parent(node) : node ? node : scene_.root();
        node = kind == 4 ? scene_.add_group(parent, before)
                         : scene_.add_shape(parent, Path::circle({}, 20), before);
        nodes.push_back(node);
        if (kind == 0) hit({});
      }
      if (kind < 8)
        scene_.set_transform(node, Transform::translate(place().x, place().y) * Transform::rotate(round))
            .value();
      if (kind == 8 && node != scene_.root()) scene_.set_visible(node, !scene_.visible(node)).value();
      if (kind == 9) {
        EXPECT_EQ(scene_.remove(node).has_value(), node != scene_.root());
      }
      std::erase_if(nodes, [&](Node kept) { return !scene_.contains(kept); });
    }
    const Point point = scene_.transform(scene_.root()).apply(place());
    Nodes expected;
    Nodes found;
    discs_at(scene_, scene_.root(), point, expected);
    tester_.all_at(point, found);
    ASSERT_EQ(tester_.at(point), found.empty() ? Node{} : found.front());
    // Curves are followed to a hundredth.
    const auto on_edge = [&](Node disc) { return std::abs(distance_to_edge(scene_, disc, point)) < 0.01; };
    std::erase_if(found, on_edge);
    std::erase_if(expected, on_edge);
    ASSERT_EQ(found, expected) << "round " << round;
    hits += found.size();
  }
  EXPECT_GT(hits, 1000U);
}

}  // namespace
}  // namespace druse
