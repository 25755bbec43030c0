// Selectors, the cascade and computed values, as they come out in the scene.

#include <gtest/gtest.h>

#include "base/format.h"
#include "loaded.h"

namespace druse::svg {
namespace {

/// The ids of the shapes that `selector` matches, in a fixed tree.
std::string matched(std::string_view selector) {
  const Loaded loaded(formatted(R"(<style>@namespace x url(http://www.w3.org/1999/xlink); * {{fill: black}}
    {} {{fill: lime !important}}</style>
    <g id="outer" class="top" xml:lang="en-GB">
      <rect id="a" class="one two" data-k="Foo-bar baz" width="1" height="1"/> text <!-- comment -->
      <circle id="b" class="two" r="1"><title/></circle>
      <rect id="c" class="a:b" xlink:title="t" width="1" height="1"/>
      <g id="inner"><rect id="d" class="one" width="1" height="1"/></g>
    </g>
    <circle id="e" r="1"/>)",
                                selector));
  std::string ids;
  for (const char* id : {"a", "b", "c", "d", "e"}) {
    if (loaded.fill_colors(id) == std::vector{kLime}) ids += id;
  }
  return ids;
}

TEST(Selectors, MatchAsLevelFourSays) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"*", "abcde"},
      {"rect", "acd"},
      {"RECT", ""},
      {"#b, #e", "be"},
      {".two", "ab"},
      {"rect.one.two", "a"},
      {R"(.a\:b)", "c"},
      {"g rect", "acd"},
      {".top>rect", "ac"},
      {":root > *", "e"},
      {"#outer g > .one", "d"},
      {"rect + circle", "b"},
      {"#a ~ *", "bc"},
      {"#b~g rect", "d"},
      {".top .top rect", ""},
      {"[data-k]", "a"},
      {"[id=b]", "b"},
      {"[data-k~=baz]", "a"},
      {"[data-k|=Foo]", "a"},
      {"[data-k^='foo']", ""},
      {"[data-k^='foo' i]", "a"},
      {"[data-k$=az]", "a"},
      {"[data-k*='r b']", "a"},
      {"[data-k*='']", ""},
      {"[x|title]", "c"},
      {"[*|title]", "c"},
      {"[title]", ""},
      {"*|circle", "be"},
      {"x|circle", ""},
      {":first-child", "ad"},
      {":last-child", "de"},
      {":only-child", "d"},
      {":last-of-type", "bcde"},
      {":only-of-type", "bde"},
      {".top > :nth-child(odd)", "ac"},
      {".top > :nth-child(-n + 2)", "ab"},
      {".top > :nth-child(2n-1)", "ac"},
      {":nth-last-child(2)", "c"},
      {":nth-of-type(2)", "c"},
      {":nth-child(2 of .two)", "b"},
      {"circle:empty", "e"},
      {":lang(en)", "abcd"},
      {":not(rect, #e)", "b"},
      {":is(#inner, :bogus) *", "d"},
      {":where(.top) > circle", "b"},
      {":has(title)", "b"},
      {":has(+ circle)", "a"},
      {":has(~ g .one)", "abc"},
      {"g:has(> circle) > rect", "ac"},
      {"g:not(:has(circle)) > *", "d"},
      {"rect:hover, #e", "e"},
      {"rect::before, #e", "e"},
      // One invalid selector drops its whole rule.
      {"rect:bogus, #e", ""},
      {"#e,", ""},
      {"> rect", ""},
      {"#1, #e", ""},
      {"undeclared|rect, #e", ""},
  };
  for (const auto& [selector, ids] : cases) EXPECT_EQ(matched(selector), ids) << selector;
}

/// The fill of a rect with id "r" and class "c", inside a blue group.
Color cascaded(std::string_view sheet, std::string_view attributes = "", const LoadOptions& options = {}) {
  return Loaded(formatted("<style><![CDATA[{}]]></style><g fill='blue'><rect id='r' class='c' width='1' "
                          "height='1' {}/></g>",
                          sheet, attributes),
                options)
      .fill_colors()
      .at(0);
}

