// The font-relative units, in the built-in DejaVu Sans. Its em is 2,048 units.

#include <gtest/gtest.h>

#include "base/format.h"
#include "druse/document.h"
#include "druse/fonts.h"

namespace druse::svg {
namespace {

Document with_built_in_font(std::string_view root, std::string_view body) {
  const auto fonts = std::make_shared<Fonts>(FontOptions{.system_fonts = false});
  return Document::parse(formatted("<svg {}>{}</svg>", root, body), {.fonts = fonts}).value();
}

double width_of(std::string_view attributes) {
  const Document document = with_built_in_font(
      "font-size='1024'", formatted("<g font-size='2048'><rect id='r' height='1' {}/></g>", attributes));
  return document.scene().bounds(document.node("r")).value().width;
}

TEST(FontUnits, AreMeasuredInTheElementsFont) {
  EXPECT_NEAR(width_of("width='1ch'"), 1303, 1);
  EXPECT_NEAR(width_of("width='1ex'"), 1120, 1);
  EXPECT_NEAR(width_of("style='width: calc(1cap + 0%)'"), 1493, 1);
  EXPECT_NEAR(width_of("width='2rch'"), 1303, 1);
  EXPECT_NEAR(width_of("width='1lh' style='line-height: 1.5'"), 3072, 1);
  EXPECT_NEAR(width_of("width='1lh' style='line-height: 2ex'"), 2240, 1);
}

TEST(FontUnits, InAFontSizeAreThoseOfTheParent) {
  EXPECT_NEAR(width_of("width='1em' font-size='1ex'"), 1120, 1);
}

TEST(FontUnits, SizeTheRootAsMathJaxWritesIt) {
  EXPECT_NEAR(with_built_in_font("width='8ex' height='2ex'", "").size().width, 8 * 16 * 1120.0 / 2048, 0.01);
}

}  // namespace
}  // namespace druse::svg
