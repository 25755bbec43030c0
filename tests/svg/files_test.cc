// Files as they are saved, and links.

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

#include "base/file.h"
#include "base/format.h"
#include "druse/image.h"
#include "loaded.h"

namespace druse::svg {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

constexpr std::string_view kDot = "<circle id='dot' r='1' fill='lime'/>";

std::string utf16(std::string_view latin1, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : latin1) bytes += big_endian ? std::string{0, c} : std::string{c, 0};
  return bytes;
}

TEST(Files, EveryWayOfSavingGivesTheSameScene) {
  const std::string clean = svg_text(kDot);
  const std::string accented = svg_text("<style>.\xE9 {fill: lime}</style><circle class='&#233;' r='1'/>");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"byte-order mark", "\xEF\xBB\xBF" + clean},
      {"UTF-16LE", utf16(accented, false)},
      {"UTF-16BE", utf16("<?xml version='1.0' encoding='UTF-16'?>" + accented, true)},
      {"Windows-1252", "<?xml version='1.0' encoding='windows-1252'?>" + accented},
      {"gzip", gzip(clean)},
      {"gzip of several members", gzip(clean.substr(0, 9)) + gzip("") + gzip(clean.substr(9)) + "\0\0"s},
      {"UTF-8 that declares UTF-16", "<?xml version='1.0' encoding='utf-16'?>" + clean},
      {"a mark that overrules the declaration",
       "\xEF\xBB\xBF<?xml version='1.0' encoding='utf-16'?>" + clean},
      {"CRLF", svg_text("<circle\r\nr='1'\r\nstyle='fill:\r\nlime'/>")},
      {"entities",
       "<!DOCTYPE svg SYSTEM 'svg11.dtd' [<!ENTITY ns 'http://www.w3.org/2000/svg'><!ENTITY c 'lime'>"
       "<!ENTITY dot \"<circle r='1' fill='&c;'/>\">]><svg xmlns='&ns;'><defs>&dot;</defs>&dot;</svg>"},
      {"prefixes",
       "<s:svg xmlns:s='http://www.w3.org/2000/svg' xmlns:l='http://www.w3.org/1999/xlink'><circle r='1'/>"
       "<s:defs><s:circle id='a' r='1'/></s:defs><s:use l:href='#a' fill='lime' s:fill='red'/></s:svg>"},
      {"private elements",
       svg_text(formatted("<e:data xmlns:e='urn:editor'><circle r='1'/></e:data>{}", kDot))},
      {"copied from a page",
       formatted("<svg sketch:type='page'><defs>{}</defs><use xlink:href='#dot'/></svg>", kDot)},
      {"typed into a page",
       "<svg viewbox='0 0 1 1'><clippath id='c'/><circle r='1' clip-path='url(#c)' fill='lime'/></svg>"},
      {"no-break spaces",
       "<svg><style>.a&nbsp;b {fill: lime}</style><circle class='a&#160;b' r='1' id='&nbsp;'/></svg>"},
      {"huge attribute", svg_text(formatted("<g data-x='{}'>{}</g>", std::string(12 << 20, 'x'), kDot))},
      {"nested clips", svg_text(formatted("<clipPath id='c'>{0}</clipPath>{1}{0}{2}", kDot,
                                          repeated("<g clip-path='url(#c)'>", 300), repeated("</g>", 300)))},
  };
  for (const auto& [name, bytes] : cases) {
    SCOPED_TRACE(name);
    const Loaded loaded(Document::parse(bytes));
    EXPECT_EQ(loaded.fill_colors(), std::vector{kLime});
    EXPECT_EQ(loaded.warnings(), "");
  }
}

TEST(Files, ErrorsNameTheFileTheLineAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"<svg>\n<g>\n</svg>", "a.svg:3:", "mismatch"},
      {"<svg>\n<g>&copy;</g></svg>", "a.svg:2:", "copy"},
      {"<svg><g>\xE9</g></svg>", "a.svg:1:", "encoding"},
      {"", "a.svg:1:", "empty"},
      {"<html/>", "a.svg:1:", "the root element is \"html\""},
      {"<svg xmlns='https://www.w3.org/2000/svg'/>", "a.svg:1:", "namespace"},
      {gzip(svg_text(kDot)).substr(0, 30), "a.svg:", "gzip"},
      {gzip(svg_text(kDot)) + gzip("\n").substr(0, 14), "a.svg:", "gzip"},
      {"<?xml version='1.0' encoding='klingon'?><svg/>", "a.svg:1:", "klingon"},
  };
  for (const auto& [bytes, place, cause] : cases) {
    const std::string message = load_error(bytes, ErrorCode::kParse);
    EXPECT_TRUE(message.starts_with(place) && message.contains(cause)) << message;
  }
}