TEST(Cascade, TheStrongestValidDeclarationWins) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"* {fill: lime}", "fill='red'"},
      {"#r {fill: red}", "style='fill: lime'"},
      {"rect {fill: lime !important}", "style='fill: red'"},
      {"#r {fill: red !important}", "style='fill: lime !important; fill: red'"},
      {"#r {fill: lime} .c.c.c {fill: red}", ""},
      {".c {fill: red} .c {FILL: lime}", ""},
      {"rect {fill: lime} :where(#r) {fill: red}", ""},
      {":is(#x, rect) {fill: lime} .c {fill: red}", ""},
      {".c {fill: lime; fill: bogus}", ""},
      {"", "fill='lime' style='fill: rgb(1)'"},
      {"@layer a {#r {fill: red}} rect {fill: lime}", ""},
      {"@layer a, b; @layer b {rect {fill: lime}} @layer a {#r {fill: red}}", ""},
      {"@layer a {rect {fill: lime} @layer b {#r {fill: red}}}", ""},
      {"@layer a {rect {fill: lime !important}} #r {fill: red !important}", ""},
      {"g {.c {fill: red; &#r {fill: lime}}}", ""},
      {"g {> rect:first-child {@media screen {fill: lime}}}", ""},
      {"@media (max-width: 100px) {rect {fill: lime}} @media print {rect {fill: red}}", ""},
      {"@supports (fill: oklch(0 0 0)) {rect {fill: lime}} @supports (fill: 1px) {rect {fill: red}}", ""},
      {"<!-- @unknown {rect {fill: red}} .a{{}} rect {bad; fill: lime", ""},
      {"} rect {fill: red} * {fill: lime}", "fill='red'"},
      {"g {color: red; fill: currentColor} rect {color: lime}", ""},
      {":root {--k: lime}", "fill='var(--k)'"},
      {"rect {--g: 255; fill: rgb(0 var(--g) var(--b, 0))}", ""},
  };
  for (const auto& [sheet, attributes] : cases)
    EXPECT_EQ(cascaded(sheet, attributes), kLime) << sheet << attributes;
}

TEST(Cascade, WideKeywordsAndFailedVariablesResetAProperty) {
  EXPECT_EQ(cascaded("rect {fill: inherit}", "fill='red'"), kBlue);
  EXPECT_EQ(cascaded("rect {fill: unset}", "fill='red'"), kBlue);
  EXPECT_EQ(cascaded("rect {fill: initial}"), kBlack);
  EXPECT_EQ(cascaded("rect {fill: red; fill: var(--none)}"), kBlue);
  EXPECT_EQ(cascaded("rect {--k: 1px; fill: red; fill: var(--k)}"), kBlue);
}

TEST(Cascade, TheUsersSheetBeatsAttributesAndWithImportantEverything) {
  EXPECT_EQ(cascaded("", "fill='red'", {.stylesheet = "rect {fill: lime}"}), kLime);
  EXPECT_EQ(cascaded("rect {fill: lime}", "", {.stylesheet = "rect {fill: red}"}), kLime);
  EXPECT_EQ(cascaded("", "style='fill: red !important'", {.stylesheet = "* {fill: lime !important}"}), kLime);
}

TEST(Cascade, TheColorSchemeFollowsTheUserUnlessTheFileAllowsOnlyOne) {
  const LoadOptions dark = {.color_scheme = ColorScheme::kDark};
  EXPECT_EQ(cascaded("rect {fill: light-dark(red, lime)}", "", dark), kLime);
  EXPECT_EQ(cascaded("svg {color-scheme: light} rect {fill: light-dark(lime, red)}", "", dark), kLime);
  EXPECT_EQ(cascaded("svg {color-scheme: dark} rect {fill: light-dark(red, lime)}"), kLime);
  EXPECT_EQ(cascaded("@media (prefers-color-scheme: dark) {rect {fill: lime}}", "", dark), kLime);
}

TEST(Cascade, MatchingStepsGrowWithElementsAndNotWithRulesTimesElements) {
  constexpr int kCount = 1000;
  std::string sheet = "g:nth-child(2n) ~ g:has(> circle) {fill: red}";
  std::string body;
  for (int index = 0; index < kCount; ++index) {
    sheet += formatted(".k{0} rect, #i{0}, [data-n='{0}'] {{fill: lime}}", index);
    body += formatted("<g class='k{}'><rect width='1' height='1'/></g>", index);
  }
  const Loaded loaded(formatted("<style>{}</style>{}", sheet, body),
                      {.limits = {.selector_steps = 100ULL * kCount}});
  EXPECT_EQ(loaded.fill_colors(), std::vector(kCount, kLime));
}

