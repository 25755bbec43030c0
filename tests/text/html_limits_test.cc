// The work of laying out a label, as the load limit on elements counts it.

#include <gtest/gtest.h>

#include "label.h"

namespace druse::svg {
namespace {

LoadOptions with_element_limit(std::uint64_t elements) {
  LoadOptions options = {.fonts = std::make_shared<Fonts>(box_fonts())};
  options.limits.elements = elements;
  return options;
}

TEST(HtmlLimits, WorkGrowsInProportionToNesting) {
  constexpr int kDepth = 200;
  const std::vector<std::pair<std::string_view, std::string_view>> levels = {
      {"<table height='100%'><tr><td>a</td><td>", "</td></tr></table>"},
      {"<div style='display: flex; padding: 1px'><p>a</p>", "</div>"},
      {"<div style='display: flex; flex-flow: column wrap; flex: 1; min-height: 50%'>a<div style='display: "
       "flex'>",
       "</div></div>"},
      {"<div style='display: inline-block; max-width: 99%'>a ", "</div>"},
      {"<div style='position: relative; overflow: hidden'>a", "</div>"},
      {"<div style='position: absolute; inset: 1px'>a", "</div>"},
      {"<mrow xmlns='http://www.w3.org/1998/Math/MathML'><mo>-</mo><mover><mo stretchy='true'>-</mo>",
       "</mover></mrow>"}};
  for (const auto& [open, close] : levels) {
    const Loaded nested(label_markup("", repeated(open, kDepth) + repeated(close, kDepth)),
                        with_element_limit(40 * kDepth));
    EXPECT_GE(nested.shapes().size(), kDepth) << open;
  }
}

TEST(HtmlLimits, SpansAreBounded) {
  const auto table = [](std::string_view style, int rows) {
    return label_markup(
        "", formatted("<table style='{}'>{}</table>", style,
                      repeated("<tr><td colspan='99999999999' rowspan='99999999999'>a</td></tr>", rows)));
  };
  EXPECT_EQ(Loaded(table("", 2), with_element_limit(5000)).shapes().size(), 2U);
  EXPECT_TRUE(load_error(svg_text(table("", 100)), ErrorCode::kLimit, with_element_limit(20'000))
                  .contains("elements"));
  EXPECT_TRUE(load_error(svg_text(table("border-collapse: collapse", 15)), ErrorCode::kLimit,
                         with_element_limit(20'000))
                  .contains("elements"));
}

TEST(HtmlLimits, HugeLengthsSaturate) {
  EXPECT_EQ(red_boxes("display: flex; width: 1e300px; height: 10px",
                      "<div class='r' style='flex: 1e308'/><div style='flex: 1e308'/>"),
            (Rects{{0, 0, 1 << 24, 10}}));
}

}  // namespace
}  // namespace druse::svg
