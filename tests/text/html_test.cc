// HTML labels in foreignObject. A line of the test font is 10 px high, with its baseline at 8.

#include <gtest/gtest.h>

#include "base/format.h"
#include "scene/store.h"
#include "typeset.h"

namespace druse::svg {
namespace {

Typeset label(std::string_view style, std::string_view content) {
  return Typeset(
      formatted("<foreignObject width='100' height='60'><div xmlns='http://www.w3.org/1999/xhtml' "
                "style='{}'>{}</div></foreignObject>",
                style, content));
}

/// The left end and baseline of each glyph.
using Places = std::vector<std::pair<double, double>>;

Places places(std::string_view style, std::string_view content) {
  Places found;
  for (const Rect& box : label(style, content).boxes()) found.emplace_back(box.x, box.bottom());
  return found;
}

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

TEST(HtmlLabel, WarnsOfWhatItCannotLayOut) {
  const Typeset text = label("float: left", "<img src='a.png'/><video>a</video>");
  EXPECT_EQ(text.shapes().size(), 1U);
  for (const char* warning : {"HTML <img> not drawn", "HTML <video> not drawn", "float \"left\""})
    EXPECT_TRUE(text.warned(warning)) << text.warnings();
  EXPECT_EQ(Typeset("<g style='float: left; margin: 1px red'/>").warnings(), "");
}

}  // namespace
}  // namespace druse::svg
