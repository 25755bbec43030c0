// Lines and blocks in HTML labels.

#include <gtest/gtest.h>

#include <algorithm>

#include "label.h"
#include "scene/store.h"

namespace druse::svg {
namespace {

TEST(HtmlLabel, WrapsAtSpacesDashesAndIdeographs) {
  EXPECT_EQ(places("width: 15px", "a b c"), (Places{{0, 8}, {10, 8}, {0, 18}}));
  EXPECT_EQ(places("width: 15px", "a-bc"), (Places{{0, 8}, {5, 8}, {0, 18}, {5, 18}}));
  EXPECT_EQ(places("width: 15px", "日本"), (Places{{0, 8}, {0, 18}}));
  EXPECT_EQ(places("width: 5px", "ab"), (Places{{0, 8}, {5, 8}}));
  EXPECT_EQ(places("width: 5px; overflow-wrap: break-word", "ab"), (Places{{0, 8}, {0, 18}}));
  EXPECT_EQ(places("width: 5px; white-space: nowrap", "a b"), (Places{{0, 8}, {10, 8}}));
}

TEST(HtmlLabel, BreaksAlignsAndSpacesLines) {
  EXPECT_EQ(places("text-align: center", "a <br/> B<br/>"), (Places{{47.5, 8}, {45, 18}}));
  EXPECT_EQ(places("text-align: right; line-height: 2", "a<br/><br/>b"), (Places{{95, 13}, {95, 53}}));
  EXPECT_EQ(places("white-space: pre", " a\nb"), (Places{{5, 8}, {0, 18}}));
  EXPECT_EQ(places("", "a<font size='6'>b</font>"), (Places{{0, 26}, {5, 26}}));
  EXPECT_EQ(places("direction: rtl", "אב"), (Places{{97, 8}, {93, 8}}));
}

TEST(HtmlLabel, MarginsCollapseAndPaddingDoesNot) {
  EXPECT_EQ(places("margin-top: 4px", "<p>a</p><p>b</p>"), (Places{{0, 18}, {0, 38}}));
  EXPECT_EQ(places("padding: 1px 2px", "<span><p>a</p></span>b"), (Places{{2, 19}, {2, 39}}));
  EXPECT_EQ(places("width: 20px; margin: 0 auto", "a"), (Places{{40, 8}}));
}

TEST(HtmlLabel, MarkupChoosesFontsAndColours) {
  const Typeset text =
      label("color: red; fill: blue", "<b>a</b><i>a</i><font color='lime' face='World'>א</font>");
  EXPECT_EQ(text.widths(), (Numbers{7, 4, 3}));
  EXPECT_EQ(text.fill_colors(), (std::vector{kRed, kRed, kLime}));
  EXPECT_EQ(text.warnings(), "");
}

TEST(HtmlLabel, BackgroundsLieBehindTheText) {
  const Typeset text = label("display: table-cell; background: red; padding: 1px; line-height: 20px",
                             "a<span style='background-color: lime; padding: 2px'>b</span>");
  EXPECT_EQ(text.boxes(), (Rects{{0, 0, 16, 22}, {6, 4, 9, 14}, {1, 9, 5, 5}, {8, 9, 5, 5}}));
  EXPECT_EQ(text.fill_colors(), (std::vector{kRed, kLime, kBlack, kBlack}));
}

TEST(HtmlLabel, AFlexBoxCentresContentThatOverflowsIt) {
  // As draw.io writes the label of an edge.
  EXPECT_EQ(places("display: flex; align-items: unsafe center; justify-content: unsafe center; width: 2px;"
                   "height: 2px; padding-top: 30px; margin-left: 50px",
                   "<div style='font-size: 0; text-align: center'><div style='display: inline-block;"
                   "font-size: 10px; line-height: 1.2; white-space: nowrap'>A<br/>b</div></div>"),
            (Places{{46, 28}, {48.5, 40}}));
  EXPECT_EQ(places("display: flex; width: 10px", "<span>a b</span>"), (Places{{0, 8}, {0, 18}}));
  EXPECT_EQ(places("display: flex; justify-content: space-between", "<i>a</i> <span>b</span>"),
            (Places{{0, 8}, {95, 8}}));
  EXPECT_EQ(
      places("display: flex; flex-direction: column; height: 100%; justify-content: end; align-items: center",
             "a<div>B</div>"),
      (Places{{47.5, 48}, {45, 58}}));
}

TEST(HtmlLabel, ATableCellCentresItsContent) {
  EXPECT_EQ(places("display: table; width: 100%; height: 100%",
                   "<div style='display: table-cell; text-align: center; vertical-align: middle'>A</div>"),
            (Places{{45, 33}}));
}

TEST(HtmlLabel, TextFlowsAroundAnInlineBlockAndListsHaveMarkers) {
  EXPECT_EQ(places("", "a <span style='display: inline-block'> b<br/>c </span> d"),
            (Places{{0, 18}, {20, 18}, {10, 8}, {10, 18}}));
  EXPECT_EQ(places("", "<ol style='margin: 0'><li>a</li></ol>"), (Places{{25, 8}, {30, 8}, {40, 8}}));
}

TEST(HtmlLabel, IsClippedOnlyWhenItOverflows) {
  const auto is_clipped = [](const Typeset& text) {
    const scene::Attachments* attachments =
        text.scene().store().attachments(text.scene().parent(text.shapes().at(0)));
    return attachments != nullptr && attachments->clip;
  };
  EXPECT_FALSE(is_clipped(label("", "a")));
  EXPECT_TRUE(is_clipped(label("margin-left: 98px", "a")));
}

TEST(HtmlLabel, MarginsCollapseThroughEmptyBlocks) {
  EXPECT_EQ(places("", "a<div style='margin: 4px 0 9px'/><div style='margin-top: -2px'>b</div>"),
            (Places{{0, 8}, {0, 25}}));
}

TEST(HtmlLabel, WidthsFollowContentAndRatios) {
  EXPECT_EQ(red_boxes("",
                      "<div class='r' style='width: fit-content; margin: auto'>aa bb a</div>"
                      "<div class='r' style='width: min-content'>aa bbb</div>"
                      "<div class='r' style='width: 20px; aspect-ratio: 2 / 1'/>"),
            (Rects{{33, 0, 35, 10}, {0, 10, 15, 20}, {0, 30, 20, 10}}));
  EXPECT_EQ(red_boxes("", "<center><div class='r' style='width: 20px'>a</div></center>"),
            (Rects{{40, 0, 20, 10}}));
  EXPECT_EQ(places("", "<div dir='rtl' style='padding-inline-start: 10px'>a</div>"), (Places{{85, 8}}));
}

TEST(HtmlLabel, IndentsAndJustifiesAndKeepsSpaces) {
  EXPECT_EQ(places("width: 24px; text-indent: 5px; text-align: justify", "a b c d"),
            (Places{{5, 8}, {19, 8}, {0, 18}, {10, 18}}));
  EXPECT_EQ(places("width: 15px; white-space: break-spaces; text-align: right", "a bb"),
            (Places{{5, 8}, {5, 18}, {10, 18}}));
  EXPECT_EQ(places("white-space: pre-wrap; text-align: right", "a \nb"), (Places{{90, 8}, {95, 18}}));
  EXPECT_EQ(places("white-space: pre; tab-size: 3", "a\tb"), (Places{{0, 8}, {15, 8}}));
  EXPECT_EQ(places("white-space: pre", "a\tb"), (Places{{0, 8}, {40, 8}}));
  EXPECT_EQ(places("width: 5px; text-wrap: nowrap", "a b"), (Places{{0, 8}, {10, 8}}));
}

TEST(HtmlLabel, AlignsInlineElementsVertically) {
  const auto baseline = [](std::string_view align) {
    return places("",
                  formatted("<span style='font-size: 30px'>a</span><span style='vertical-align: {}'>b</span>",
                            align))
        .at(1)
        .second;
  };
  EXPECT_EQ(baseline("top"), 8);
  EXPECT_EQ(baseline("bottom"), 28);
  EXPECT_EQ(baseline("3px"), 21);
  EXPECT_EQ(baseline("-20%"), 26);
  EXPECT_EQ(baseline("middle"), 24.5);
}

// The test font has no ellipsis, so three full stops stand for it.
TEST(HtmlLabel, AnEllipsisReplacesWhatOverflows) {
  const std::string_view style =
      "width: 37px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis";
  EXPECT_EQ(label(style, "ABCD").widths(), (Numbers{10, 10, 5, 5, 5}));
  EXPECT_EQ(label(style, "ABCD").lefts(), (Numbers{0, 10, 20, 25, 30}));
  EXPECT_EQ(label(style, "ABC").widths(), (Numbers{10, 10, 10}));
  EXPECT_EQ(label("width: 37px; text-overflow: ellipsis", "ABCD").widths(), (Numbers{10, 10, 10, 10}));
  EXPECT_EQ(places("width: 28px; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2",
                   "AB CD EF"),
            (Places{{0, 8}, {10, 8}, {0, 18}, {10, 18}, {15, 18}, {20, 18}}));
}

TEST(HtmlLabel, CountsListItems) {
  // IX. and X., which end at the item's edge after a space.
  EXPECT_EQ(label("", "<ol type='I' start='9'><li/><li/></ol>").lefts(), (Numbers{10, 20, 30, 20, 30}));
  EXPECT_EQ(label("", "<ul style='margin: 0'><li>a</li></ul>").boxes(),
            (Rects{{28, 4, 3, 3}, {40, 3, 5, 5}}));
}

TEST(HtmlLabel, WhatIsNotDrawnFailsAStrictLoad) {
  for (const std::string_view content :
       {"<video>a</video>", "<input/>", "<img src='missing.png'/>", "<img/>",
        "<div style='display: grid'>a</div>", "<div style='float: left'>a</div>", "<table align='left'/>",
        "<p style='writing-mode: vertical-rl'>a</p>", "<ol style='list-style: hebrew'><li>a</li></ol>",
        "<table frame='box'/>", "<p style='position: absolute; inset: 0; align-self: end'>a</p>",
        "<b style='position: relative; z-index: 1'>a</b>",
        "<math xmlns='http://www.w3.org/1998/Math/MathML'><menclose/></math>"}) {
    const Typeset text = label("", content);
    EXPECT_TRUE(std::ranges::any_of(text.document().warnings(), &Warning::not_drawn)) << content;
  }
  EXPECT_EQ(Typeset("<g style='float: left; margin: 1px red'/>").warnings(), "");
}

}  // namespace
}  // namespace druse::svg
