#include <gtest/gtest.h>

#include <cmath>

#include "base/format.h"
#include "svg/loaded.h"

namespace druse::svg {
namespace {

Document animated(std::string_view body) {
  return Document::parse(svg_text(body), {.time_seconds = 0}).value();
}

/// A square with the id "a" that moves from x = 0 to 100.
std::string mover(std::string_view timing) {
  return formatted(
      "<rect id='a' width='10' height='10'><animate id='m' attributeName='x' values='0;100' {}/></rect>",
      timing);
}

double left_at(Document& document, double seconds) {
  EXPECT_TRUE(document.seek(seconds));
  const Node node = document.node("a");
  return document.scene().bounds(node, document.scene().world_transform(node)).value().x;
}

TEST(Animation, MotionCanTurnByAFixedAngleWhichChromiumIgnores) {
  Document document =
      animated("<rect id='a' width='1' height='10'><animateMotion to='100 0' rotate='90' dur='2s'/></rect>");
  EXPECT_NEAR(left_at(document, 1), 40, 1e-9);
}

TEST(Animation, CssBlendsFromWhatSmilHasSet) {
  const Loaded loaded(
      "<style>@keyframes k {to {fill: blue}}</style><circle r='1' style='animation: k 2s linear'>"
      "<set attributeName='fill' to='red'/></circle>",
      {.time_seconds = 1});
  EXPECT_EQ(loaded.fill_colors(), (std::vector<Color>{{0.5F, 0, 0.5F}}));
}

TEST(Animation, DurationIsOneRound) {
  const auto css = [](std::string_view timing) {
    return formatted("<style>@keyframes k {{to {{opacity: 0}}}} g {{animation: k {}}}</style><g/>", timing);
  };
  const std::vector<std::pair<std::string, double>> cases = {
      {"<g/>", 0},
      {mover("begin='1s' dur='2s' repeatCount='2'"), 5},
      {mover("begin='-1s' dur='2s' repeatCount='indefinite'"), 2},
      {mover("begin='0;m.end+1s' dur='2s'"), 3},
      {css("2s 1s 3"), 7},
      {css("2s infinite alternate"), 4},
  };
  for (const auto& [body, seconds] : cases)
    EXPECT_EQ(animated(body).animation_duration().value(), seconds) << body;
}

TEST(Animation, LoopsKeepTimeOverHoursAndEndlessOnesFail) {
  Document loop = animated(mover("begin='0;m.end+0.1s' dur='0.4s'"));
  EXPECT_NEAR(left_at(loop, 7200.1), 25, 1e-4);
  EXPECT_NEAR(left_at(loop, 0.7), 50, 1e-4);
  Document follower =
      animated("<set id='t' dur='1s' repeatCount='9'/>" + mover("begin='t.repeat(2)+1s' dur='2s'"));
  EXPECT_EQ(left_at(follower, 4), 50);

  Document frantic = animated(mover("begin='0;m.end' dur='0.001ms'"));
  EXPECT_EQ(frantic.seek(1e6).error().code, ErrorCode::kLimit);
  EXPECT_EQ(left_at(frantic, 0), 0);
  EXPECT_EQ(frantic.seek(-1).error().code, ErrorCode::kInvalidArgument);
}

TEST(Animation, FollowsEditsAndIsNeverSaved) {
  Document document = animated(mover("dur='4s'"));
  const std::string saved = document.to_svg();
  EXPECT_EQ(left_at(document, 1), 25);
  EXPECT_EQ(document.to_svg(), saved);
  ASSERT_TRUE(document.find_id("m").set_attribute("dur", "2s"));
  EXPECT_EQ(left_at(document, 1), 50);
  ASSERT_TRUE(document.find_id("m").remove());
  EXPECT_EQ(left_at(document, 1), 0);
}

TEST(Animation, WhatCannotPlayIsAWarning) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {mover("dur='1s' keyTimes='0;0.5'"), "<animate> is ignored: its keyTimes"},
      {mover("dur='1s' begin='click'"), "begin \"click\" never comes"},
      {mover("dur='soon'"), "dur \"soon\" is invalid"},
      {"<style>@keyframes k {to {marker: none} 120% {}}</style><g style='animation: k 1s'/>",
       "cannot be animated"},
      {"<style>@keyframes k {120% {}}</style>", "invalid keyframe \"120%\""},
  };
  for (const auto& [body, warning] : cases) {
    const Loaded loaded(body, {.time_seconds = 0.5});
    EXPECT_TRUE(loaded.warned(warning)) << loaded.warnings();
  }
}

}  // namespace
}  // namespace druse::svg
