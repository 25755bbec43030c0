// MathML: https://www.w3.org/TR/mathml-core/
// The test font has no MATH table, so its axis is at 2.5 px, its rules are 1 px thick, and scripts are 71%.

#include <gtest/gtest.h>

#include "label.h"

namespace druse::svg {
namespace {

std::string math_markup(std::string_view content, std::string_view attributes = "") {
  return formatted("<math xmlns='http://www.w3.org/1998/Math/MathML' display='block' {}>{}</math>",
                   attributes, content);
}

/// In the test font, from the top left corner.
Typeset formula(std::string_view content) { return label("width: 0", math_markup(content)); }

TEST(MathMl, OperatorsAreSpacedByTheirForm) {
  const std::string_view size = "<mstyle mathsize='18px'>{}</mstyle>";
  const auto lefts = [&](std::string_view row) {
    return formula(formatted_from(size, std::make_format_args(row))).lefts();
  };
  EXPECT_EQ(lefts("<mn>1</mn><mo>-</mo><mn>2</mn>"), (Numbers{0, 13, 26}));
  EXPECT_EQ(lefts("<mo>-</mo><mn>2</mn>"), (Numbers{0, 9}));
  EXPECT_EQ(lefts("<mn>1</mn><mrow><mo lspace='1px'>.</mo></mrow><mspace width='2px'/><mn>2</mn>"),
            (Numbers{0, 10, 24}));
}

TEST(MathMl, AFractionIsCentredOnTheAxis) {
  EXPECT_EQ(formula("<mn>1</mn><mfrac><mn>1</mn><mn>22</mn></mfrac>").boxes(),
            (Rects{{0, 6, 5, 5}, {6, 8, 10, 1}, {8.5, 0, 5, 5}, {6, 12, 5, 5}, {11, 12, 5, 5}}));
  EXPECT_EQ(formula("<mfrac displaystyle='false'><mn>1</mn><mn>2</mn></mfrac>").widths().back(), 3.55);
  EXPECT_EQ(formula("<mfrac linethickness='0'><mn>1</mn><mn>2</mn></mfrac>").bottoms(), (Numbers{5, 17}));
}

TEST(MathMl, ScriptsAreSmallerAndShifted) {
  EXPECT_EQ(formula("<msup><mn>1</mn><mn>2</mn></msup>").boxes(),
            (Rects{{0, 4, 5, 5}, {5, 0.45, 3.55, 3.55}}));
  EXPECT_EQ(formula("<msub><mn>1</mn><mn>2</mn></msub>").boxes(),
            (Rects{{0, 0, 5, 5}, {5, 2.45, 3.55, 3.55}}));
  EXPECT_NEAR(formula("<msup><mn>1</mn><msup><mn>2</mn><mn>3</mn></msup></msup>").widths().back(),
              5 * 0.71 * 0.71, 1e-3);
  const Typeset before = formula("<mmultiscripts><mn>1</mn><mprescripts/><mn>2</mn><none/></mmultiscripts>");
  EXPECT_LT(before.lefts().at(1), before.lefts().at(0));
}

TEST(MathMl, LimitsAreCentredUnlessTheyMove) {
  const std::string_view limits = "<munder><mo movablelimits='true' lspace='0'>A</mo><mn>1</mn></munder>";
  EXPECT_EQ(formula(limits).boxes().back(), (Rect{3.225, 10.45, 3.55, 3.55}));
  EXPECT_EQ(formula(formatted("<mstyle displaystyle='false'>{}</mstyle>", limits)).lefts().back(), 10);
}

TEST(MathMl, OneLetterIsItalic) {
  const Typeset text = label("", math_markup("<mi>a</mi><mi mathvariant='normal'>a</mi><mi>aa</mi>"));
  const Numbers widths = text.widths();
  ASSERT_EQ(widths.size(), 4U);
  EXPECT_EQ(widths, (Numbers{4, 5, 5, 5}));
}

TEST(MathMl, AnnotationsAndPhantomsAreNotShown) {
  const Typeset text = formula(
      "<semantics><mrow><mphantom><mn>1</mn></mphantom><mn>2</mn></mrow><annotation>a</annotation></"
      "semantics>");
  EXPECT_EQ(text.lefts(), Numbers{5});
  EXPECT_EQ(text.warnings(), "");
}

TEST(MathMl, ATableIsCentredOnTheAxis) {
  EXPECT_EQ(
      formula("<mn>1</mn><mtable><mtr><mtd><mn>22</mn></mtd></mtr><mtr><mtd><mn>3</mn></mtd></mtr></mtable>")
          .boxes(),
      (Rects{{0, 7.5, 5, 5}, {9, 2.5, 5, 5}, {14, 2.5, 5, 5}, {11.5, 12.5, 5, 5}}));
}

TEST(MathMl, FencesAndRadicalsCoverTheirContent) {
  const auto height_beside = [](std::string_view content) {
    const Rects parts = formula(content).boxes();
    Rect whole = parts.at(0);
    for (const Rect& part : parts) whole = whole.united(part);
    return whole.height;
  };
  // An assembly reaches its target, and overshoots by less than one part of about an em. A symmetric fence
  // takes twice the 27.5 px above the axis.
  for (const auto& [symmetric, target] : {std::pair("true", 55), std::pair("false", 30)}) {
    const double height =
        height_beside(formatted("<mo symmetric='{}'>(</mo><mspace height='30px'/><mn/>", symmetric));
    EXPECT_GE(height, target);
    EXPECT_LT(height, target + 10);
  }
  EXPECT_LT(height_beside("<mo stretchy='false'>(</mo><mspace height='30px'/><mn/>"), 10);
  EXPECT_NEAR(height_beside("<msqrt><mspace width='9px' height='40px'/></msqrt>"), 43.5, 1);
  // The sign, the bar, the radicand and the index.
  const Rects root = formula("<mroot><mtext>A</mtext><mn>3</mn></mroot>").boxes();
  ASSERT_EQ(root.size(), 4U);
  EXPECT_NEAR(root[1].x, root[2].x, 0.5);
  EXPECT_LT(root[1].bottom(), root[2].y);
  EXPECT_LT(root[3].x, root[2].x);
}

}  // namespace
}  // namespace druse::svg
