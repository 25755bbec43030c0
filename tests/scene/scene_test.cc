#include "druse/scene.h"

#include <gtest/gtest.h>

#include <vector>

#include "allocation_counter.h"
#include "druse/filter.h"
#include "scene/store.h"

namespace druse {
namespace {

const Path kSquare = Path::rect({0, 0, 10, 10});

std::vector<Node> children(const Scene& scene, Node parent) {
  std::vector<Node> found;
  for (Node child = scene.first_child(parent); child; child = scene.next_sibling(child))
    found.push_back(child);
  return found;
}

TEST(Scene, KeepsSiblingsInPaintOrder) {
  Scene scene;
  const Node a = scene.add_group(scene.root());
  const Node c = scene.add_shape(scene.root(), kSquare);
  const Node b = scene.add_group(scene.root(), c);
  scene.add_clip(scene.root());
  EXPECT_EQ(children(scene, scene.root()), (std::vector{a, b, c}));
  ASSERT_TRUE(scene.remove(b));
  EXPECT_EQ(children(scene, scene.root()), (std::vector{a, c}));
  EXPECT_FALSE(scene.add_group(c));
  EXPECT_FALSE(scene.add_group(a, c));
  EXPECT_FALSE(scene.remove(scene.root()));
}

TEST(Scene, AHandleToARemovedNodeFailsEvenWhenItsPlaceIsReused) {
  Scene scene;
  const Node group = scene.add_group(scene.root());
  const Node shape = scene.add_shape(group, kSquare);
  const Node mask = scene.add_mask(shape);
  ASSERT_TRUE(scene.remove(group));
  for (int i = 0; i < 8; ++i) scene.add_shape(scene.root(), kSquare);
  for (const Node stale : {group, shape, mask}) {
    EXPECT_FALSE(scene.contains(stale));
    EXPECT_EQ(scene.set_opacity(stale, 0.5).error().code, ErrorCode::kInvalidArgument);
    EXPECT_EQ(scene.path(stale), nullptr);
  }
}

TEST(Scene, SharedGeometryChangesTogetherUntilAShapeTakesAPathOfItsOwn) {
  Scene scene;
  const Geometry shared = scene.add_geometry(kSquare);
  const Node a = scene.add_shape(scene.root(), shared);
  const Node b = scene.add_shape(scene.root(), shared);
  ASSERT_TRUE(scene.release(shared));
  const Path circle = Path::circle({}, 3);
  ASSERT_TRUE(scene.set_path(shared, circle));
  EXPECT_EQ(*scene.path(b), circle);
  ASSERT_TRUE(scene.set_path(a, kSquare));
  EXPECT_EQ(*scene.path(b), circle);
  ASSERT_TRUE(scene.remove(b));
  EXPECT_FALSE(scene.set_path(shared, kSquare));
}

TEST(Scene, SmallPathsAndTypedSettersNeedNoHeap) {
  Scene scene;
  const Node shape = scene.add_shape(scene.root(), kSquare);
  scene.store().changes().catch_up();
  const std::uint64_t before = heap_allocations();
  Path path;
  path.move_to({});
  for (int i = 0; i < 4; ++i) path.cubic_to({1, 2}, {3, 4}, {5.0 * i, 6});
  const bool done = scene.set_path(shape, path.close()) && scene.set_transform(shape, Transform::scale(2)) &&
                    scene.set_fill_color(shape, Color::rgb(0x123456)) && scene.set_opacity(shape, 0.5);
  EXPECT_EQ(heap_allocations(), before);
  EXPECT_TRUE(done);
}

TEST(Scene, BoundsFollowTransformsStrokesAndFilters) {
  Scene scene;
  const Node group = scene.add_group(scene.root());
  const Node shape = scene.add_shape(group, kSquare);
  ASSERT_TRUE(scene.set_transform(shape, Transform::translate(5, 0)) &&
              scene.set_stroke(shape, Stroke{.style = {.width = 2}}));
  ASSERT_TRUE(scene.set_visible(scene.add_shape(group, Path::circle({}, 99)), false));
  EXPECT_EQ(scene.bounds(group), (Rect{5, 0, 10, 10}));
  EXPECT_EQ(scene.stroke_bounds(group, Transform::scale(2)), (Rect{8, -2, 24, 24}));
  EXPECT_FALSE(scene.has_filters_or_patterns());
  ASSERT_TRUE(scene.set_filter(shape, std::make_shared<Filter>(Rect{-5, -5, 30, 20})));
  EXPECT_EQ(scene.painted_bounds(group), (Rect{0, -5, 30, 20}));
  EXPECT_TRUE(scene.has_filters_or_patterns());
}

}  // namespace
}  // namespace druse
