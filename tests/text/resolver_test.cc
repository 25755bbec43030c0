// Documents whose links and fonts come from the caller, and may come late.

#include <gtest/gtest.h>

#include <map>

#include "base/file.h"
#include "base/format.h"
#include "druse/image.h"
#include "svg/links/url.h"
#include "text/families.h"
#include "text/last_resort_font.h"
#include "typeset.h"

namespace druse::svg {
namespace {

using Strings = std::vector<std::string>;

/// web.ttf has an `a` that is 2 em wide.
class Supplied : public testing::Test {
 protected:
  Result<Document> parse(std::string_view body, LoadOptions options = {}) {
    options.font_size = 10;
    options.fonts = std::make_shared<Fonts>(fonts_);
    options.resolve_link = [this](std::string_view url) -> Result<std::optional<std::string>> {
      asked_.emplace_back(url);
      const auto found = files_.find(asked_.back());
      if (found == files_.end()) return fail(ErrorCode::kIo, "the test has none");
      return have_arrived_ ? std::optional(found->second) : std::nullopt;
    };
    return Document::parse(svg_text(body), options);
  }

  void add_font(const std::string& name) {
    fonts_.data.push_back({name, read_file(test_file(name)).value()});
  }

  static double width(Document& document, std::string_view id) {
    return document.find_id(id).bounds().value().value_or(Rect{}).width;
  }

  static Strings warnings(const Document& document) {
    Strings messages;
    for (const Warning& warning : document.warnings()) messages.push_back(warning.message);
    return messages;
  }

