// Documents whose files, links and system fonts all come from memory.

#include "svg/platform.h"

#include <gtest/gtest.h>

#include "base/file.h"
#include "base/format.h"
#include "druse/image.h"
#include "memory_platform.h"
#include "svg/dom/writer.h"
#include "svg/loader.h"
#include "text/font_database.h"
#include "typeset.h"

namespace druse::svg {
namespace {

using Strings = std::vector<std::string>;

/// Nothing under /memory is on the disk. The system's font has an `a` that is 2 em wide.
class InMemory : public testing::Test {
 protected:
  InMemory() {
    links_.contents["/memory/site/a.png"] = as_text(encode_png(image_).value());
    links_.contents["/memory/outside.png"] = links_.contents["/memory/site/a.png"];
    use_fonts({});
  }

  void use_fonts(FontOptions options) {
    editor_.reset();
    fonts_.emplace(std::move(options), files_, std::make_unique<MemorySystemFonts>(wide_font_, font_calls_));
  }

  Status load(std::string_view body, LoadOptions options = {}) {
    files_.contents["/memory/site/a.svg"] = svg_text(body);
    options.font_size = 10;
    return load_document({files_, links_, *fonts_}, "/memory/site/a.svg", options)
        .transform([this](std::shared_ptr<Editor> loaded) { editor_ = std::move(loaded); });
  }

  const Scene& scene() const { return editor_->updater().scene(); }

  /// The first shape that the element with this id draws.
  Node shape(std::string_view id) const {
    Node node = editor_->converter().placements().of(*editor_->dom().find(id)).node;
    while (node && !scene().is_shape(node)) node = scene().first_child(node);
    return node;
  }

  double width(std::string_view id) const {
    return scene().bounds(shape(id), scene().world_transform(shape(id))).value().width;
  }

  Strings warnings() const {
    Strings lines;
    for (const Warning& warning : editor_->converter().report().warnings())
      lines.push_back(to_string(warning));
    return lines;
  }

  const Image image_ = {2, 1, {255, 0, 0, 255, 0, 0, 255, 255}};
  const std::string wide_font_ = read_file(test_file("web.ttf")).value();
  MemoryFileSystem files_;
  MemoryLinkProvider links_;
  MemorySystemFonts::Calls font_calls_;
  std::optional<text::FontDatabase> fonts_;
  std::shared_ptr<Editor> editor_;
};

TEST_F(InMemory, ADocumentShowsALinkedImageAndASystemFont) {
  ASSERT_TRUE(load("<image id='i' href='a.png'/><text id='t' font-family='Memory Sans'>a</text>"));
  EXPECT_EQ(warnings(), Strings{});
  EXPECT_EQ(*std::get<ImagePaint>(scene().fill(shape("i"))->paint).image, image_);
  EXPECT_NEAR(width("t"), 20, 1e-3);
}

TEST_F(InMemory, SheetsSpritesAndWebFontsAreLinks) {
  links_.contents["/memory/site/css/a.css"] =
      "@font-face {font-family: Web; src: url(../web.woff2)} text {font: 30px Web}";
  links_.contents["/memory/site/web.woff2"] = read_file(test_file("web.woff2")).value();
  links_.contents["/memory/site/icons.svg"] = svg_text("<rect id='r' width='7' height='1'/>");
  ASSERT_TRUE(
      load("<style>@import 'css/a.css';</style><use id='u' href='icons.svg#r'/><text id='t'>a</text>"));
  EXPECT_EQ(warnings(), Strings{});
  EXPECT_EQ(width("u"), 7);
  EXPECT_NEAR(width("t"), 60, 1e-3);
  EXPECT_EQ(links_.reads,
            (Strings{"/memory/site/css/a.css", "/memory/site/icons.svg", "/memory/site/web.woff2"}));
}

TEST_F(InMemory, TheProviderIsNeverAskedToReadOutsideTheAllowedFolders) {
  links_.symbolic_links["/memory/site/link.png"] = "/memory/outside.png";
  for (const std::string_view url : {"../outside.png", "link.png", "../missing.png"}) {
    ASSERT_TRUE(load(formatted("<image href='{}'/>", url)));
    EXPECT_EQ(warnings(), Strings{formatted("/memory/site/a.svg:1: image \"{}\" not drawn: it is outside the "
                                            "document's folder (allow it with --allow-dir)",
                                            url)});
  }
  ASSERT_TRUE(load("<image href='a.png'/>", {.external_files = false}));
  EXPECT_EQ(links_.reads, Strings{});

  ASSERT_TRUE(load("<image id='i' href='link.png'/>", {.allowed_dirs = {"/memory"}}));
  EXPECT_EQ(width("i"), 2);
  EXPECT_EQ(links_.reads, Strings{"/memory/outside.png"});
}

TEST_F(InMemory, TheDocumentAndItsLinksShareTheLimitOnBytes) {
  constexpr std::string_view kBody = "<image href='a.png'/>";
  LoadOptions options;
  options.limits.bytes = svg_text(kBody).size() + links_.contents["/memory/site/a.png"].size();
  EXPECT_TRUE(load(kBody, options));
  --options.limits.bytes;
  EXPECT_EQ(load(kBody, options).error().code, ErrorCode::kLimit);
  options.limits.bytes = svg_text(kBody).size() - 1;
  EXPECT_EQ(load(kBody, options).error().code, ErrorCode::kLimit);
}

TEST_F(InMemory, SystemFontsAreScannedAndLoadedOnceAndOnlyForText) {
  ASSERT_TRUE(load("<circle r='1'/>"));
  EXPECT_EQ(font_calls_.scans, 0);
  for (const std::string_view family : {"Memory Sans", "Memory Alias", "monospace"}) {
    ASSERT_TRUE(load(formatted("<text id='t' font-family='{}'>a</text>", family)));
    EXPECT_EQ(warnings(), Strings{}) << family;
    EXPECT_NEAR(width("t"), 20, 1e-3) << family;
  }
  EXPECT_EQ(font_calls_.scans, 1);
  EXPECT_EQ(font_calls_.loads, 1);
}

TEST_F(InMemory, TheUsersFontsComeFromTheFileSystem) {
  files_.contents["/memory/fonts/deep/wide.ttf"] = wide_font_;
  files_.contents["/memory/fonts/notes.txt"] = "not a font";
  use_fonts(
      {.system_fonts = false, .files = {"/memory/gone.ttf"}, .dirs = {"/memory/fonts", "/memory/none"}});
  ASSERT_TRUE(load("<text id='t' font-family='Unlisted'>a</text>"));
  EXPECT_NEAR(width("t"), 20, 1e-3);
  EXPECT_EQ(warnings(), (Strings{"/memory/gone.ttf: font not used: it cannot be read",
                                 "/memory/none: font folder not used: not in memory"}));
  EXPECT_EQ(font_calls_.scans, 0);
}

TEST_F(InMemory, ASavedDocumentLoadsAgain) {
  ASSERT_TRUE(load("<rect id='r' width='3' height='1'/>"));
  ASSERT_TRUE(files_.write("/memory/copy.svg", write_xml(editor_->dom())));
  editor_ = load_document({files_, links_, *fonts_}, "/memory/copy.svg", {}).value();
  EXPECT_EQ(width("r"), 3);
}

}  // namespace
}  // namespace druse::svg
