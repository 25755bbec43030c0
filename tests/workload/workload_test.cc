#include "druse/workload.h"

#include <gtest/gtest.h>

#include <vector>

#include "allocation_counter.h"

namespace druse {
namespace {

/// 25 black squares in a turned and scaled group, after a hidden one.
class WorkloadTest : public testing::Test {
 protected:
  WorkloadTest() {
    EXPECT_TRUE(scene.set_visible(scene.add_shape(scene.root(), Path::rect({0, 0, 1, 1})), false));
    const Node group = scene.add_group(scene.root());
    EXPECT_TRUE(scene.set_transform(group, Transform::rotate(90) * Transform::scale(4)));
    for (Node& shape : shapes) shape = scene.add_shape(group, Path::rect({0, 0, 1, 1}));
  }

  Workload start(WorkloadKind kind) { return {kind, scene, view, {200, 100}}; }

  std::vector<std::size_t> moved() const {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      if (scene.transform(shapes[index]) != Transform{}) indices.push_back(index);
    }
    return indices;
  }

  Scene scene;
  std::vector<Node> shapes = std::vector<Node>(25);
  View view = {Transform::scale(2)};
};

TEST_F(WorkloadTest, PanMovesByItsStepAndRepeats) {
  Workload pan = start(WorkloadKind::kPan);
  pan.advance(10);
  const View tenth = pan.view();
  EXPECT_DOUBLE_EQ(tenth.transform.e, 3.7);
  EXPECT_DOUBLE_EQ(tenth.transform.f, 2.3);
  pan.advance(Workload::kPeriodFrames);
  EXPECT_EQ(pan.view(), tenth);
}

TEST_F(WorkloadTest, ZoomGoesToEightTimesAboutTheCentreAndBack) {
  Workload zoom = start(WorkloadKind::kZoom);
  zoom.seek(20);
  EXPECT_EQ(zoom.view().transform.a, 16);
  EXPECT_EQ(zoom.view().transform.apply({50, 25}), (Point{100, 50}));
  zoom.seek(30);
  EXPECT_DOUBLE_EQ(zoom.view().transform.determinant(), 4 * 8);
  zoom.seek(40);
  EXPECT_EQ(zoom.view(), view);
}

TEST_F(WorkloadTest, DragMovesTheMiddleShapeThreePixelsOnTheTarget) {
  Workload drag = start(WorkloadKind::kDrag);
  drag.advance();
  EXPECT_EQ(moved(), std::vector<std::size_t>{12});
  EXPECT_EQ((view.transform * scene.world_transform(shapes[12])).apply({}), (Point{3, 0}));
  EXPECT_EQ(*scene.fill(shapes[12]), Fill{});
}

TEST_F(WorkloadTest, AnimateEditsEveryTenthShapeAndPutsThemBack) {
  {
    Workload animate = start(WorkloadKind::kAnimate);
    animate.advance();
    const Fill first = *scene.fill(shapes[10]);
    animate.advance();
    EXPECT_EQ(moved(), (std::vector<std::size_t>{0, 10, 20}));
    EXPECT_NE(*scene.fill(shapes[10]), first);
    EXPECT_EQ(*scene.fill(shapes[11]), Fill{});
  }
  EXPECT_TRUE(moved().empty());
  EXPECT_EQ(*scene.fill(shapes[10]), Fill{});
}

TEST_F(WorkloadTest, FramesAllocateNothing) {
  for (const WorkloadKind kind : kWorkloadKinds) {
    Workload workload = start(kind);
    const std::uint64_t before = heap_allocations();
    for (std::uint32_t frame = 0; frame < 2 * Workload::kPeriodFrames; ++frame) workload.advance();
    EXPECT_EQ(heap_allocations(), before) << to_string(kind);
  }
}

}  // namespace
}  // namespace druse
