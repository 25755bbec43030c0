// With no time, a document is shown as a browser shows it once all that ends has ended.

#include <gtest/gtest.h>

#include "base/format.h"
#include "svg/loaded.h"

namespace druse::svg {
namespace {

constexpr std::string_view kFade =
    "<style>@keyframes in { from { opacity: .2 } to { opacity: .8 } } .in { animation: in 1s both }</style>";

float opacity_of(const Document& document) { return document.scene().opacity(document.node("a")); }

Loaded with_css(std::string_view animation) {
  return Loaded(formatted("{}<circle id='a' r='1' opacity='.1' style='animation: {}'/>", kFade, animation));
}

Loaded with_smil(std::string_view animations) {
  return Loaded(formatted("<circle id='a' r='1' opacity='.1'>{}</circle>", animations));
}

TEST(Settling, CssAnimationsHoldWhatTheyFill) {
  for (const auto& [animation, opacity] : std::initializer_list<std::pair<std::string_view, float>>{
           {"in 1s 9s forwards", 0.8F},
           {"in 1s", 0.1F},
           {"in 1s 2 alternate both", 0.2F},
           {"in 1s 1.5 linear forwards", 0.5F},
           {"in 1s -.5s linear infinite paused", 0.5F}}) {
    const Loaded loaded = with_css(animation);
    EXPECT_FLOAT_EQ(opacity_of(loaded.document()), opacity) << animation;
    EXPECT_EQ(loaded.warnings(), "");
  }
}

TEST(Settling, PrefixedNamesAreAliases) {
  const Loaded loaded(
      "<style>@-webkit-keyframes in { to { opacity: .8 } }</style>"
      "<circle id='a' r='1' style='-webkit-animation: in 1s both'/>");
  EXPECT_FLOAT_EQ(opacity_of(loaded.document()), 0.8F);
}

TEST(Settling, AnEditThatLeavesTheEndAloneRestylesNothingMore) {
  // Restyling the circles would go past this limit, which each edit has afresh.
  const std::string circles = repeated("<circle r='1'/>", 60);
  Document document = Document::parse(svg_text("<style>@keyframes f { to { fill: red } }</style>"
                                               "<g id='a' style='animation: f 1s both'/>"),
                                      {.limits = {.elements = 100}})
                          .value();
  druse::Element group = document.find_id("a");
  for (int part = 0; part < 4; ++part) ASSERT_TRUE(group.insert("<g>" + circles + "</g>"));
  EXPECT_TRUE(group.set_attribute("transform", "translate(1)"));
  EXPECT_FALSE(group.set_attribute("stroke", "blue"));
}

TEST(Settling, SmilAnimationsHoldWhatTheyFreeze) {
  for (const auto& [animations, opacity] : std::initializer_list<std::pair<std::string_view, float>>{
           {"<animate attributeName='opacity' to='.8' dur='1s' fill='freeze'/>", 0.8F},
           {"<animate attributeName='opacity' to='.8' dur='1s'/>", 0.1F},
           {"<animate id='b' attributeName='r' to='2' dur='1s'/><set attributeName='opacity' to='.5' "
            "begin='b.end'/>",
            0.5F}}) {
    const Loaded loaded = with_smil(animations);
    EXPECT_FLOAT_EQ(opacity_of(loaded.document()), opacity) << animations;
    EXPECT_EQ(loaded.warnings(), "");
  }
}

TEST(Settling, AnimationsWithNoEndAreLeftOutWithAWarning) {
  const auto expect_left_out = [](const Loaded& loaded) {
    EXPECT_FLOAT_EQ(opacity_of(loaded.document()), 0.1F);
    EXPECT_TRUE(loaded.warned("an animation that never ends is not played"));
  };
  expect_left_out(with_css("in 1s infinite both"));
  expect_left_out(with_smil("<animate attributeName='opacity' to='1' dur='1s' repeatCount='indefinite'/>"));
  expect_left_out(
      with_smil("<animate id='b' attributeName='opacity' to='1' dur='1s' begin='0;b.end' fill='freeze'/>"));
}

TEST(Settling, AnImageSettlesToo) {
  const Loaded loaded(
      "<image width='9' height='9' href=\"data:image/svg+xml,%3Csvg%3E%3Ccircle r='1'%3E"
      "%3Cset attributeName='fill' to='red' begin='1s'/%3E%3C/circle%3E%3C/svg%3E\"/>");
  EXPECT_EQ(loaded.fill_colors(), std::vector{kRed});
}

TEST(Settling, FollowsEditsAndIsNeverSaved) {
  Document document =
      Document::parse(svg_text(formatted("{}<circle id='a' r='1' opacity='.1'/>", kFade))).value();
  druse::Element circle = document.find_id("a");
  ASSERT_TRUE(circle.set_attribute("class", "in"));
  EXPECT_FLOAT_EQ(opacity_of(document), 0.8F);
  EXPECT_FALSE(document.to_svg().contains("0.8"));
  ASSERT_TRUE(circle.set_attribute("class", ""));
  EXPECT_FLOAT_EQ(opacity_of(document), 0.1F);

  Result<druse::Element> set = circle.insert("<set attributeName='opacity' to='.5'/>");
  ASSERT_TRUE(set);
  EXPECT_FLOAT_EQ(opacity_of(document), 0.5F);
  ASSERT_TRUE(set->remove());
  EXPECT_FLOAT_EQ(opacity_of(document), 0.1F);
}

TEST(Settling, GivesWayToASeek) {
  Document document =
      Document::parse(svg_text(formatted("{}<circle id='a' r='1' class='in'/>", kFade))).value();
  EXPECT_EQ(document.animation_duration(), 1);
  EXPECT_FLOAT_EQ(opacity_of(document), 0.8F);
  ASSERT_TRUE(document.seek(0));
  EXPECT_FLOAT_EQ(opacity_of(document), 0.2F);
  ASSERT_TRUE(document.find_id("a").set_attribute("style", "fill: red"));
  EXPECT_FLOAT_EQ(opacity_of(document), 0.2F);
}

}  // namespace
}  // namespace druse::svg