  const std::string png_{as_text(encode_png({2, 1, {255, 0, 0, 255, 0, 0, 255, 255}}).value())};
  std::map<std::string, std::string> files_;
  Strings asked_;
  bool have_arrived_ = true;
  int last_resort_calls_ = 0;
  FontOptions fonts_ = {.system_fonts = false, .last_resort_font = [this] {
                          ++last_resort_calls_;
                          return have_arrived_ ? text::last_resort_font() : "";
                        }};
};

TEST(Urls, AreJoinedAsInRfc3986) {
  const std::vector<std::array<std::string_view, 3>> cases = {
      {"http://a/b/c/d;p?q", "g", "http://a/b/c/g"},
      {"http://a/b/c/d;p?q", "./g/", "http://a/b/c/g/"},
      {"http://a/b/c/d;p?q", "/g", "http://a/g"},
      {"http://a/b/c/d;p?q", "//g", "http://g"},
      {"http://a/b/c/d;p?q", "?y", "http://a/b/c/d;p?y"},
      {"http://a/b/c/d;p?q", "..", "http://a/b/"},
      {"http://a/b/c/d;p?q", "../../../g", "http://a/g"},
      {"http://a/b/c/d;p?q", "g?y/../x", "http://a/b/c/g?y/../x"},
      {"http://a/b/c/d;p?q", "file:g", "file:g"},
      {"https://a?x=/y/z", "g", "https://a/g"},
      {"a/b.css", "../../g", "../g"},
      {"../a.css", "../g", "../../g"},
      {"", "./g", "./g"},
  };
  for (const auto& [base, reference, joined] : cases) EXPECT_EQ(joined_url(base, reference), joined);
}

TEST_F(Supplied, TheResolverGetsEachUrlJoinedToItsFile) {
  files_["https://example.org/css/a.css?v=1"] =
      "@font-face {font-family: Web; src: url(../web.ttf#x)} text {font: 30px Web}";
  files_["https://example.org/web.ttf"] = read_file(test_file("web.ttf")).value();
  files_["parts/icons.svg"] = svg_text("<image id='i' href='../../a%20b.png'/>");
  files_["../a%20b.png"] = png_;
  Document document =
      parse(
          "<style>@import 'https://example.org/css/a.css?v=1';</style>"
          "<use id='u' href='parts/icons.svg#i'/><text id='t'>a</text><image href='gone.png'/>",
          {.resources_dir = test_file("")})
          .value();
  EXPECT_EQ(asked_, (Strings{"https://example.org/css/a.css?v=1", "parts/icons.svg", "../a%20b.png",
                             "https://example.org/web.ttf", "gone.png"}));
  EXPECT_EQ(warnings(document), Strings{"image \"gone.png\" not drawn: the test has none"});
  EXPECT_EQ(width(document, "u"), 2);
  EXPECT_NEAR(width(document, "t"), 60, 1e-3);
  EXPECT_EQ(last_resort_calls_, 0);
}

TEST_F(Supplied, TheResolverKeepsToTheRulesOfLinks) {
  files_["a.png"] = png_;
  files_["inner.svg"] = svg_text("<image href='a.png'/>");
  EXPECT_TRUE(warnings(parse("<image href='inner.svg'/>").value()).at(0).contains("reads no files"));
  EXPECT_TRUE(warnings(parse("<image href='a.png'/>", {.external_files = false}).value())
                  .at(0)
                  .contains("turned off"));
  EXPECT_EQ(asked_, Strings{"inner.svg"});

  constexpr std::string_view kBody = "<image href='a.png'/>";
  const std::size_t bytes = svg_text(kBody).size() + png_.size();
  EXPECT_TRUE(parse(kBody, {.limits = {.bytes = bytes}}));
  EXPECT_EQ(parse(kBody, {.limits = {.bytes = bytes - 1}}).error().code, ErrorCode::kLimit);
}

TEST_F(Supplied, WhatArrivesLateIsDrawnWithTheEditsSoFar) {
  files_ = {{"a.png", png_},
            {"a.css", "#r {width: 9px}"},
            {"web.ttf", read_file(test_file("web.ttf")).value()},
            {"icons.svg", svg_text("<rect id='r' width='7' height='1'/>")}};
  have_arrived_ = false;
  Document document = parse(
                          "<style>@import 'a.css'; @font-face {font-family: Web; src: url(web.ttf), "
                          "url(old.eot)}</style><blink/>"
                          "<rect id='r' width='1' height='1'/><use id='u' href='icons.svg#r'/>"
                          "<text id='t' font-family='Web'>a</text><text id='plain'>H</text>")
                          .value();
  druse::Element rect = document.find_id("r");
  ASSERT_TRUE(rect.set_transform(Transform::scale(2)));
  ASSERT_TRUE(document.root().insert("<image id='i' href='a.png'/>"));
  EXPECT_EQ(width(document, "i") + width(document, "u") + width(document, "t") + width(document, "plain"), 0);
  EXPECT_EQ(asked_, (Strings{"a.css", "icons.svg", "web.ttf", "a.png"}));

  have_arrived_ = true;
  ASSERT_TRUE(document.retry_missing());
  EXPECT_EQ(warnings(document), Strings{"<blink> not drawn: the element is not supported"});
  EXPECT_EQ(rect.bounds().value().value().width, 18);
  EXPECT_EQ(width(document, "i"), 2);
  EXPECT_EQ(width(document, "u"), 7);
  EXPECT_NEAR(width(document, "t"), 20, 1e-3);
  EXPECT_GT(width(document, "plain"), 5);
}

TEST_F(Supplied, ALinkedFileLooksAgainForItsOwnLinks) {
  files_["icons/all.svg"] = svg_text("<style>@import 'a.css';</style><rect id='r' width='7' height='1'/>");
  Document document = parse("<use id='u' href='icons/all.svg#r'/>").value();
  EXPECT_EQ(width(document, "u"), 7);
  files_["icons/a.css"] = "rect {width: 9px}";
  ASSERT_TRUE(document.retry_missing());
  EXPECT_EQ(width(document, "u"), 9);
  EXPECT_EQ(warnings(document), Strings{});
}

TEST_F(Supplied, OneFontDrawsEveryFamily) {
  add_font("web.ttf");
  for (const std::string_view family : {"serif", "sans-serif", "monospace", "cursive", "Arial", "inherit"}) {
    Document document = parse(formatted("<text id='t' font-family='{}'>a</text>", family)).value();
    EXPECT_NEAR(width(document, "t"), 20, 1e-3) << family;
  }
  EXPECT_EQ(last_resort_calls_, 0);
}

TEST_F(Supplied, TheLastResortFontIsAskedForOnlyWhenNeeded) {
  EXPECT_TRUE(parse("<circle r='1'/>"));
  add_font("web.ttf");
  Document document = parse("<text id='t'>a</text>").value();
  EXPECT_EQ(last_resort_calls_, 0);
  ASSERT_TRUE(document.find_id("t").set_text("Ж"));
  EXPECT_GT(width(document, "t"), 5);
  EXPECT_EQ(last_resort_calls_, 1);
}

TEST(Families, SayTheirDesignInTheirNames) {
  EXPECT_EQ(text::design_of("DejaVu Sans Mono"), "monospace");
  EXPECT_EQ(text::design_of("Microsoft Sans Serif"), "sans-serif");
  EXPECT_EQ(text::design_of("Tinos"), "serif");
  EXPECT_EQ(text::design_of("Monotype Corsiva"), "");
}

TEST(FontData, ThatIsNoFontIsAProblem) {
  Fonts fonts({.system_fonts = false, .data = {{"notes", "not a font"}}});
  EXPECT_EQ(fonts.list().size(), 1U);
  EXPECT_EQ(to_string(fonts.problems().at(0)),
            "notes: font not used: it is not a TrueType, OpenType, WOFF or WOFF2 font");
}

TEST(Animations, SayWhetherTheyEnd) {
  const auto is_endless = [](std::string_view body) {
    return Document::parse(svg_text(body)).value().animation_is_endless().value();
  };
  EXPECT_FALSE(is_endless("<g><animate attributeName='opacity' to='0' dur='1s' repeatCount='2'/></g>"));
  EXPECT_TRUE(
      is_endless("<g><animate attributeName='opacity' to='0' dur='1s' repeatCount='indefinite'/></g>"));
  EXPECT_TRUE(
      is_endless("<style>@keyframes a {to {opacity: 0}}</style><g style='animation: a 1s infinite'/>"));
}

}  // namespace
}  // namespace druse::svg
