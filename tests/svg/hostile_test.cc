// Small files that ask for far more work or memory than their size suggests.

#include <gtest/gtest.h>
#include <algorithm>
#include <format>
#include <limits>

#include "loaded.h"

namespace druse::svg {
namespace {

/// Each file is far below these until it is counted for what it does.
constexpr LoadLimits kSmall = {.entity_bytes = 100'000,
                               .variable_bytes = 100'000,
                               .elements = 2000,
                               .segments = 10'000,
                               .dashes = 1000,
                               .selector_steps = 100'000};

/// The flag that the refusal of `bytes` names.
std::string refusal(std::string_view bytes, const LoadLimits& limits = kSmall) {
  const std::string message = load_error(bytes, ErrorCode::kLimit, {.time_seconds = 0, .limits = limits});
  const std::size_t start = std::min(message.find("--"), message.size());
  return message.substr(start, message.find(')', start) - start);
}

/// `body` with 200 copies of its element "a".
std::string copied(const std::string& body) { return svg_text(body + repeated("<use href='#a'/>", 200)); }

TEST(Hostile, DoublingIsRefused) {
  const std::string rect = "<rect width='9' height='9' ";
  const std::vector<std::string> bodies = {
      "<g id='a0'/>" + numbered("<g id='a{0}'><use href='#a{1}'/><use href='#a{1}'/></g>", 39),
      numbered("<mask id='a{0}'>" + repeated(rect + "mask='url(#a{1})'/>", 2) + "</mask>", 39) + rect +
          "mask='url(#a39)'/>",
      numbered("<clipPath id='a{0}'>" + repeated(rect + "clip-path='url(#a{1})'/>", 2) + "</clipPath>", 39) +
          rect + "clip-path='url(#a39)'/>",
      numbered("<marker id='a{0}'><path d='M0 0h1h1h1' marker-mid='url(#a{1})'/></marker>", 39) +
          "<path d='M0 0h1' marker-end='url(#a39)'/>",
      numbered("<filter id='a{0}'><feImage href='#r{1}'/><feImage href='#r{1}'/></filter>" + rect +
                   "id='r{0}' filter='url(#a{0})'/>",
               39),
  };
  for (const std::string& body : bodies) EXPECT_EQ(refusal(svg_text(body)), "--max-elements") << body;
  const std::string entities =
      "<!DOCTYPE svg [<!ENTITY e0 ''>" + numbered("<!ENTITY e{0} '&e{1};&e{1};'>", 30) + "]>";
  EXPECT_EQ(refusal(entities + "<svg>&e30;</svg>"), "--max-entity-bytes");
  EXPECT_EQ(refusal(entities + "<svg id='&e30;'/>"), "--max-entity-bytes");
  EXPECT_EQ(refusal("<!DOCTYPE svg [<!ENTITY % e0 ' '>" +
                    numbered("<!ENTITY % e{0} '&#37;e{1}; &#37;e{1};'>", 30) + "%e30;]><svg/>"),
            "--max-entity-bytes");
  EXPECT_EQ(refusal(svg_text("<g style='--a0:x;" + numbered("--a{0}:var(--a{1})var(--a{1});", 39) + "'/>")),
            "--max-variable-bytes");
}

TEST(Hostile, WhatIsLongCountsEachTimeThatItIsWorkedOn) {
  const std::string path = "M0 0" + repeated("h1", 4000);
  for (const std::string& body : {
           "<linearGradient id='g'>" + repeated("<stop/>", 640) +
               "</linearGradient><circle id='a' r='1' fill='url(#g)'/>",
           "<circle id='a' r='1' stroke='red' stroke-dasharray='" + repeated("0 ", 640) + "'/>",
           "<circle id='a' r='1' style='" + repeated("fill:red;", 640) + "'/>",
           "<style>circle {" + repeated("a:;", 640) + "}</style><circle id='a' r='1'/>",
           "<circle id='a' r='" + repeated(" ", 6400) + "1'/>",
           "<circle id='a' r='1' filter='" + repeated("sepia()", 20) + "'/>",
           "<path id='a' d='" + path + "'/>",
           "<switch id='a'>" + repeated("<g systemLanguage='x'/>", 800) + "</switch>",
           "<filter id='f'>" + repeated("<desc/>", 800) + "</filter><circle id='a' r='1' filter='url(#f)'/>",
           "<filter id='f'><feComponentTransfer><feFuncA type='table' tableValues='" + repeated("1 ", 2000) +
               "'/></feComponentTransfer></filter><circle id='a' r='1' filter='url(#f)'/>",
       }) {
    EXPECT_EQ(refusal(copied(body)), "--max-elements") << body.substr(0, 100);
  }
  EXPECT_EQ(refusal(copied("<marker id='m'/><path id='a' marker-end='url(#m)' d='" + path + "'/>")),
            "--max-segments");
  EXPECT_EQ(refusal(copied("<circle id='a' r='1' clip-path='polygon(" + repeated("0 0,", 99) + "0 0)'/>")),
            "--max-segments");
  EXPECT_EQ(refusal(copied("<circle id='a' r='1' stroke='red' stroke-dasharray='1e-9'/>")), "--max-dashes");
}

TEST(Hostile, WhatTakesManyTimesItsTextInMemoryCountsBeforeItIsKept) {
  for (const std::string& body : {
           "<style>" + repeated("a,", 3000) + "a {}</style>",
           "<style>" + repeated("a,", 200) + "a {" + repeated("fill:red; b{}", 200) + "}</style>",
           "<style>@layer " + numbered("a{0},", 3000) + "a;</style>",
           "<g xmlns:a='" + repeated("x", 2000) + "'" + numbered(" a:b{0}=''", 100) + "/>",
           "<g stroke-dasharray='" + repeated("1 ", 40'000) + "'/>",
           "<g><set attributeName='x' values='" + repeated(";", 10'000) + "'/></g>",
           "<style>@keyframes k {to {}} g {animation:" + repeated("k,", 100) + "k}</style>" +
               repeated("<g/>", 100),
           numbered("<text font-size='{0}'>a</text>", 200),
           numbered("<image href='data:,%3Csvg id=%22{0}%22/>'/>", 40),
       }) {
    EXPECT_EQ(refusal(svg_text(body)), "--max-elements") << body.substr(0, 100);
  }
}

TEST(Hostile, SelectorsPayForAllThatTheyLookAt) {
  for (const std::string& body : {
           "<style>g" + repeated(":not(a)", 200) + "{fill:red}</style>" + repeated("<g/>", 400),
           "<style>" + numbered("[*|a{0}='1'],", 300) + "a {fill:red}</style>" + repeated("<g/>", 400),
           "<style>.a g, .c g {fill:red}</style><g class='" + repeated("b ", 400) + "'>" +
               repeated("<g/>", 400) + "</g>",
           "<style>" + numbered(":nth-child(1 of g, a{0}),", 20) + "a {fill:red}</style>" +
               repeated("<g/>", 400),
       }) {
    EXPECT_EQ(refusal(svg_text(body)), "--max-selector-steps") << body.substr(0, 100);
  }
}

TEST(Hostile, ARuleAppliesOnceHoweverManyOfItsSelectorsMatch) {
  const Loaded loaded(
      "<style>" + repeated("circle,", 500) + "a {" + repeated("fill:lime;", 500) + "}</style><circle r='1'/>",
      {.limits = kSmall});
  EXPECT_EQ(loaded.fill_colors(), std::vector{kLime});
}

TEST(Hostile, EmbeddedDocumentsShareTheirHostsLimits) {
  const auto images = [](const std::string& content) {
    return svg_text(numbered("<image href='data:,%3Csvg id=%22{0}%22>" + content + "%3C/svg>'/>", 10));
  };
  EXPECT_EQ(refusal(images("%3Cdefs>" + repeated("%3Cg/>", 200) + "%3C/defs>")), "--max-elements");
  EXPECT_EQ(refusal(images("%3Cstyle>g{{fill:red}}%3C/style>%3Cg/>"), {.selector_steps = 10}),
            "--max-selector-steps");
  EXPECT_EQ(refusal(images("%3Cg style=%22--a:red%22/>"), {.variable_bytes = 10}), "--max-variable-bytes");
}

TEST(Hostile, ADamagedImagePaysForItsPixels) {
  // The header of a GIF of 2 x 1 pixels, with none of them.
  const std::string images =
      numbered("<image href='data:{0};base64,R0lGODlhAgABAIAAAAAAAP///ywAAAAAAgABAAAC'/>", 3);
  EXPECT_TRUE(Loaded(images, {.limits = {.image_pixels = 6}}).warned("damaged"));
  EXPECT_EQ(refusal(svg_text(images), {.image_pixels = 5}), "--max-image-pixels");
}

// Were any of these read again from each of its parts, this test would take hours.
TEST(Hostile, TextThatIsWrongThroughoutIsReadOnce) {
  EXPECT_TRUE(Loaded("<g style='opacity:" + repeated("9", 400'000) + "'/>").warned("opacity"));
  const Loaded custom("<style>circle {" + repeated("--a:{} ", 50'000) +
                      "!important a; fill:lime}</style><circle r='1'/>");
  EXPECT_EQ(custom.fill_colors(), std::vector{kLime});
}

TEST(Hostile, ASizeThatOverflowsIsStillFinite) {
  EXPECT_EQ(Document::parse("<svg width='1e300' viewBox='0 0 1e-9 1e9'/>")->size().height,
            std::numeric_limits<double>::max());
}

}  // namespace
}  // namespace druse::svg