/// The right values are those of Chromium's TextDecoder.
TEST(Files, EncodingLabelsMeanWhatTheyDoInBrowsers) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"ISO-8859-1", "\x80\x93\xE9", "€“é"},
      {"us-ascii", "\xE9", "é"},
      {"latin5", "\x80\xFD", "€ı"},
      {"tis-620", "\x80\xA1", "€ก"},
      {"windows-1251", "\xDF", "Я"},
      {"koi8-u", "\xAE", "ў"},
      {"macintosh", "\xDB", "€"},
      {"gb2312", "\xE9\x46\xD6\xD0", "镕中"},
      {"Shift_JIS", "\x87\x40\x81\x60\\~", "①～\\~"},
      {"EUC-JP", "\xAD\xA1\xA1\xC1", "①～"},
      {"euc-kr", "\x8C\x63", "똠"},
      {"Big5", "\xA3\xE1\xF9\xD6\x87\x40", "€碁䏰"},
  };
  for (const auto& [label, bytes, text] : cases) {
    // It is long enough for characters to straddle the parser's buffers.
    const Result<Document> document =
        Document::parse(formatted("<?xml version='1.0' encoding='{}'?><svg><title>{}</title></svg>", label,
                                  repeated(bytes + ".", 9000)));
    ASSERT_TRUE(document) << label << ": " << document.error().message;
    EXPECT_TRUE(document->to_svg().contains(repeated(text + ".", 9000))) << label;
  }
}

TEST(Files, LinesAreCountedPast65535) {
  EXPECT_TRUE(Loaded(std::string(70000, '\n') + "<blink\n/>").warned(":70001: <blink> not drawn"));
}

/// A document's folder, with another folder beside it.
class Links : public testing::Test {
 protected:
  Links() {
    fs::create_directories(top_ / "site/parts");
    const auto png = encode_png({2, 1, {255, 0, 0, 255, 0, 0, 255, 255}});
    write("site/a b.png", as_text(*png));
    write("outside.png", as_text(*png));
  }
  ~Links() override { fs::remove_all(top_); }

  const fs::path& top() const { return top_; }
  void write(const fs::path& name, std::string_view bytes) const {
    ASSERT_TRUE(write_file(top_ / name, bytes));
  }
  Loaded load(std::string_view body, const LoadOptions& options = {}) const {
    write("site/a.svg", svg_text(body));
    return Loaded(Document::load(top_ / "site/a.svg", options));
  }
  /// Why an image is not drawn, or "drawn".
  std::string outcome(std::string_view url, const LoadOptions& options = {}) const {
    const Loaded loaded = load(formatted("<image href='{}'/>", url), options);
    return loaded.shapes().empty() ? loaded.warnings() : "drawn";
  }

 private:
  fs::path top_ = fs::temp_directory_path() / formatted("druse-links-{}", getpid());
};

TEST_F(Links, ReadFilesUnderTheDocumentsFolder) {
  for (const std::string& url :
       {"a b.png"s, "a%20b.png?v=1#x"s, "parts/../a b.png"s, "file://" + (top() / "site/a b.png").string()}) {
    EXPECT_EQ(outcome(url), "drawn") << url;
  }
  EXPECT_TRUE(outcome("missing.png").contains("no such file"));
  EXPECT_TRUE(outcome("parts").contains("no such file"));
}

TEST_F(Links, ReachOutsideOnlyWithLeave) {
  fs::create_symlink(top() / "outside.png", top() / "site/link.png");
  fs::create_directory(top() / "site2");
  fs::copy(top() / "outside.png", top() / "site2/b.png");
  for (const std::string& url : {"../outside.png"s, "%2e%2e/outside.png"s, "link.png"s, "none/../link.png"s,
                                 "../site2/b.png"s, (top() / "outside.png").string()}) {
    EXPECT_TRUE(outcome(url).contains("outside the document's folder")) << url;
    EXPECT_EQ(outcome(url, {.allowed_dirs = {top()}}), "drawn") << url;
  }
  EXPECT_TRUE(outcome("../missing.png").contains("outside the document's folder"));
}

TEST_F(Links, ReadNothingFromMemoryOrWhenTurnedOff) {
  EXPECT_TRUE(outcome("a b.png", {.external_files = false}).contains("--no-external"));
  EXPECT_TRUE(Loaded("<image href='a b.png'/>").warned("has no folder"));
  EXPECT_TRUE(Loaded(formatted("<image href='{}'/>", (top() / "outside.png").string())).shapes().empty());
  EXPECT_EQ(Loaded("<image href='a b.png'/>", {.resources_dir = top() / "site"}).shapes().size(), 1U);
}

TEST_F(Links, RefuseEverySchemeButDataAndFile) {
  EXPECT_TRUE(outcome("https:a b.png").contains("never use the network"));
}

TEST_F(Links, ExternalEntitiesAreNotRead) {
  write("site/dot.xml", kDot);
  write("site/a.svg", formatted("<!DOCTYPE svg [<!ENTITY e SYSTEM '{}'>]><svg>&e;</svg>",
                                (top() / "site/dot.xml").string()));
  const Loaded loaded(Document::load(top() / "site/a.svg"));
  EXPECT_TRUE(loaded.shapes().empty());
  EXPECT_TRUE(loaded.warned("a.svg:1: entity \"&e;\" not drawn")) << loaded.warnings();
}