TEST(Style, RelativeLengthsUseTheRightFontAndViewport) {
  const std::string_view body = R"svg(<g font-size="200%" stroke="red" stroke-width="1em">
    <rect id="r" style="font: italic 700 0.5em/2 serif" x="1em" y="1rem" width="50%" height="calc(50% - 10vw)"/>
  </g>)svg";
  const Loaded loaded(Document::parse(svg_text(body, "font-size='10'")));
  EXPECT_EQ(loaded.bounds("r"), (Rect{10, 10, 50, 90}));
  EXPECT_EQ(loaded.stroke("r").style.width, 20);  // Inherited as a length, not as an em.
}

TEST(Style, ViewportUnitsSeeTheWindowOnlyIfTheDocumentHasNoSize) {
  const std::string_view body = "<rect id='r' width='10vw' height='10vh'/>";
  const LoadOptions options = {.window = {500, 0}};
  EXPECT_EQ(Loaded(body, options).bounds("r"), (Rect{0, 0, 10, 20}));
  const Loaded fluid(Document::parse(formatted("<svg viewBox='0 0 100 200'>{}</svg>", body), options));
  EXPECT_EQ(fluid.bounds("r"), (Rect{0, 0, 50, 100}));
}

TEST(Style, CssSetsGeometryOverAttributes) {
  const Loaded loaded(R"svg(<style>circle {cx: 10px; r: 5px} path {d: path("M1 2H4V6")}</style>
    <circle id="c" cy="20" r="50"/><path id="p" d="M0 0H9V9"/>
    <rect id="v" style="--w: 7px" width="var(--w)" height="2"/>)svg");
  EXPECT_EQ(loaded.bounds("c"), (Rect{5, 15, 10, 10}));
  EXPECT_EQ(loaded.bounds("p"), (Rect{1, 2, 3, 4}));
  EXPECT_EQ(loaded.bounds("v"), (Rect{0, 0, 7, 2}));
}

TEST(Style, TransformsComposeAboutTheirOriginAndBox) {
  const std::vector<std::pair<std::string, Rect>> cases = {
      {"transform='translate(1)scale(2,3)'", {21, 60, 20, 60}},
      {"transform='rotate(90 10 20)'", {-10, 20, 20, 10}},
      {"transform='matrix(1 0 0 1 5 6), skewX(45)'", {35, 26, 30, 20}},
      {"transform='scale(2) bogus'", {10, 20, 10, 20}},
      {"transform='scale(9)' style='transform: translate(10%, 1em)'", {20, 36, 10, 20}},
      {"transform='scale(9)' style='transform: none'", {10, 20, 10, 20}},
      {"style='transform: rotate(0.5turn); transform-origin: center'", {80, 160, 10, 20}},
      {"transform='scale(2)' transform-origin='bottom left' style='transform-box: fill-box'",
       {10, 0, 20, 40}},
      {"style='transform: translateX(100%); transform-box: fill-box'", {20, 20, 10, 20}},
      {"stroke='red' stroke-width='2' style='transform: translateX(100%); transform-box: stroke-box'",
       {22, 20, 10, 20}},
      {"style='scale: 2 50%; translate: 1px 2px; rotate: 90deg'", {-19, 22, 10, 20}},
      {"style='transform: rotateY(180deg) translate3d(1px, 2px, 3px)'", {-21, 22, 10, 20}},
  };
  for (const auto& [attributes, expected] : cases) {
    const Loaded loaded(formatted("<rect id='r' x='10' y='20' width='10' height='20' {}/>", attributes));
    EXPECT_EQ(loaded.bounds("r"), expected) << attributes;
  }
}

TEST(Style, InvalidValuesAndRulesWarnWithTheirLine) {
  const Loaded loaded(
      "<style>\n\nrect:bogus {fill: red}</style>\n<rect width='1x' stroke-width='-1'\nstyle='cursor: "
      "pointer'/>");
  EXPECT_EQ(loaded.warnings(),
            "<memory>:3: invalid CSS \"rect:bogus\" is ignored\n"
            "<memory>:4: stroke-width \"-1\" is invalid or not supported, and is ignored\n"
            "<memory>:4: width \"1x\" is invalid, and is ignored\n");
}

TEST(Style, ParsesAColorForCallers) {
  EXPECT_EQ(parse_color(" #00f "), kBlue);
  EXPECT_EQ(parse_color("blue red"), std::nullopt);
}

}  // namespace
}  // namespace druse::svg
