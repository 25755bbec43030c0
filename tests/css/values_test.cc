// Tokens, numbers, colours, conditions and variables.

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "css/color.h"
#include "css/condition.h"
#include "css/declaration.h"
#include "css/numeric.h"
#include "css/reader.h"
#include "css/variables.h"

namespace druse::css {
namespace {

std::vector<TokenKind> kinds(std::string_view text) {
  std::vector<TokenKind> result;
  for (Reader reader(text); !reader.at_end();) result.push_back(reader.next().kind);
  return result;
}

TEST(Reader, TellsTokensApart) {
  using enum TokenKind;
  EXPECT_EQ(kinds("a -b --c @d #e 'f' url(g) 1 2% 3px ; <!-- h() () [] {} )"),
            (std::vector{kIdentifier, kIdentifier, kIdentifier, kAtKeyword, kHash, kString, kUrl, kNumber,
                         kPercentage, kDimension, kDelimiter, kHtmlCommentMark, kFunction, kParentheses,
                         kBrackets, kBraces, kBad}));
}

TEST(Reader, ReadsAnExponentButNotAUnitThatBeginsWithE) {
  EXPECT_EQ(Reader("1e2").next().number, 100);
  const Token token = Reader("1em").next();
  EXPECT_EQ(token.number, 1);
  EXPECT_EQ(token.text, "em");
  EXPECT_EQ(Reader("+.5").next().number, 0.5);
  EXPECT_EQ(Reader("1e-999").next().number, 0);
}

TEST(Reader, ResolvesEscapes) {
  EXPECT_EQ(Reader(R"(a\:b)").next().value(), "a:b");
  EXPECT_EQ(Reader(R"(\31 0)").next().value(), "10");
  EXPECT_EQ(Reader(R"("\e9\20ac\1F600\0")").next().value(), "é€😀\uFFFD");
  EXPECT_EQ(Reader("'a\\\nb'").next().value(), "ab");
  EXPECT_TRUE(Reader(R"(\52 ed)").take_keyword("red"));
}

TEST(Reader, ABlockEndsAtItsOwnBracketOrAtTheEnd) {
  EXPECT_EQ(Reader("f(a(')') /* ) */ [)]) x").next().contents, "a(')') /* ) */ [)]");
  EXPECT_EQ(Reader("{a (b").next().contents, "a (b");
}

TEST(Reader, TakesUrlsQuotedOrNot) {
  EXPECT_EQ(Reader("url( #a )").take_url(), "#a");
  EXPECT_EQ(Reader("URL( '#a b' )").take_url(), "#a b");
  EXPECT_EQ(Reader("url(a b)").take_url(), std::nullopt);
}

TEST(Reader, ConsumesAllOfAnyText) {
  constexpr std::string_view kAlphabet = "a1-+.e%#@\\'\"()[]{}/* \n\r;:url(";
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    while (random() % 24 != 0) text += kAlphabet[random() % kAlphabet.size()];
    Reader reader(text);
    std::size_t count = 0;
    while (reader.next_with_whitespace()) ASSERT_LE(++count, text.size()) << text;
    EXPECT_TRUE(reader.rest().empty()) << text;
  }
}

TEST(Declarations, ABrokenOneLeavesTheOthers) {
  std::vector<Declaration> list;
  EXPECT_FALSE(parse_declarations("a:1; b 2; c:'x\n; d : url(x;y) ! IMPORTANT;;--e:{;}", list));
  ASSERT_EQ(list.size(), 4U);
  EXPECT_EQ(list[0].value, "1");
  EXPECT_EQ(list[2].value, "url(x;y)");
  EXPECT_TRUE(list[2].important);
  EXPECT_EQ(list[3].value, "{;}");
}

const Units kUnits = {.font_size = 10, .root_font_size = 20, .dpi = 96, .viewport = {200, 400}};

TEST(Length, ResolvesEveryUnitAndMathFunction) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"3", 3},
      {"3PX", 3},
      {"1in", 96},
      {"2.54cm", 96},
      {"25.4mm", 96},
      {"101.6Q", 96},
      {"72pt", 96},
      {"6pc", 96},
      {"2em", 20},
      {"2ex", 10},
      {"2rem", 40},
      {"10vw", 20},
      {"10dvh", 40},
      {"10vmin", 20},
      {"10vmax", 40},
      {"10%", 5},
      {"calc(1px + 2px * 3)", 7},
      {"calc((1em - 4px) / 2)", 3},
      {"calc(100% - 1em)", 40},
      {"min(50%, 20px)", 20},
      {"max(50%, 20px)", 25},
      {"clamp(1px, 100%, 2em)", 20},
      {"calc(2 * min(10%, 1em))", 10},
      {"calc(10px * sin(30deg))", 5},
      {"calc(1px * cos(pi))", -1},
      {"round(17px, 5px)", 15},
      {"mod(-1px, 5px)", 4},
      {"hypot(3px, 4px)", 5},
      {"calc(4px * 4px / 2px)", 8},
  };
  for (const auto& [text, pixels] : cases) {
    const std::optional<Length> length = parse_whole(text, read_length, kUnits);
    EXPECT_NEAR(length.value_or(Length::pixels(NAN)).resolve(50), pixels, 1e-9) << text;
  }
}

