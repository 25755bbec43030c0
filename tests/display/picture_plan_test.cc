#include "display/picture_plan.h"

#include <algorithm>
#include <limits>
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

  /// Filters that each fill a view of kLargeSidePx, and so an atlas page.
  void add_large_filters(int count, Node parent = {}) {
    for (int i = 0; i < count; ++i)
      filtered(square({0, 0, 1, 1}, parent), {0, 0, kLargeSidePx, kLargeSidePx}, fe::Flood{});
    list_.update();
  }

  /// The least scale among the pictures that are shown on the target.
  static double least_scale(const PicturePlan& plan) {
    double least = std::numeric_limits<double>::infinity();
    for (const PictureBinding& binding : plan.bindings()) {
      if (binding.host == kOnTarget) least = std::min(least, plan.picture(binding.picture).space.scale.x);
    }
    return least;
  }

  static constexpr int kLargeSidePx = 1040;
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
  EXPECT_EQ(plan_.picture(plan_.bindings()[0].picture).area.width(), 24);
}

TEST_F(PicturePlanTest, AFrameThatMayNeverRunIsRepeatedUntilOneIsConfirmed) {
  add_blurred(0);
  PicturePlan doubting(list_, {}, true);
  EXPECT_EQ(surfaces_drawn(doubting), 1);
  EXPECT_EQ(surfaces_drawn(doubting), 1);
  doubting.confirm(doubting.frame());
  EXPECT_EQ(surfaces_drawn(doubting), 0);
}

TEST_F(PicturePlanTest, PicturesThatOutgrowTheAtlasKeepTheirScaleInSectionsThatTileTheView) {
  add_large_filters(300);
  ASSERT_TRUE(plan_.plan({}, kLargeSidePx, kLargeSidePx));
  EXPECT_EQ(least_scale(plan_), 1);
  EXPECT_LE(plan_.atlas_size().bytes(), RendererOptions().max_cache_bytes);
  std::vector<filter::PixelRect> sections;
  int pixels = 0;
  for (const Batch& batch : plan_.batches()) {
    if (batch.kind != Batch::Kind::kSection) continue;
    EXPECT_TRUE((filter::PixelRect{0, 0, kLargeSidePx, kLargeSidePx}.contains(batch.area)));
    for (const filter::PixelRect& other : sections) EXPECT_TRUE(other.intersected(batch.area).empty());
    sections.push_back(batch.area);
    pixels += batch.area.width() * batch.area.height();
  }
  EXPECT_EQ(pixels, kLargeSidePx * kLargeSidePx);
}

TEST_F(PicturePlanTest, SectionsThatWouldEachDrawEveryPictureAreNotHalvedAgain) {
  add_large_filters(40, filtered(group(), {0, 0, kLargeSidePx, kLargeSidePx}, fe::GaussianBlur{{300, 300}}));
  ASSERT_TRUE(plan_.plan({}, kLargeSidePx, kLargeSidePx));
  EXPECT_LE(std::ranges::count(plan_.batches(), Batch::Kind::kSection, &Batch::kind), 2);
}

TEST_F(PicturePlanTest, AWideBlurOfMorePicturesThanAnyAtlasHoldsReadsThemCoarsely) {
  add_large_filters(100, filtered(group(), {0, 0, kLargeSidePx, kLargeSidePx}, fe::GaussianBlur{{300, 300}}));
  ASSERT_TRUE(plan_.plan({}, kLargeSidePx, kLargeSidePx));
  EXPECT_EQ(least_scale(plan_), 1);
}

TEST_F(PicturePlanTest, WithoutSectionsPicturesPastTheLargestAtlasAreSmaller) {
  add_large_filters(100);
  ASSERT_TRUE(plan_.plan({}, kLargeSidePx, kLargeSidePx, {}, false));
  EXPECT_FALSE(plan_.is_split());
  EXPECT_EQ(least_scale(plan_), 0.5);
}

TEST_F(PicturePlanTest, NestedShadowsKeepTheirScaleInBoundedRoomAtAnyZoom) {
  Node parent;
  for (int i = 0; i < 8; ++i)
    parent = filtered(group(parent), {-50, -50, 100, 100},
                      fe::DropShadow{{1.0 * i, 1}, {1 + 0.4 * i, 1 + 0.4 * i}});
  square({-30, -30, 30, 60}, parent);
  for (const double zoom : {400.0, 4000.0, 1e6}) {
    surfaces_drawn(plan_, {Transform::scale(zoom)});
    EXPECT_EQ(least_scale(plan_), zoom);
    EXPECT_FALSE(plan_.is_split()) << zoom;
  }
}

TEST_F(PicturePlanTest, NestedPatternsThatMultiplyTheirCropsShareWholeCellsInsideASharpOutermostOne) {
  constexpr int kLevels = 40;
  Node inner = scene_.add_pattern();
  square({0, 0, 50, 50}, inner);
  for (int i = 0; i < kLevels; ++i) {
    const Node cell = scene_.add_pattern();
    for (const PatternPaint& paint :
         {PatternPaint{inner, {89, 89}}, PatternPaint{inner, {162, 162}, Transform::translate(-90, -90)}})
      scene_.set_fill(square({0, 0, 99, 99}, cell), Fill{paint}).value();
    inner = cell;
  }
  scene_.set_fill(square({0, 0, 99, 99}), Fill{PatternPaint{inner, {100, 100}}}).value();
  list_.update();
  ASSERT_TRUE(plan_.plan({Transform::scale(16)}, 1600, 1600));
  EXPECT_EQ(least_scale(plan_), 16);
  EXPECT_LT(plan_.batches().size(), 10 * kLevels);
}

TEST_F(PicturePlanTest, TooMuchFilteringIsAnError) {
  add_blurred(0);
  list_.update();
  EXPECT_EQ(PicturePlan(list_, {.max_filter_work = 100}).plan({}, 256, 256).error().code, ErrorCode::kLimit);
}

}  // namespace
}  // namespace druse::display
