// Nothing that would change the picture is ignored in silence.

#include <gtest/gtest.h>

#include <algorithm>

#include "base/format.h"
#include "css/ascii.h"
#include "loaded.h"
#include "svg/style/property.h"
#include "svg/style/undrawn_properties.h"

namespace druse::svg {
namespace {

using Where = UndrawnProperty::Where;
using When = UndrawnProperty::When;

Loaded styled_at(Where where, std::string_view style) {
  constexpr std::string_view kSquare = "<rect width='9' height='9'/>";
  if (where == Where::kSvgBox || where == Where::kAnyBox)
    return Loaded(Document::parse(svg_text(kSquare, formatted("style='{}'", style))));
  if (where == Where::kSpanOrRoot) return Loaded(formatted("<text><tspan style='{}'/></text>", style));
  if (where != Where::kHtml) return Loaded(formatted("<svg style='{}'>{}</svg>", style, kSquare));
  return Loaded(
      formatted("<foreignObject width='9' height='9'><div xmlns='http://www.w3.org/1999/xhtml' "
                "style='{}'/></foreignObject>",
                style));
}

bool fails_strict(const Loaded& loaded) {
  return std::ranges::any_of(loaded.document().warnings(), &Warning::not_drawn);
}

std::string value_of(std::string_view word) {
  if (word == "zero") return "0";
  return word == "one" ? "1" : std::string(word);
}

TEST(Undrawn, EachRowOfTheTableFailsStrictAndItsHarmlessValuesDoNot) {
  for (const UndrawnProperty& row : undrawn_properties()) {
    for (std::string_view names = row.names; !names.empty();) {
      const std::string_view name = css::take_word(names);
      for (std::string_view words = row.words; !words.empty();) {
        const std::string style = formatted("{}: {}", name, value_of(css::take_until(words, '|')));
        EXPECT_EQ(fails_strict(styled_at(row.where, style)), row.when == When::kIfAny) << style;
      }
      if (row.when == When::kIfAny) continue;
      const Loaded loaded = styled_at(row.where, formatted("{}: 7px", name));
      EXPECT_TRUE(fails_strict(loaded)) << name;
      EXPECT_TRUE(loaded.warned(formatted("{} \"7px\" not drawn", name))) << loaded.warnings();
      EXPECT_FALSE(fails_strict(styled_at(row.where, formatted("{0}: 7px; {0}: initial", name)))) << name;
    }
  }
}

TEST(Undrawn, EachPropertyThatIsDrawnWarnsOfAValueThatItCannotRead) {
  for (const Property* property : all_properties()) {
    const Where where = property->written == Written::kInCssOfHtml ? Where::kHtml : Where::kAnywhere;
    EXPECT_TRUE(fails_strict(styled_at(where, formatted("{}: attr(data-a)", property->name))))
        << property->name;
    EXPECT_TRUE(styled_at(where, formatted("{}: @", property->name)).warned(property->name))
        << property->name;
  }
}

TEST(Undrawn, WhatABrowserIgnoresTooPassesStrict) {
  for (const std::string_view style :
       {"cursor: pointer; -inkscape-font-specification: Sans; enable-background: new; transition: all 1s",
        "fill: #12", "clip: rect(auto, auto, auto, auto)", "backface-visibility: hidden",
        "mask-image: -webkit-linear-gradient(top, red, blue); mask: none",
        "float: left; padding: 4px; z-index: 3", "display: none; backdrop-filter: blur(2px)",
        "mask-image: -webkit-linear-gradient(top, red, blue); mask-image: linear-gradient(red, blue)"}) {
    EXPECT_FALSE(fails_strict(styled_at(Where::kAnywhere, style))) << style;
  }
}

TEST(Undrawn, AttributesVariablesAndKeyframesCountToo) {
  for (const std::string_view body :
       {"<path d='M0 0H9' stroke-linejoin='arcs'/>", "<svg clip='rect(1,2,3,4)'/>",
        "<g style='transform: matrix3d(1,0,0,.1,0,1,0,0,0,0,1,0,0,0,0,1)'/>",
        "<g style='--a: blur(1px); -webkit-Backdrop-Filter: var(--a)'/>",
        "<style>@keyframes a { to { backdrop-filter: blur(2px) } } g { animation: a 1s both }</style><g/>"}) {
    EXPECT_TRUE(fails_strict(Loaded(body))) << body;
  }
}

}  // namespace
}  // namespace druse::svg