TEST(Length, RejectsWhatIsNotALength) {
  const std::string too_deep = "calc" + std::string(100, '(') + "1px";
  for (const char* text :
       {"", "px", "1 px", "1zz", "1deg", "1e999", "calc()", "calc(1px +2px)", "calc(1px * 1px)",
        "calc(1px / 0)", "calc(1px + 1deg)", "clamp(1px, 2px)", too_deep.c_str()}) {
    EXPECT_FALSE(parse_whole(text, read_length, kUnits)) << text;
  }
}

TEST(Angle, ComesOutInDegrees) {
  for (const char* text : {"90", "90deg", "100grad", "0.25turn", "calc(1rad * pi / 2)", "atan2(1, 0)"}) {
    EXPECT_NEAR(parse_whole(text, read_angle).value_or(0), 90, 1e-9) << text;
  }
}

/// 0xRRGGBBAA, or -1 for an invalid colour.
std::int64_t rgba(std::string_view text, const ColorContext& context = {}) {
  const std::optional<Color> color = parse_whole(text, read_color, context);
  if (!color) return -1;
  std::int64_t packed = 0;
  for (const float channel : {color->red, color->green, color->blue, color->alpha}) {
    packed = packed * 256 + std::lround(channel * 255);
  }
  return packed;
}

