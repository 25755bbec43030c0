// @scope, @property, and the CSS that is not applied. The fills are those that Chromium 156 draws.

#include <algorithm>
#include <string>
#include <vector>

#include "base/format.h"
#include "loaded.h"

namespace druse::svg {
namespace {

struct AtRuleCase {
  std::string_view sheet;
  std::string_view body;   ///< Each `*` is a rectangle of the class `t`.
  std::string_view fills;  ///< Of the rectangles: Lime, Red, Blue or blacK.
};

Loaded with_sheet(std::string_view sheet, std::string_view body) {
  std::string text = formatted("<style><![CDATA[{}]]></style>", sheet);
  for (const char c : body) text += c == '*' ? "<rect width='9' height='9' class='t'/>" : std::string(1, c);
  return Loaded(text);
}

void expect_fills(const std::vector<AtRuleCase>& cases) {
  for (const auto& [sheet, body, fills] : cases) {
    std::vector<Color> expected;
    for (const char c : fills)
      expected.push_back(std::array{kLime, kRed, kBlue, kBlack}[std::string_view("LRBK").find(c)]);
    EXPECT_EQ(with_sheet(sheet, body).fill_colors(), expected) << sheet << " on " << body;
  }
}

TEST(Scope, ReachesFromItsRootsToItsLimits) {
  expect_fills({
      {"@scope (.a) {rect {fill: lime}}", "<g class='a'>*</g>*", "LK"},
      {"@scope (.a) {.a {fill: lime}}", "<g class='a'>*</g>", "K"},
      {"@scope (.a) {:scope {fill: lime}}", "<g class='a'>*</g>", "L"},
      {"@scope (.a) {fill: lime}", "<g class='a'>*</g>", "L"},
      {"@scope (.a) {@media all {fill: lime}}", "<g class='a'>*</g>", "K"},
      {"@scope (.a) to (.t) {rect {fill: lime}}", "<g class='a'>*</g>", "K"},
      {"@scope (.a) to (.a) {rect {fill: lime}}", "<g class='a'>*<g class='a'>*</g></g>", "LL"},
      {"@scope (.a) to (:scope) {rect {fill: lime}}", "<g class='a'>*</g>", "K"},
      {"@scope (.a) to (> .b) {rect {fill: lime}}",
       "<g class='a'><g class='b'>*</g><g><g class='b'>*</g></g></g>", "KL"},
      {"@scope (.b) {.a rect {fill: red} .a :scope rect {fill: lime}}", "<g class='a'><g class='b'>*</g></g>",
       "L"},
      {"@scope (.b) {:is(:scope) > rect {fill: lime}}", "<g class='b'>*</g>", "L"},
      {"@scope (.a, :bogus) {rect {fill: lime}}", "<g class='a'>*</g>", "K"},
      {"@scope to (.b) {rect {fill: lime}}", "*<g class='b'>*</g>", "LK"},
      {"",
       "<g><style>@scope {rect {fill: lime}}</style>*</g><g><style>@scope {rect {fill: blue}}</style>*</g>*",
       "LBK"},
  });
}

TEST(Scope, NestsInRulesAndScopes) {
  expect_fills({
      {"@scope (.a) to (.c) {@scope (.b) {rect {fill: lime}}}",
       "<g class='a'><g class='b'>*<g class='c'>*</g></g></g><g class='b'>*</g><g class='a b'>*</g>", "LKKK"},
      {".a {@scope (.b) {rect {fill: lime}}}", "<g class='a'><g class='b'>*</g></g><g class='b'>*</g>", "LK"},
      {".a {@scope (&) {fill: lime}}", "<g class='a'>*</g>", "L"},
      {".a {@scope {rect {fill: lime}}}", "<g class='a'>*</g>*", "LL"},
  });
}

TEST(Scope, ProximityCountsAfterSpecificityAndBeforeOrder) {
  constexpr std::string_view kNested = "<g class='a' id='a'><g class='b'>*</g></g>";
  expect_fills({
      {"@scope (.b) {rect {fill: lime}} @scope (.a) {rect {fill: red}} rect {fill: blue}", kNested, "L"},
      {"@scope (.b) {rect {fill: lime !important}} @scope (.a) {rect {fill: red !important}}", kNested, "L"},
      {"@scope (.a) {rect {fill: lime}} @scope {rect {fill: red}}", kNested, "L"},
      {"@scope {rect {fill: lime}} rect {fill: red}", kNested, "L"},
      {"@scope (#a) {& rect {fill: red}} g rect {fill: lime}", kNested, "L"},
      {"@scope (#a) {:scope rect {fill: lime}} g g rect {fill: red}", kNested, "L"},
  });
}

TEST(Scope, ACopySeesOnlyTheRootsInsideIt) {
  constexpr std::string_view kSheet = "@scope (.a) {rect {fill: lime}}";
  expect_fills({
      {kSheet, "<defs><g id='u'>*</g></defs><g class='a'><use href='#u'/></g>", "K"},
      {kSheet, "<defs class='a'><g id='u'>*</g></defs><use href='#u'/>", "K"},
      {kSheet, "<defs><g id='u' class='a'>*</g></defs><use href='#u'/>", "L"},
      {"", "<symbol id='u'><style>@scope {rect {fill: lime}}</style>*</symbol><use href='#u'/>", "K"},
  });
}

TEST(RegisteredProperty, HasAnInitialValueAndMayNotInherit) {
  const auto fill = [](std::string_view inherits, std::string_view rules) {
    return with_sheet(formatted("@property --c {{syntax: '<color>'; inherits: {}; initial-value: lime}} "
                                "rect {{fill: var(--c, red)}} {}",
                                inherits, rules),
                      "<g>*</g>")
        .fill_colors()
        .at(0);
  };
  EXPECT_EQ(fill("true", ""), kLime);
  EXPECT_EQ(fill("true", "g {--c: blue}"), kBlue);
  EXPECT_EQ(fill("false", "g {--c: blue}"), kLime);
  EXPECT_EQ(fill("false", "g {--c: blue} rect {--c: inherit}"), kBlue);
  EXPECT_EQ(fill("false", "svg {--c: blue} rect {--c: inherit}"), kLime);
  EXPECT_EQ(fill("false", "g {--c: blue} rect {--c: unset}"), kLime);
  EXPECT_EQ(fill("true", "g {--c: blue} rect {--c: initial}"), kLime);
  // What is invalid once it is computed is unset.
  EXPECT_EQ(fill("true", "g {--c: blue} rect {--c: red; --c: 5px}"), kBlue);
  EXPECT_EQ(fill("true", "g {--c: blue} rect {--c: var(--c)}"), kBlue);
  EXPECT_EQ(fill("true", "g {--c: blue} rect {--c: var(--none)}"), kBlue);
  EXPECT_EQ(fill("true", "g {color: red; --c: currentcolor} rect {color: blue}"), kBlue);
  EXPECT_EQ(fill("true", "@layer {@property --c {syntax: '*'; inherits: true; initial-value: red}}"), kLime);
  EXPECT_EQ(fill("true", "@property --c {syntax: '*'; inherits: true; initial-value: blue}"), kBlue);
}

TEST(RegisteredProperty, AnInvalidRuleIsIgnoredWithAWarning) {
  for (const std::string_view block :
       {"syntax: '<color>'; initial-value: red", "inherits: true; initial-value: red",
        "syntax: '<color>'; inherits: true", "syntax: '<length>'; inherits: true; initial-value: 1em",
        "syntax: '<length>'; inherits: true; initial-value: red",
        "syntax: '<colour>'; inherits: true; initial-value: red"}) {
    const Loaded loaded =
        with_sheet(formatted("@property --c {{{}}} rect {{fill: var(--c, lime)}}", block), "*");
    EXPECT_EQ(loaded.fill_colors(), std::vector{kLime}) << block;
    EXPECT_TRUE(loaded.warned("@property --c")) << block;
  }
}

TEST(RegisteredProperty, ValuesAreCheckedAgainstTheSyntax) {
  const std::vector<std::array<std::string_view, 3>> cases = {
      {"<length>", "calc(1px + 1in)", "5"},
      {"<length>", "0", "5%"},
      {"<length-percentage>", "calc(1px + 5%)", "5deg"},
      {"<percentage>", "5%", "5px"},
      {"<number>", "1.5", "1px"},
      {"<integer>", "2", "2.5"},
      {"<angle>", "1turn", "1"},
      {"<time>", "2ms", "2px"},
      {"<resolution>", "2dppx", "2s"},
      {"<url>", "url(#a)", "red"},
      {"<image>", "linear-gradient(red, blue)", "rgb(0 0 0)"},
      {"<string>", "'a'", "a"},
      {"<custom-ident>", "a", "default"},
      {"<transform-function>", "scale(2)", "scale(2) scale(2)"},
      {"<transform-list>", "scale(2) rotate(1deg)", "blur(1px)"},
      {"<length>+", "1px 2px", "1px, 2px"},
      {"<length>#", "1px, 2px", "1px 2px"},
      {"big | <color>", "big", "BIG"},
  };
  for (const auto& [syntax, valid, invalid] : cases) {
    const auto registers = [&](std::string_view value) {
      return !with_sheet(formatted("@property --c {{syntax: '{}'; inherits: true; initial-value: {}}}",
                                   syntax, value),
                         "")
                  .warned("@property");
    };
    EXPECT_TRUE(registers(valid)) << syntax << " " << valid;
    EXPECT_FALSE(registers(invalid)) << syntax << " " << invalid;
  }
}

TEST(RegisteredProperty, LengthsAreComputedWhereTheyAreDeclared) {
  const Loaded loaded = with_sheet(
      "@property --w {syntax: '<length>'; inherits: true; initial-value: 0px}"
      "g {font-size: 10px; --w: 2em; --h: var(--w); --x: 2em}"
      "rect {font-size: 30px; width: var(--w); height: var(--h); x: var(--x)}",
      "<g id='g'>*</g>");
  EXPECT_EQ(loaded.bounds("g"), (Rect{60, 0, 20, 20}));
}

TEST(UnappliedCss, FailsStrictOnlyWhereABrowserWouldApplyIt) {
  const auto is_incomplete = [](std::string_view sheet, std::string_view body) {
    return std::ranges::contains(with_sheet(sheet, body).document().warnings(), true, &Warning::not_drawn);
  };
  constexpr std::string_view kHtml =
      "<foreignObject width='9' height='9'><p xmlns='http://www.w3.org/1999/xhtml' "
      "class='t'/></foreignObject>";
  EXPECT_TRUE(is_incomplete("@container style(--a: 1) {rect {fill: red}}", "*"));
  EXPECT_TRUE(is_incomplete("rect {@container (width > 0) {fill: red}}", "*"));
  EXPECT_FALSE(is_incomplete("@container (width > 0) {circle {fill: red}}", "*"));
  EXPECT_TRUE(is_incomplete(".t::before {content: 'a'}", kHtml));
  EXPECT_TRUE(is_incomplete(".t:first-letter {color: red}", kHtml));
  EXPECT_FALSE(is_incomplete(".t::before {content: 'a'}", "*"));
  EXPECT_FALSE(is_incomplete("::before, ::selection {color: red} .t:hover::after {content: 'a'}", kHtml));
  EXPECT_TRUE(is_incomplete("@font-palette-values --a {base-palette: 1}", "*"));
  EXPECT_FALSE(is_incomplete("@page {margin: 0}", "*"));
  expect_fills({{"rect {fill: lime; @container (width > 0) {fill: red}}", "*", "L"}});
}

TEST(UnappliedCss, ASheetThatCannotBeReadFailsStrict) {
  for (const std::string& text :
       {svg_text("<style>@import 'none.css';</style>"), "<?xml-stylesheet href='none.css'?>" + svg_text(""),
        svg_text("<link xmlns='http://www.w3.org/1999/xhtml' rel='stylesheet' href='none.css'/>")}) {
    const Loaded loaded(Document::parse(text));
    ASSERT_TRUE(loaded.warned("none.css")) << text;
    EXPECT_TRUE(loaded.document().warnings().front().not_drawn) << text;
  }
}

}  // namespace
}  // namespace druse::svg
