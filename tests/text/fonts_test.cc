// Which font draws each character, and what its glyphs become.

#include <gtest/gtest.h>
#include <unistd.h>

#include <random>

#include "base/file.h"
#include "base/format.h"
#include "druse/filter.h"
#include "typeset.h"

namespace druse::svg {
namespace {

Numbers widths(std::string_view style, std::string_view text = "a") {
  return Typeset(formatted("<text style=\"{}\">{}</text>", style, text)).widths();
}

TEST(FontMatching, FollowsTheOrderOfCss) {
  const std::vector<std::pair<std::string, double>> cases = {
      {"font-weight: 500", 5},
      {"font-weight: 501", 7},
      {"font-weight: 399", 3},
      {"font-style: oblique", 4},
      {"font: bold 20px Missing, 'BOXES'", 14},
      {"font-family: Boxes-700", 7},
      {"font-family: Helvetica", 9},
      {"font-size-adjust: 1", 10},
      {"font-feature-settings: 'ss01'", 10},
      {"font-feature-settings: 'ss01'; font: 10px Boxes", 5},
      {"font-variant: small-caps", 7},
      {"text-transform: uppercase", 10},
      {"font: 650 10px Variable", 7.5},
      {"font: 650 10px Variable; font-variation-settings: 'wght' 900", 10},
  };
  for (const auto& [style, width] : cases) EXPECT_EQ(widths(style), Numbers{width}) << style;
}

TEST(FontMatching, StandsInForTheCapitalsThatAFontLacks) {
  const std::vector<std::pair<std::string, Numbers>> cases = {
      {"small-caps", {7, 10}},
      {"petite-caps", {7, 10}},
      {"all-small-caps", {7, 7}},
      {"all-petite-caps", {7, 7}},
      {"unicase", {5, 7}},
      {"all-small-caps; font-synthesis: none", {5, 10}},
      {"small-caps; font-synthesis: weight style", {5, 10}},
      {"small-caps; font-synthesis: small-caps", {7, 10}},
      {"normal; font-feature-settings: 'smcp'", {5, 10}},
      {"small-caps; font-family: Capitals; font-synthesis: none", {6, 10}},
      {"petite-caps; font-family: Capitals", {6, 10}},
      {"all-petite-caps; font-family: Capitals", {6, 8}},
      {"unicase; font-family: Capitals", {5, 6}},
  };
  for (const auto& [style, expected] : cases)
    EXPECT_EQ(widths("font-variant-caps: " + style, "aA"), expected) << style;
}

TEST(FontMatching, TakesANameInAnyLanguageAndCase) {
  for (const char* name : {"箱ゴシック", "Ящики", "яЩИКИ", "GROSSE KÄSTEN", "ящики обычный"})
    EXPECT_EQ(widths(formatted("font-family: '{}'", name)), Numbers{11}) << name;
  EXPECT_EQ(Typeset("<style>@font-face {font-family: Σοφός; src: local(Ящики Обычный)}</style>"
                    "<text font-family='ΣΟΦΌΣ'>a</text>")
                .widths(),
            Numbers{11});
}

TEST(FontMatching, MakesUpABoldOrSlantThatIsMissing) {
  EXPECT_GT(widths("font: bold 10px World", "א").at(0), 3.2);
  EXPECT_NEAR(widths("font: oblique 45deg 10px World", "א").at(0), 8, 0.01);
  EXPECT_EQ(widths("font: italic bold 10px World; font-synthesis: none", "א"), Numbers{3});
}

TEST(Fallback, GoesByGraphemeAndLanguage) {
  const Typeset text("<text>a日א<tspan xml:lang='ja'>日</tspan></text>");
  EXPECT_EQ(text.widths(), (Numbers{5, 10, 3, 10}));
  EXPECT_EQ(text.boxes().at(1).height, 8);
  EXPECT_EQ(text.boxes().at(3).height, 3);
  EXPECT_EQ(text.warnings(), "");
}

TEST(Fallback, EmojiAreInColourUnlessAPlainFontIsAskedFor) {
  EXPECT_EQ(widths("", "😀"), (Numbers{10, 5}));
  EXPECT_EQ(widths("", "😀&#xFE0E;"), Numbers{6});
  EXPECT_EQ(widths("font-family: World", "😀"), Numbers{6});
  EXPECT_EQ(widths("font-family: World", "😀&#xFE0F;"), (Numbers{10, 5}));
}

TEST(Fallback, WarnsOfMissingFamiliesAndCharacters) {
  const Typeset text("<text font-family='Missing'>a&#x10FFFD;</text>");
  EXPECT_EQ(text.widths(), (Numbers{5, 9}));
  EXPECT_TRUE(text.warned("font family \"Missing\" is not available, so \"Boxes\" is used"))
      << text.warnings();
  EXPECT_TRUE(text.warned("character U+10FFFD not drawn"));
}

TEST(Fonts, AreScannedOnceAndOnlyForTextAndOneIsBuiltIn) {
  const auto fonts = std::make_shared<Fonts>(FontOptions{.system_fonts = false});
  EXPECT_EQ(Typeset("<circle r='1'/><text> </text>", fonts).shapes().size(), 1U);
  EXPECT_EQ(fonts->counters().scans, 0U);
  for (int round = 0; round < 2; ++round) EXPECT_EQ(Typeset("<text>Hi Ω</text>", fonts).shapes().size(), 3U);
  EXPECT_EQ(fonts->counters().scans, 1U);
}

Typeset with_face(std::string_view descriptors, std::string_view text = "a") {
  return Typeset(
      formatted("<style>@font-face {{font-family: Web; {}}}</style><text font-family='Web'>{}</text>",
                descriptors, text));
}

TEST(FontFace, ReadsEachFormatAndTriesSourcesInTurn) {
  for (const char* source : {"url(web.ttf)", "url('web.woff') format('woff')", "url(web.woff2)",
                             "local(Missing), url(missing.ttf), url(web.ttf)"}) {
    const Typeset text = with_face(formatted("src: {}", source));
    EXPECT_EQ(text.widths(), Numbers{20}) << source;
    EXPECT_EQ(text.warnings(), "") << source;
  }
  EXPECT_EQ(with_face("src: local(Boxes-300)").widths(), Numbers{3});
  EXPECT_EQ(with_face("src: url(web.ttf); unicode-range: U+2?, U+62-7A", "ab").widths(), (Numbers{5, 20}));
}

TEST(FontFace, ChoosesByDeclaredStyleAndLoadsNothingElse) {
  const Typeset text(R"(<style>@font-face {font-family: Web; font-weight: 600 900; src: url(web.ttf)}
      @font-face {font-family: Web; src: url(missing.ttf)}</style><text style='font: bold 10px Web'>a</text>)");
  EXPECT_EQ(text.widths(), Numbers{20});
  EXPECT_EQ(text.warnings(), "");
}

TEST(FontFace, ASourceThatCannotBeUsedIsAWarningAndAFallback) {
  for (const char* source : {"url(data:font/ttf;base64,AAEAAAAA)", "url(../files.stamp)"}) {
    const Typeset text = with_face(formatted("src: {}", source));
    EXPECT_EQ(text.widths(), Numbers{5}) << source;
    EXPECT_TRUE(text.warned("font \"Web\" not used")) << text.warnings();
  }
}

/// Text in a font file that holds `bytes`.
Typeset in_font(std::string_view bytes, std::string_view family) {
  const std::filesystem::path file =
      std::filesystem::path(testing::TempDir()) / formatted("druse-{}.ttf", getpid());
  EXPECT_TRUE(write_file(file, bytes));
  Typeset text(formatted("<text font-family='{}'>ab😀fi</text><text>a</text>", family),
               std::make_shared<Fonts>(FontOptions{.system_fonts = false, .files = {file}}));
  std::filesystem::remove(file);
  return text;
}

TEST(DamagedFont, CutShortIsAWarningAndAFallback) {
  for (const char* name : {"web.ttf", "web.woff", "web.woff2"}) {
    const std::string whole = read_file(test_file(name), 1U << 20U).value();
    for (const std::size_t size : {std::size_t{0}, std::size_t{10}, whole.size() / 2, whole.size() - 8}) {
      const Typeset text = in_font(whole.substr(0, size), "Unlisted");
      EXPECT_TRUE(text.warned("font not used")) << name << " " << size;
      EXPECT_GE(text.shapes().size(), 5U) << name << " " << size;
    }
  }
}

TEST(DamagedFont, WithRandomBytesLeavesOtherTextAlone) {
  std::mt19937 random(6);
  for (const std::string family : {"boxes", "layered", "drawn", "bitmap", "variable"}) {
    const std::string whole = read_file(test_file("installed/" + family + ".ttf"), 1U << 20U).value();
    for (int round = 0; round < 40; ++round) {
      std::string bytes = whole;
      for (int flaw = 0; flaw < 8; ++flaw) bytes[random() % bytes.size()] = static_cast<char>(random());
      EXPECT_FALSE(in_font(bytes, family).shapes().empty()) << family << " " << round;
    }
  }
}

TEST(ColorGlyph, LayersTakeThePaletteOrTheTextColour) {
  const Typeset text("<text y='8' font-family='Layered' fill='lime' stroke='blue'>😀</text>");
  EXPECT_EQ(text.boxes(), (Rects{{0, 0, 10, 8}, {0, 3, 5, 5}}));
  EXPECT_EQ(text.fill_colors(), (std::vector{kRed, kLime}));
}

TEST(ColorGlyph, GradientsAndCompositesReachTheScene) {
  const Typeset text("<text font-family='Layered'><tspan id='a'>a</tspan><tspan id='b'>b</tspan></text>");
  EXPECT_EQ(std::get<LinearGradient>(text.fill("a").paint).stops,
            (std::vector<GradientStop>{{0, kRed}, {1, kBlue}}));
  Node node = text.shapes("b").at(0);
  while (node && !text.scene().filter(node)) node = text.scene().parent(node);
  ASSERT_TRUE(node);
  EXPECT_EQ(std::get<fe::Composite>(text.scene().filter(node)->primitives.at(0).operation).mode,
            fe::Composite::Operator::kXor);
}

TEST(ColorGlyph, SvgIsDrawnInFontUnitsAndFallsBackToTheOutline) {
  const Typeset text("<text y='8' font-family='Drawn' fill='blue'>aab</text>");
  EXPECT_EQ(text.boxes(), (Rects{{0, 2, 4, 6}, {0, 7, 1, 1}, {10, 2, 4, 6}, {10, 7, 1, 1}, {20, 0, 10, 8}}));
  EXPECT_EQ(text.fill_colors(), (std::vector{kLime, kBlue, kLime, kBlue, kBlue}));
  EXPECT_EQ(text.scene().geometry(text.shapes()[0]), text.scene().geometry(text.shapes()[2]));
  EXPECT_TRUE(text.warned("a colour glyph not drawn"));
}

TEST(ColorGlyph, InstancesOfABitmapShareOneImage) {
  const Typeset text(
      "<text y='5' font-family='Bitmap'><tspan id='a'>a</tspan><tspan id='b'>a</tspan></text>");
  EXPECT_EQ(text.boxes(), (Rects{{0, 0, 10, 5}, {10, 0, 10, 5}}));
  EXPECT_EQ(std::get<ImagePaint>(text.fill("a").paint).image,
            std::get<ImagePaint>(text.fill("b").paint).image);
}

TEST(GlyphCache, ServesLaterDocumentsAndKeepsToItsCap) {
  FontOptions options = box_fonts();
  options.glyph_cache_bytes = 4096;
  const auto fonts = std::make_shared<Fonts>(options);
  EXPECT_EQ(Typeset("<text>abcdeghjklmnopqrstuvwxyz</text>", fonts).shapes().size(), 24U);
  EXPECT_GT(fonts->counters().glyph_evictions, 0U);
  EXPECT_LE(fonts->counters().glyph_bytes, 4096U);
  EXPECT_EQ(Typeset("<text>za</text>", fonts).shapes().size(), 2U);
  EXPECT_EQ(fonts->counters().glyph_hits, 1U);
  EXPECT_EQ(fonts->counters().glyph_misses, 25U);
}

}  // namespace
}  // namespace druse::svg
