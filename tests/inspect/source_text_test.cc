#include "inspect/source_text.h"

#include "documents.h"
#include "svg/dom/gzip.h"
#include "svg/dom/xml.h"
#include "svg/edit/editor.h"

namespace druse::inspect {
namespace {

using Lines = std::vector<std::string>;

profile::SourceLines source_of(const Document& document, std::string_view id) {
  return SourceText(document).around(*document.editor().dom().find(id));
}

TEST(SourceText, QuotesTheFileAsItWasWrittenEvenThroughGzip) {
  const std::string text =
      "<svg>\r\n<g/>\r\n<!-- one -->\r\n\r\n  <rect  id='r'\r\n x='&#49;' />\r\n<g/>\r\n<a/>\r\n</svg>";
  for (const std::string& bytes : {text, svg::gzip_compress(text)}) {
    const profile::SourceLines source = source_of(*Document::parse(bytes, {}, "in.svg"), "r");
    EXPECT_EQ(std::tuple(source.file, source.line, source.first_line), std::tuple("in.svg", 5U, 3U));
    EXPECT_EQ(source.lines, (Lines{"<!-- one -->", "", "  <rect  id='r'", " x='&#49;' />", "<g/>", "<a/>"}));
  }
}

TEST(SourceText, FileThatIsNotKeptGivesOnlyThePlace) {
  const profile::SourceLines source =
      source_of(*Document::parse("<svg>\n<g id='g'/></svg>", {.most_source_bytes = 9}), "g");
  EXPECT_EQ(source.line, 2U);
  EXPECT_TRUE(source.lines.empty());
}

TEST(SourceText, IsUtf8WhateverTheFileIsIn) {
  const std::string latin = "<svg>\n<g id='g' class='\xE9'/></svg>";
  std::string utf16 = "\xFF\xFE";
  for (const char byte : latin) utf16 += {byte, '\0'};
  for (const std::string& bytes : {utf16, "<?xml version='1.0' encoding='latin1'?>" + latin,
                                   "<?xml version='1.0' encoding='iso-8859-2'?>" + latin}) {
    EXPECT_EQ(source_of(*Document::parse(bytes), "g").lines.at(1), "<g id='g' class='é'/></svg>");
  }
  EXPECT_EQ(source_of(*Document::parse(utf16), "g").lines.at(0), "<svg>");
}

TEST(SourceText, CutsAMinifiedLineAroundTheElementBetweenCharacters) {
  std::string body = lines(200, R"(<g id="g{0}" class="日本語"/><!-- <g/> --><glyph/>)");
  std::erase(body, '\n');
  const Document document = parsed(body);
  for (const std::string id : {"g50", "g99", "g150"}) {
    const std::string line = source_of(document, id).lines.at(0);
    EXPECT_TRUE(line.starts_with("…") && line.ends_with("…") && svg::is_xml_text(line)) << line;
    EXPECT_EQ(line.find("<g id="), line.find("<g id=\"" + id + "\"")) << line;
    EXPECT_LT(line.size(), 410U);
  }
  EXPECT_EQ(shortened("日本語", 4, 4), "…本…");
}

TEST(SourceText, HasNothingForAnElementThatAnEditAdded) {
  Document document = parsed("");
  ASSERT_TRUE(document.root().insert("<g id='new'/>"));
  EXPECT_EQ(source_of(document, "new").lines, Lines());
}

}  // namespace
}  // namespace druse::inspect
