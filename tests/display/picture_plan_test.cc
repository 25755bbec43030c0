#include "display/picture_plan.h"

#include <vector>

#include "display/list_rig.h"

namespace druse::display {
namespace {

class PicturePlanTest : public ListTest {
 protected:
  Node add_blurred(double x, Node parent = {}) {
    return filtered(square({x + 10, 10, 20, 20}, parent), {x, 0, 40, 40}, fe::GaussianBlur{{2, 2}});
  }

  /// Plans a frame of 256 px a side, and returns how many surfaces it draws.
  std::size_t surfaces_drawn(PicturePlan& plan, const View& view = {}) {
    list_.update();
    plan.plan(view, 256, 256).value();
    std::size_t count = 0;
    for (const Batch& batch : plan.batches()) count += batch.draw_count;
    return count;
  }

  PicturePlan plan_{list_, {}};
};

TEST_F(PicturePlanTest, APictureIsDrawnAgainOnlyForItsOwnEditsOrANewScale) {
  const Node first = add_blurred(0);
  add_blurred(50);
  const Node plain = square({0, 100, 9, 9});
  EXPECT_EQ(surfaces_drawn(plan_), 2);
  EXPECT_EQ(plan_.batches().size(), 1);
  EXPECT_EQ(surfaces_drawn(plan_), 0);
  EXPECT_EQ(surfaces_drawn(plan_, {Transform::translate(7, 3)}), 0);
  scene_.set_fill_color(plain, Color::rgb(0xff0000)).value();
  EXPECT_EQ(surfaces_drawn(plan_), 0);
  scene_.set_fill_color(first, Color::rgb(0xff0000)).value();
  EXPECT_EQ(surfaces_drawn(plan_), 1);
  EXPECT_EQ(surfaces_drawn(plan_, {Transform::scale(2)}), 2);
}

TEST_F(PicturePlanTest, WhatCannotBeSeenGetsNoPicture) {
  add_blurred(1000);
  scene_.set_visible(add_blurred(0), false).value();
  EXPECT_EQ(surfaces_drawn(plan_), 0);
  EXPECT_EQ(plan_.atlas_size().bytes(), 0);
  EXPECT_EQ(surfaces_drawn(plan_, {Transform::translate(-900, 0)}), 1);
}

TEST_F(PicturePlanTest, APictureIsDrawnInABatchBeforeAnyThatShowsIt) {
  const Node outer = filtered(group(), {0, 0, 100, 100}, fe::Offset{{5, 0}});
  const Node inner = add_blurred(0, outer);
  EXPECT_EQ(surfaces_drawn(plan_), 2);
  ASSERT_EQ(plan_.batches().size(), 2);
  EXPECT_EQ(plan_.draws(plan_.batches()[0])[0].offscreen, item(inner).filter);
  EXPECT_EQ(plan_.draws(plan_.batches()[1])[0].offscreen, item(outer).filter);
}

TEST_F(PicturePlanTest, SurfacesAndPicturesEachHaveAPlaceOfTheirOwn) {
  for (int i = 0; i < 40; ++i) add_blurred(5.0 * i);
  ASSERT_EQ(surfaces_drawn(plan_), 40);
  const auto expect_apart = [](const std::vector<filter::PixelRect>& boxes, const AtlasSize& size) {
    ASSERT_EQ(boxes.size(), 40);
    const filter::PixelRect whole = {0, 0, static_cast<int>(size.width), static_cast<int>(size.height)};
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      EXPECT_TRUE(!boxes[i].empty() && whole.contains(boxes[i]));
      for (std::size_t j = 0; j < i; ++j) EXPECT_TRUE(boxes[i].intersected(boxes[j]).empty());
    }
  };
  std::vector<filter::PixelRect> boxes;
  for (const SurfaceDraw& draw : plan_.draws(plan_.batches()[0])) boxes.push_back(draw.box);
  expect_apart(boxes, plan_.canvas_size());
  boxes.clear();
  for (const PictureBinding& binding : plan_.bindings()) {
    const Picture& picture = plan_.picture(binding.picture);
    const filter::Slot slot = picture.slot.value();
    boxes.push_back(picture.area.moved(static_cast<int>(slot.x) - picture.area.left,
                                       static_cast<int>(slot.y) - picture.area.top));
  }
  expect_apart(boxes, plan_.atlas_size());
}

TEST_F(PicturePlanTest, ShapesShareAPatternsCellAtThePixelsScale) {
  const Node cell = scene_.add_pattern();
  square({0, 0, 4, 4}, cell);
  for (const double x : {0, 40})
    scene_.set_fill(square({x, 0, 32, 32}), Fill{PatternPaint{cell, {8, 8}}}).value();
  EXPECT_EQ(surfaces_drawn(plan_, {Transform::scale(3)}), 1);
  ASSERT_EQ(plan_.bindings().size(), 2);
  EXPECT_EQ(plan_.bindings()[0].picture, plan_.bindings()[1].picture);
  EXPECT_EQ(plan_.picture(plan_.bindings()[0].picture).period.width(), 24);
}

TEST_F(PicturePlanTest, AFrameThatMayNeverRunIsRepeatedUntilOneIsConfirmed) {
  add_blurred(0);
  PicturePlan doubting(list_, {}, true);
  EXPECT_EQ(surfaces_drawn(doubting), 1);
  EXPECT_EQ(surfaces_drawn(doubting), 1);
  doubting.confirm(doubting.frame());
  EXPECT_EQ(surfaces_drawn(doubting), 0);
}

TEST_F(PicturePlanTest, TooMuchFilteringIsAnError) {
  add_blurred(0);
  list_.update();
  EXPECT_EQ(PicturePlan(list_, {.max_filter_work = 100}).plan({}, 256, 256).error().code, ErrorCode::kLimit);
}

}  // namespace
}  // namespace druse::display