TEST(Color, ReadsEveryNotation) {
  const std::vector<std::pair<std::string, std::int64_t>> cases = {
      {"#f80", 0xFF8800FF},
      {"#f808", 0xFF880088},
      {"#123456", 0x123456FF},
      {"#12345678", 0x12345678},
      {"RebeccaPurple", 0x663399FF},
      {"transparent", 0},
      {"rgb(1,2,300)", 0x0102FFFF},
      {"rgba(0%, 20%, 100%, 20%)", 0x0033FF33},
      {"rgb(1 none 20% / .2)", 0x01003333},
      {"rgb(calc(8 * 2) 0 0)", 0x100000FF},
      {"hsl(120, 100%, 20%)", 0x006600FF},
      {"hsl(-120deg 100 50)", 0x0000FFFF},
      {"hwb(0 20% 40%)", 0x993333FF},
      {"hwb(0 30% 120%)", 0x333333FF},
      // The worked examples of CSS Color 4.
      {"lab(29.2345% 39.3825 20.0664)", 0x7D2329FF},
      {"lch(52.2345% 72.2 56.2)", 0xC65D06FF},
      {"oklab(40.101% 0.1147 0.0453)", 0x7D2329FF},
      {"oklch(62.7955% 0.257683 29.2339deg)", 0xFF0000FF},
      {"color(srgb 1 20% 0)", 0xFF3300FF},
      {"color(srgb-linear 0.2159 0 1)", 0x8000FFFF},
      {"color(display-p3 0.9175 0.2003 0.1386)", 0xFF0000FF},
      {"color(xyz 0.9505 1 1.089)", 0xFFFFFFFF},
      {"color(xyz-d50 0.9643 1 0.8251)", 0xFFFFFFFF},
      {"color(a98-rgb 0.8586 0 0)", 0xFF0000FF},
      {"color(rec2020 0.79198 0.23098 0.07376)", 0xFF0000FF},
      {"color(prophoto-rgb 0.70225 0.27572 0.10355)", 0xFF0000FF},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(rgba(text), expected) << text;
}

TEST(Color, MixesInTheNamedSpace) {
  const std::vector<std::pair<std::string, std::int64_t>> cases = {
      {"color-mix(in srgb, red 20%, blue)", 0x3300CCFF},
      {"color-mix(in srgb, red, 20% blue)", 0xCC0033FF},
      {"color-mix(in srgb, red 4%, blue 16%)", 0x3300CC33},
      {"color-mix(in srgb, red 20%, transparent)", 0xFF000033},
      {"color-mix(in srgb-linear, white, black)", 0xBCBCBCFF},
      {"color-mix(in oklab, white, black)", 0x636363FF},
      {"color-mix(in hsl, red, blue)", 0xFF00FFFF},
      {"color-mix(in hsl longer hue, red, blue)", 0x00FF00FF},
      {"color-mix(in hwb, white 20%, lime)", 0x33FF33FF},  // White has no hue, so it takes lime's.
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(rgba(text), expected) << text;
}

TEST(Color, ARelativeOneNamesItsOriginsChannels) {
  const std::vector<std::pair<std::string, std::int64_t>> cases = {
      {"rgb(from #10203080 b g r)", 0x30201080},
      {"rgb(from red calc(r / 5) 0 r / calc(alpha * 0.2))", 0x3300FF33},
      {"hsl(from red calc(h + 120) s l)", 0x00FF00FF},
      {"oklch(from #336699 l c h)", 0x336699FF},
      {"color(from color(from #333 srgb-linear clamp(0, (0.2 - g) * 1e9, 1) 0 0) srgb r r calc(1 - r))",
       0xFFFF00FF},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(rgba(text), expected) << text;
  for (const char* text : {"rgb(r g b)", "rgb(from red r, g, b)", "hsl(from red r g b)", "rgb(from 0 0 0)"})
    EXPECT_FALSE(parse_whole(text, read_color, ColorContext{})) << text;
}

TEST(Color, FollowsTheSchemeAndTheCurrentColor) {
  EXPECT_EQ(rgba("light-dark(red, blue)"), 0xFF0000FF);
  EXPECT_EQ(rgba("light-dark(red, blue)", {.dark = true}), 0x0000FFFF);
  EXPECT_EQ(rgba("color-mix(in srgb, currentColor 20%, black)", {Color::rgb(0x00FF00)}), 0x003300FF);
}

TEST(Color, RejectsWhatIsNotAColor) {
  for (const char* text :
       {"", "#12", "#12345", "#ggg", "reed", "rgb(1, 2)", "rgb(1, 2 3)", "rgb(1, 2%, 3)", "lab(1, 2, 3)",
        "color(hsl 1 2 3)", "color-mix(in srgb, red 0%, blue 0%)", "light-dark(red)"}) {
    EXPECT_EQ(rgba(text), -1) << text;
  }
}

TEST(Media, QueriesSeeTheViewportAndTheScheme) {
  const Media media = {kUnits, true};
  for (const char* query :
       {"", "all", "only screen", "not print", "print, (color)", "(min-width: 200px)",
        "screen and (max-width: 20em) and (orientation: portrait)", "(100px < width <= 200px)",
        "(aspect-ratio: 1/2)", "(prefers-color-scheme: dark)", "not (hover)", "(hover: none)",
        "((width > 1in) or (unknown))", "(min-resolution: 96dpi)"}) {
    EXPECT_TRUE(media_matches(query, media)) << query;
  }
  for (const char* query : {"print", "not all", "(min-width: 201px)", "(width < 200px)", "(unknown)",
                            "not (unknown)", "(prefers-color-scheme: light)", "(prefers-reduced-motion)",
                            "(color) and (hover)", "(color) and (color) or (color)", "screen junk"}) {
    EXPECT_FALSE(media_matches(query, media)) << query;
  }
}

TEST(Supports, CombinesDeclarationsAndSelectors) {
  const SupportTest knows_fill = [](const Declaration& declaration) { return declaration.name == "fill"; };
  EXPECT_TRUE(is_supported("(fill: red) and (not (float: left))", knows_fill));
  EXPECT_TRUE(is_supported("(float: left) or selector(a:has(b))", knows_fill));
  EXPECT_FALSE(is_supported("(float: left)", knows_fill));
  EXPECT_FALSE(is_supported("selector(a:bogus)", knows_fill));
}

std::shared_ptr<const Variables> declare(VariableExpander& expander, std::string_view text,
                                         std::shared_ptr<const Variables> inherited = nullptr) {
  std::vector<Declaration> list;
  parse_declarations(text, list);
  std::vector<const Declaration*> pointers;
  pointers.reserve(list.size());
  for (const Declaration& declaration : list) pointers.push_back(&declaration);
  return expander.declare(std::move(inherited), pointers);
}

TEST(Variables, ResolveInAnyOrderAndInherit) {
  Allowance bytes(10000);
  VariableExpander expander(bytes);
  const auto outer = declare(expander, "--sum: calc(var(--a) + var(--b)); --a: 1; --b: 2; --gone: 5");
  const auto inner =
      declare(expander, "--a: 10; --b: inherit; --gone: initial; --x: var(--y); --y: var(--x, 3)", outer);
  const auto number = [&](std::string_view value) {
    return parse_whole(expander.substitute(value, inner.get()).value_or(""), read_number);
  };
  EXPECT_EQ(number("var(--sum)"), 3);  // It was expanded where it was declared.
  EXPECT_EQ(number("calc(var(--a) * var(--b))"), 20);
  EXPECT_EQ(number("var(--gone, var(--unknown, 7))"), 7);
  EXPECT_EQ(number("var(--y, 8)"), 8);  // A fallback does not rescue a member of a cycle.
  EXPECT_EQ(number("var(--unknown)"), std::nullopt);
  EXPECT_EQ(number("var(--a)0"), std::nullopt);
}

TEST(Variables, DoublingStopsAtTheBudget) {
  std::string text = "--v0: x;";
  for (int level = 1; level < 60; ++level) {
    const std::string previous = "var(--v" + std::to_string(level - 1) + ")";
    text.append("--v")
        .append(std::to_string(level))
        .append(":")
        .append(previous)
        .append(previous)
        .append(";");
  }
  Allowance bytes(100000);
  VariableExpander expander(bytes);
  declare(expander, text);
  EXPECT_TRUE(bytes.exhausted());
}

}  // namespace
}  // namespace druse::css
