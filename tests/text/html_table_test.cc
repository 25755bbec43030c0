// Tables in HTML labels: https://www.w3.org/TR/css-tables-3/

#include <gtest/gtest.h>

#include "label.h"

namespace druse::svg {
namespace {

/// The boxes of the cells of a table without spacing or padding.
Rects cell_boxes(std::string_view style, std::string_view rows) {
  return red_boxes("", formatted("<style>td {{ background: red }}</style>"
                                 "<table cellspacing='0' cellpadding='0' style='{}'>{}</table>",
                                 style, rows));
}

TEST(HtmlTable, ColumnsFitTheirWidestCell) {
  EXPECT_EQ(places("", "<table><tr><td>a</td><td>b</td></tr><tr><td>AB</td><td>c</td></tr></table>"),
            (Places{{3, 11}, {27, 11}, {3, 25}, {13, 25}, {27, 25}}));
}

TEST(HtmlTable, SharesOutItsWidth) {
  EXPECT_EQ(cell_boxes("width: 80px", "<tr><td>A</td><td>ABC</td></tr>"),
            (Rects{{0, 0, 20, 10}, {20, 0, 60, 10}}));
  EXPECT_EQ(cell_boxes("width: 80px", "<tr><td width='30'>A</td><td width='25%'>A</td><td>A</td></tr>"),
            (Rects{{0, 0, 30, 10}, {30, 0, 20, 10}, {50, 0, 30, 10}}));
  // Between their narrowest and widest, each gets the same share of the difference.
  EXPECT_EQ(cell_boxes("width: 35px", "<tr><td>a a</td><td>b b b b b</td></tr>"),
            (Rects{{0, 0, 10, 20}, {10, 0, 25, 20}}));
  EXPECT_EQ(cell_boxes("", "<tr><td width='25%'>A</td><td>A</td></tr>"),
            (Rects{{0, 0, 10, 10}, {10, 0, 30, 10}}));
}

TEST(HtmlTable, AFixedLayoutReadsOnlyColumnsAndTheFirstRow) {
  EXPECT_EQ(
      cell_boxes("table-layout: fixed; width: 60px", "<col width='10'/><tr><td/><td>ABCDEF</td><td/></tr>"),
      (Rects{{0, 0, 10, 10}, {10, 0, 25, 10}, {35, 0, 25, 10}}));
}

TEST(HtmlTable, CellsSpanRowsAndColumns) {
  EXPECT_EQ(cell_boxes("",
                       "<tr><td rowspan='0'>a<br/>a<br/>a<br/>a</td><td>a</td><td>B</td></tr>"
                       "<tr><td colspan='2'>ABC</td></tr>"),
            (Rects{{0, 0, 5, 40}, {5, 0, 10, 20}, {15, 0, 20, 20}, {5, 20, 30, 20}}));
}

TEST(HtmlTable, OrdersGroupsAndCaptions) {
  EXPECT_EQ(
      places(
          "",
          "<table cellspacing='0' cellpadding='0' style='caption-side: bottom'><caption>a</caption>"
          "<tfoot><tr><td>A</td></tr></tfoot><tr><td>A</td></tr><thead><tr><th>b</th></tr></thead></table>"),
      (Places{{2.5, 38}, {0, 28}, {0, 18}, {2.5, 8}}));
  EXPECT_EQ(cell_boxes("direction: rtl", "<tr><td>a</td><td>B</td></tr>"),
            (Rects{{10, 0, 5, 10}, {0, 0, 10, 10}}));
}

TEST(HtmlTable, AlignsContentInRows) {
  EXPECT_EQ(places("",
                   "<table cellspacing='0' cellpadding='0' height='50' align='center'><tr><td>a</td>"
                   "<td valign='bottom'>a</td><td valign='baseline'>a</td>"
                   "<td valign='baseline' style='font-size: 20px'>a</td></tr></table>"),
            (Places{{37.5, 28}, {42.5, 48}, {47.5, 16}, {52.5, 16}}));
}

TEST(HtmlTable, LegacyAttributesSetBordersSpacingAndColours) {
  EXPECT_EQ(red_boxes("",
                      "<table border='3' cellspacing='4' cellpadding='2' width='50'><tr "
                      "bgcolor='ff0000'><td>a</td></tr></table>"),
            (Rects{{7, 7, 36, 16}}));
}

TEST(HtmlTable, TheStrongestCollapsedBorderWins) {
  const std::string_view table =
      "<table cellpadding='0' style='border-collapse: collapse'><tr><td style='border-right: 2px solid "
      "blue'>A</td>"
      "<td style='border-left: {}'>A</td></tr></table>";
  const auto with = [&](std::string_view border) {
    return formatted_from(table, std::make_format_args(border));
  };
  EXPECT_EQ(red_boxes("", with("4px solid red")), (Rects{{10, 0, 4, 10}}));
  EXPECT_EQ(label("", with("2px solid red")).fill_colors(), (std::vector{kBlue, kBlack, kBlack}));
  EXPECT_EQ(label("", with("hidden")).boxes(), (Rects{{0, 1, 10, 7}, {10, 1, 10, 7}}));
}

TEST(HtmlTable, StrayCellsGetATableAroundThem) {
  EXPECT_EQ(places("", "<div style='display: table-cell'>a</div> <div style='display: table-cell'>b</div>c"),
            (Places{{0, 8}, {5, 8}, {0, 18}}));
}

}  // namespace
}  // namespace druse::svg