TEST_F(Links, AnImageIsDecodedOnceAndSizedByItsProportions) {
  const Loaded loaded = load(
      "<image id='a' href='a b.png' x='1' width='10'/><image id='b' href='./a%20b.png' width='4' "
      "height='4'/>");
  EXPECT_EQ(loaded.bounds("a"), (Rect{1, 0, 10, 5}));
  EXPECT_EQ(loaded.bounds("b"), (Rect{0, 1, 4, 2}));
  EXPECT_EQ(std::get<ImagePaint>(loaded.fill("a").paint).image,
            std::get<ImagePaint>(loaded.fill("b").paint).image);
}

TEST_F(Links, AnSvgImageReadsNoFilesSoItCannotShowItself) {
  const Loaded loaded = load(formatted("{}<image href='a.svg'/>", kDot));
  EXPECT_EQ(loaded.shapes().size(), 2U);
  EXPECT_TRUE(loaded.warned("reads no files"));
}

TEST_F(Links, AnSvgImageTakesTheViewThatItsFragmentNames) {
  write("site/b.svg",
        "<svg viewBox='0 0 4 4'><view id='v' viewBox='1 1 2 2'/><rect x='1' y='1' width='1' "
        "height='1'/></svg>");
  for (const char* fragment : {"v", "svgView(viewBox(1,1,2,2))"}) {
    const Loaded loaded = load(formatted("<image id='a' href='b.svg#{}' width='8' height='8'/>", fragment));
    EXPECT_EQ(loaded.bounds("a"), (Rect{0, 0, 4, 4})) << fragment;
  }
}

TEST_F(Links, AnSvgImageWithoutASizeTakesTheImages) {
  write("site/b.svg", "<svg><rect width='50%' height='100%'/></svg>");
  EXPECT_EQ(load("<image id='a' href='b.svg' width='8' height='3'/>").bounds("a"), (Rect{0, 0, 4, 3}));
}

TEST_F(Links, ADataUrlImportsAnotherThatBeginsAlike) {
  const std::string start = "data:text/css," + std::string(200, ' ');
  const Loaded loaded = load("<style>@import '" + start + "@import %22" + start +
                             "circle{fill:lime}%22;';</style><circle r='1'/>");
  EXPECT_EQ(loaded.fill_colors(), std::vector{kLime});
}

TEST_F(Links, ImportsAreRelativeToTheirSheetAndCyclesEnd) {
  write("site/parts/a.css", "@import 'b.css'; circle {stroke: red}");
  write("site/parts/b.css", "@import url(a.css); circle {fill: lime}");
  const Loaded loaded = load("<style>@import 'parts/a.css' screen;</style><circle r='1'/>");
  EXPECT_EQ(loaded.fill_colors(), std::vector{kLime});
  EXPECT_TRUE(loaded.warned("b.css:1: @import of \"a.css\" is ignored"));

  write("site/b.svg", "<?xml-stylesheet type='text/css' href='parts/b.css'?>" + svg_text("<circle r='1'/>"));
  EXPECT_EQ(Loaded(Document::load(top() / "site/b.svg")).fill_colors(), std::vector{kLime});
}

TEST_F(Links, UseReachesIntoASpriteFile) {
  write("site/parts/icons.svg",
        svg_text("<style>.k {fill: lime}</style><g id='i'><circle class='k' r='1'/><circle r='1'/></g>"));
  EXPECT_EQ(load("<use href='parts/icons.svg#i' fill='blue'/>").fill_colors(), (std::vector{kLime, kBlue}));
}

TEST(DataUrls, MayBeWrappedOrPercentEncoded) {
  for (const char* url : {"data:image/svg+xml,%3Csvg%3E%3Ccircle r=%221%22 fill=%22#0f0%22/%3E%3C/svg%3E",
                          " data:;BASE64,PHN2Zz48Y2lyY2xlIHI9IjEi&#10;IGZpbGw9Imxp%0AbWUiLz48L3N2Zz4%3D"}) {
    EXPECT_EQ(Loaded(formatted("<image href='{}'/>", url)).fill_colors(), std::vector{kLime}) << url;
  }
  EXPECT_TRUE(
      Loaded("<image href='data:image/png;base64,a*'/>").warned("embedded image not drawn: its base64"));
}

TEST(Warnings, AreKeptOnceAndCapped) {
  EXPECT_EQ(Loaded(repeated("<g fill='bad'/>", 50)).document().warnings().size(), 1U);
  std::string body;
  for (int index = 0; index < 500; ++index) body += formatted("<g fill='bad{}'/>", index);
  const Loaded loaded(body + "<blink/>");
  EXPECT_EQ(loaded.document().warnings().size(), 201U);
  EXPECT_TRUE(loaded.document().warnings().back().not_drawn);
}

}  // namespace
}  // namespace druse::svg
