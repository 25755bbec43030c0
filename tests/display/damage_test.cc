#include <numbers>

#include "display/list_rig.h"

namespace druse::display {
namespace {

class DamageTest : public ListTest {
 protected:
  std::uint64_t version() {
    list_.update();
    return list_.damage().version();
  }

  /// The damage since that version holds `changed`, and reaches at most `margin_px` past it.
  testing::AssertionResult is_damaged(std::uint64_t since, const Rect& changed, const View& view = {},
                                      double margin_px = 4) {
    list_.update();
    const Rect damage = list_.damage().damage_px(since, view);
    const auto holds = [](const Rect& outer, const Rect& inner) {
      return outer.x <= inner.x && outer.y <= inner.y && outer.right() >= inner.right() &&
             outer.bottom() >= inner.bottom();
    };
    if (holds(damage, changed) && holds(changed.inflated(margin_px, margin_px), damage))
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "it is " << damage.x << ", " << damage.y << " to " << damage.right() << ", " << damage.bottom();
  }

  const Node backdrop_ = square({0, 0, 1000, 1000});
};

TEST_F(DamageTest, AMoveDamagesWhereTheShapeWasAndWhereItIs) {
  const Node parent = group();
  scene_.set_transform(parent, Transform::translate(100, 0)).value();
  const Node shape = square({10, 10, 10, 10}, parent);
  const std::uint64_t before = version();
  scene_.set_transform(shape, Transform::translate(30, 5)).value();
  EXPECT_TRUE(is_damaged(before, Rect::from_edges(110, 10, 150, 25)));
  EXPECT_TRUE(is_damaged(before, Rect::from_edges(220, 20, 300, 50), {Transform::scale(2)}));
}

TEST_F(DamageTest, AnEqualValueIsNoNewVersion) {
  const std::uint64_t before = version();
  scene_.set_transform(backdrop_, {}).value();
  EXPECT_EQ(version(), before);
  EXPECT_TRUE(list_.damage().damage_px(before, {}).empty());
}

TEST_F(DamageTest, EachViewCatchesUpFromItsOwnVersionUnlessThatIsTooOld) {
  const Node first = square({10, 10, 10, 10});
  const Node second = square({50, 50, 10, 10});
  const std::uint64_t oldest = version();
  scene_.remove(first).value();
  const std::uint64_t newer = version();
  scene_.set_opacity(second, 0.5F).value();
  EXPECT_TRUE(is_damaged(newer, {50, 50, 10, 10}));
  EXPECT_TRUE(is_damaged(oldest, Rect::from_edges(10, 10, 60, 60)));
  for (int edit = 0; edit < 40; ++edit, version()) scene_.set_visible(second, edit % 2 != 0).value();
  EXPECT_EQ(list_.damage().damage_px(oldest, {}), fe::kEverywhere);
}

TEST_F(DamageTest, AStrokeReachesPastItsPathInTheScenesUnitsOrInPixels) {
  const Node shape = square({100, 100, 10, 10});
  std::uint64_t before = version();
  scene_.set_stroke(shape, Stroke{.style = {.width = 20, .join = LineJoin::kRound}}).value();
  // The bound is that of a square cap's corner.
  constexpr double kMarginPx = 4 + 10 * (std::numbers::sqrt2 - 1);
  EXPECT_TRUE(is_damaged(before, {90, 90, 30, 30}, {}, kMarginPx));

  scene_.set_stroke(shape, Stroke{.style = {.width = 20, .join = LineJoin::kRound, .non_scaling = true}})
      .value();
  before = version();
  scene_.set_fill_color(shape, Color::rgb(0xff0000)).value();
  EXPECT_TRUE(is_damaged(before, {0, 0, 21, 21}, {Transform::scale(0.1)}, kMarginPx));
}

TEST_F(DamageTest, AnEditUnderAFilterOrInAMaskDamagesAllThatItAppliesTo) {
  const Node blurred = filtered(group(), {0, 0, 80, 60}, fe::GaussianBlur{{3, 3}});
  const Node inside = square({30, 30, 2, 2}, blurred);
  const Node hole = square({205, 205, 1, 1}, scene_.add_mask(square({200, 200, 50, 50})));
  std::uint64_t before = version();
  scene_.set_fill_color(inside, Color::rgb(0xff0000)).value();
  // A coarse result may reach a sixteenth of the region past it.
  EXPECT_TRUE(is_damaged(before, {0, 0, 80, 60}, {}, 4 + 80.0 / 16));
  before = version();
  scene_.set_fill_color(hole, Color::rgb(0xff0000)).value();
  EXPECT_TRUE(is_damaged(before, {200, 200, 50, 50}));
}

}  // namespace
}  // namespace druse::display
