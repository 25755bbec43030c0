// Where SVG's text layout puts glyphs, and how it paints them.

#include <gtest/gtest.h>

#include "base/format.h"
#include "typeset.h"

namespace druse::svg {
namespace {

using Cases = std::vector<std::pair<std::string, Numbers>>;

void expect_lefts(const Cases& cases) {
  for (const auto& [body, lefts] : cases) EXPECT_EQ(Typeset(body).lefts(), lefts) << body;
}

void expect_baselines(const Cases& cases) {
  for (const auto& [body, baselines] : cases) EXPECT_EQ(Typeset(body).bottoms(), baselines) << body;
}

TEST(Text, GlyphsFollowEachOtherOnTheBaseline) {
  const Typeset text("<text x='20' y='50'>aB c</text>");
  EXPECT_EQ(text.boxes(), (Rects{{20, 45, 5, 5}, {25, 43, 10, 7}, {40, 45, 5, 5}}));
  EXPECT_EQ(text.warnings(), "");
}

TEST(Text, WhiteSpaceCollapsesAcrossElementsUnlessPreserved) {
  expect_lefts({
      {"<text>\n a \t<tspan> b </tspan> c </text>", {0, 10, 20}},
      {"<text x='50' text-anchor='end'>a <tspan> </tspan><tspan/></text>", {45}},
      {"<g xml:space='preserve'><text> a\n b</text></g>", {5, 20}},
      {"<text xml:space='preserve'>a <tspan xml:space='default'> b</tspan></text>", {0, 10}},
      {"<text style='white-space: pre'>a  b</text>", {0, 15}},
      {"<text>a<tspan display='none'>b</tspan><title>c</title><a>d</a></text>", {0, 5}},
      {"<text>a<tspan visibility='hidden'>b</tspan>c</text>", {0, 10}},
      {"<defs><text id='t'>b<tspan x='90'>c</tspan></text></defs><text>a<tref href='#t' dx='1'/></text>",
       {0, 6, 11}},
  });
}

TEST(Text, InnerPositionListsOverrideOuterOnes) {
  const Typeset text("<text x='10 20 30' y='50' dy='0 1 2 3'>a<tspan x='70' dx='1'>bc</tspan>d</text>");
  EXPECT_EQ(text.lefts(), (Numbers{10, 71, 30, 35}));
  EXPECT_EQ(text.bottoms(), (Numbers{50, 51, 53, 56}));
  // The second value belongs to the accent, which cannot leave its letter.
  expect_lefts({{"<text x='10 40 60'>q&#x301;b</text>", {10, 60}}});
  // The third belongs to a member of an emoji sequence, which can.
  expect_lefts({{"<text x='10 40 60' font-family='World'>😀&#x200D;😀</text>", {10, 60}}});
}

TEST(Text, TheLastRotationRepeats) {
  EXPECT_EQ(Typeset("<text y='50' rotate='0 90'>ABC</text>").boxes(),
            (Rects{{0, 43, 10, 7}, {10, 50, 7, 10}, {20, 50, 7, 10}}));
}

TEST(Text, EachChunkIsAnchoredByItself) {
  expect_lefts({
      {"<text x='50' text-anchor='middle'>ab<tspan x='50' text-anchor='end'>c</tspan></text>", {45, 50, 45}},
      {"<text x='50' dx='4 2' text-anchor='middle'>ab</text>", {48, 55}},
      {"<text x='50' y='0 10' text-anchor='end'>ab</text>", {45, 50}},
      {"<text x='50' direction='rtl'>ab</text>", {40, 45}},
      {"<text x='50' text-anchor='end' letter-spacing='2'>ab</text>", {38, 45}},
  });
}

TEST(Text, KerningCrossesSpansAndLigaturesYieldToSpacing) {
  expect_lefts({
      {"<text>A<tspan fill='red'>V</tspan></text>", {0, 8}},
      {"<text style='font-kerning: none'>AV</text>", {0, 10}},
      {"<text>A<tspan font-size='20'>V</tspan></text>", {0, 8}},
      {"<text>A<tspan font-size='5' baseline-shift='super'>V</tspan></text>", {0, 10}},
      {"<text>f<tspan font-size='20'>i</tspan></text>", {0, 5}},
      {"<text>fia</text>", {0, 7}},
      {"<text style='font-variant-ligatures: none'>fia</text>", {0, 5, 10}},
      {"<text letter-spacing='1'>fia</text>", {0, 6, 12}},
      {"<text dx='0 1'>fifi</text>", {0, 6, 11}},
      {"<text word-spacing='3'>a b</text>", {0, 13}},
  });
}

TEST(Text, TextLengthSpacesOrStretches) {
  expect_lefts({
      {"<text textLength='35'>abc</text>", {0, 15, 30}},
      {"<text>a<tspan textLength='20'>bc</tspan>d</text>", {0, 5, 20, 35}},
      {"<text textLength='50'>ad<tspan textLength='20'>bc</tspan></text>", {0, 15, 30, 45}},
      {"<text textLength='30'>a</text>", {0}},
  });
  EXPECT_EQ(Typeset("<text y='5' textLength='30' lengthAdjust='spacingAndGlyphs'>ab</text>").boxes(),
            (Rects{{0, 0, 15, 5}, {15, 0, 15, 5}}));
}

TEST(Text, BaselinesAndShiftsComeFromTheFont) {
  expect_baselines({
      {"<text dominant-baseline='middle'>a<tspan dominant-baseline='no-change'>b</tspan></text>", {2.5, 2.5}},
      {"<text dominant-baseline='central'>a<tspan alignment-baseline='alphabetic'>b</tspan></text>", {3, 0}},
      {"<text alignment-baseline='text-before-edge'><tspan>a</tspan></text>", {8}},
      {"<g dominant-baseline='text-after-edge'><text>a</text></g>", {-2}},
      {"<text><tspan baseline-shift='super'>a<tspan baseline-shift='20%'>b</tspan></tspan>c"
       "<tspan baseline-shift='sub'>d</tspan></text>",
       {-4, -6, 0, 1}},
      {"<text baseline-shift='super'>a<tspan y='0'>b</tspan><tspan baseline-shift='1'>c</tspan></text>",
       {-4, -4, -5}},
      {"<g baseline-shift='super'><text>a</text><text baseline-shift='inherit'>b</text></g>", {0, -4}},
  });
}

TEST(Text, RightToLeftRunsAreReordered) {
  expect_lefts({
      {"<text>aאבb</text>", {0, 9, 5, 12}},
      {"<text x='50' direction='rtl'>אab</text>", {47, 37, 42}},
      {"<text>a<tspan direction='rtl' unicode-bidi='bidi-override'>bc</tspan>d</text>", {0, 10, 5, 15}},
      {"<text>א<tspan unicode-bidi='isolate'>a</tspan>ב</text>", {9, 4, 0}},
  });
  expect_baselines({{"<text dy='7'>אב</text>", {7, 7}}});
}

TEST(Text, ArabicJoinsAcrossStylesAndIgnoresLetterSpacing) {
  EXPECT_EQ(Typeset("<text y='5' letter-spacing='3'>ب<tspan font-size='20'>ب</tspan></text>").boxes(),
            (Rects{{8, 0, 2, 5}, {0, -5, 8, 10}}));
}

TEST(Text, VerticalTextStandsIdeographsUpAndTurnsLetters) {
  EXPECT_EQ(Typeset("<text x='50' y='10' writing-mode='tb'>日A</text>").boxes(),
            (Rects{{45, 10, 10, 8}, {47, 20, 7, 10}}));
  EXPECT_EQ(
      Typeset("<text x='50' style='writing-mode: vertical-rl; text-orientation: upright'>ab</text>").boxes(),
      (Rects{{47.5, 3, 5, 5}, {47.5, 13, 5, 5}}));
}

TEST(TextPath, GlyphsFollowThePathAndStopAtItsEnd) {
  const auto on_path = [](std::string_view attributes, std::string_view text) {
    return Typeset(
               formatted(
                   "<defs><path id='p' d='M0 0H20V20' pathLength='4' transform='translate(10 30)'/></defs>"
                   "<text><textPath href='#p' {}>{}</textPath></text>",
                   attributes, text))
        .boxes();
  };
  EXPECT_EQ(on_path("startOffset='1'", "ABCD"), (Rects{{20, 23, 10, 7}, {30, 30, 7, 10}, {30, 40, 7, 10}}));
  EXPECT_EQ(on_path("startOffset='25%' text-anchor='middle'", "<tspan dy='2'>A</tspan>"),
            (Rects{{15, 25, 10, 7}}));
  EXPECT_EQ(on_path("side='right'", "A"), (Rects{{23, 40, 7, 10}}));
  EXPECT_EQ(on_path("path='M0 90H50'", "A"), (Rects{{0, 83, 10, 7}}));

  expect_lefts({{"<text><textPath path='M0 0H40'>a</textPath>b</text>", {0, 40}}});

  const Typeset broken("<text>a<textPath href='#none'>b</textPath></text>");
  EXPECT_EQ(broken.lefts(), Numbers{0});
  EXPECT_TRUE(broken.warned("<textPath> not drawn"));
}

TEST(Decoration, HasThePaintAndSizeOfTheElementThatAsksForIt) {
  const Typeset text(
      R"(<g text-decoration='line-through'><text y='50' fill='red'><tspan fill='blue' font-size='20'
      text-decoration='underline'><tspan fill='lime' font-size='10'>ab</tspan></tspan></text></g>)");
  EXPECT_EQ(text.boxes(), (Rects{{0, 51, 10, 2}, {0, 45, 5, 5}, {5, 45, 5, 5}, {0, 46.5, 10, 1}}));
  EXPECT_EQ(text.fill_colors(), (std::vector{kBlue, kLime, kLime, kRed}));
}

TEST(TextPaint, AllStrokesOfAHaloLieUnderAllFills) {
  const Typeset text(
      "<text stroke='red' stroke-width='2' paint-order='stroke' fill-rule='evenodd'>ab</text>");
  const std::vector<Node> shapes = text.shapes();
  ASSERT_EQ(shapes.size(), 4U);
  EXPECT_EQ(text.scene().stroke_bounds(shapes[1], text.scene().world_transform(shapes[1])),
            (Rect{4, -6, 7, 7}));
  EXPECT_EQ(text.scene().fill(shapes[1]), nullptr);
  EXPECT_EQ(text.scene().stroke(shapes[2]), nullptr);
  EXPECT_EQ(text.scene().fill(shapes[2])->rule, FillRule::kNonZero);
}

TEST(TextPaint, AGradientSpansTheCellsOfTheWholeText) {
  const Typeset text(R"x(<linearGradient id='g' y2='1'><stop/><stop offset='1'/></linearGradient>
      <text x='10' y='50'>a<tspan id='t' fill='url(#g)'>b</tspan></text>)x");
  const auto& gradient = std::get<LinearGradient>(text.fill("t").paint);
  const Transform to_scene = text.scene().world_transform(text.shapes("t").at(0)) * gradient.transform;
  const Point start = to_scene.apply(gradient.start);
  const Point end = to_scene.apply(gradient.end);
  EXPECT_NEAR(start.x, 10, 1e-9);
  EXPECT_NEAR(start.y, 42, 1e-9);
  EXPECT_NEAR(end.x, 20, 1e-9);
  EXPECT_NEAR(end.y, 52, 1e-9);
}

TEST(TextPaint, ASpanHasEffectsOfItsOwn) {
  const Typeset text("<text>a<tspan id='t' opacity='0.5'>b<tspan>c</tspan></tspan>d</text>");
  EXPECT_EQ(text.scene().opacity(text.document().node("t")), 0.5F);
  EXPECT_EQ(text.shapes("t").size(), 2U);
  EXPECT_EQ(text.lefts(), (Numbers{0, 5, 10, 15}));
}

TEST(Text, CharactersCountAgainstTheLimitOnElements) {
  const std::string body = formatted("<text id='t'>{}</text><text>{}</text>", repeated("a", 100),
                                     repeated("<tref href='#t'/>", 100));
  const LoadOptions options = {.fonts = std::make_shared<Fonts>(box_fonts()), .limits = {.elements = 5000}};
  EXPECT_TRUE(load_error(svg_text(body), ErrorCode::kLimit, options).contains("5000"));
}

}  // namespace
}  // namespace druse::svg
