// Flex boxes in HTML labels: https://www.w3.org/TR/css-flexbox-1/

#include <gtest/gtest.h>

#include <initializer_list>

#include "label.h"

namespace druse::svg {
namespace {

/// The boxes of empty items with these styles, in a container of 100 by 40 px.
Rects item_boxes(std::string_view style, std::initializer_list<std::string_view> items) {
  std::string content;
  for (const std::string_view item : items) content += formatted("<div class='r' style='{}'/>", item);
  return red_boxes(formatted("display: flex; height: 40px; {}", style), content);
}

TEST(HtmlFlex, ItemsGrowByTheirFactors) {
  EXPECT_EQ(item_boxes("", {"flex: 1", "flex: 3"}), (Rects{{0, 0, 25, 40}, {25, 0, 75, 40}}));
  EXPECT_EQ(item_boxes("gap: 10px", {"flex: 1 30px", "flex: auto; width: 10px"}),
            (Rects{{0, 0, 55, 40}, {65, 0, 35, 40}}));
  EXPECT_EQ(item_boxes("", {"flex: 1; max-width: 10px", "flex: 1"}),
            (Rects{{0, 0, 10, 40}, {10, 0, 90, 40}}));
  EXPECT_EQ(item_boxes("", {"flex: 0.25"}), (Rects{{0, 0, 25, 40}}));
  EXPECT_EQ(item_boxes("flex-direction: column", {"flex: 1", "flex: 3"}),
            (Rects{{0, 0, 100, 10}, {0, 10, 100, 30}}));
}

TEST(HtmlFlex, ItemsShrinkByTheirFactorsAndSizes) {
  EXPECT_EQ(item_boxes("", {"width: 150px", "width: 50px"}), (Rects{{0, 0, 75, 40}, {75, 0, 25, 40}}));
  EXPECT_EQ(item_boxes("", {"flex: none; width: 80px", "width: 50px"}),
            (Rects{{0, 0, 80, 40}, {80, 0, 20, 40}}));
  EXPECT_EQ(red_boxes("display: flex; width: 10px", "<div class='r'>AB C</div>"), (Rects{{0, 0, 20, 20}}));
  EXPECT_EQ(red_boxes("display: flex; width: 10px", "<div class='r' style='min-width: 0'>AB C</div>"),
            (Rects{{0, 0, 10, 20}}));
}

TEST(HtmlFlex, WrapsAndReverses) {
  const std::string_view item = "width: 40px";
  EXPECT_EQ(item_boxes("flex-wrap: wrap; gap: 4px 10px", {item, item, item}),
            (Rects{{0, 0, 40, 18}, {50, 0, 40, 18}, {0, 22, 40, 18}}));
  EXPECT_EQ(item_boxes("flex-flow: row-reverse wrap-reverse", {item, item, item}),
            (Rects{{60, 20, 40, 20}, {20, 20, 40, 20}, {60, 0, 40, 20}}));
  EXPECT_EQ(item_boxes("direction: rtl", {item, "width: 10px; order: -1"}),
            (Rects{{50, 0, 40, 40}, {90, 0, 10, 40}}));
}

TEST(HtmlFlex, AlignsItemsAndFillsAutomaticMargins) {
  EXPECT_EQ(item_boxes("align-items: center; justify-content: space-evenly",
                       {"width: 20px; height: 10px", "width: 20px; height: 10px; align-self: flex-end"}),
            (Rects{{20, 15, 20, 10}, {60, 30, 20, 10}}));
  EXPECT_EQ(item_boxes("", {"width: 20px", "width: 20px; height: 10px; margin: auto 0 auto auto"}),
            (Rects{{0, 0, 20, 40}, {80, 15, 20, 10}}));
  EXPECT_EQ(places("display: flex; align-items: baseline", "a<div style='font-size: 20px'>a</div>"),
            (Places{{0, 16}, {5, 16}}));
}

TEST(HtmlFlex, AStretchedItemLaysOutItsContentAgain) {
  EXPECT_EQ(red_boxes("display: flex; height: 40px",
                      "<div style='flex: 1'><div class='r' style='height: 50%'/></div>"),
            (Rects{{0, 0, 100, 20}}));
  EXPECT_EQ(
      places("display: flex", "a<br/>a<br/>a<div style='display: flex; align-items: center'>b</div>").back(),
      (std::pair<double, double>(5, 18)));
}

}  // namespace
}  // namespace druse::svg
