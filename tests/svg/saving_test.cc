// What a saved document keeps of its file.

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "base/format.h"
#include "loaded.h"
#include "svg/edit/inline_style.h"

namespace druse::svg {
namespace {

constexpr std::string_view kDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

std::string in_root(std::string_view doctype, std::string_view body) {
  return formatted("{}{}\n<svg xmlns=\"http://www.w3.org/2000/svg\">{}</svg>\n", kDeclaration, doctype, body);
}

TEST(Saving, KeepsEntityReferencesThatWereNotReadAndWarnsOfThem) {
  for (const std::string& file : {
           in_root("<!DOCTYPE svg [\n<!ENTITY part SYSTEM \"part.xml\">\n<!ENTITY tone \"a &amp; b\">\n]>",
                   "<g>a&part;b&part;</g>"),
           in_root("<!DOCTYPE svg PUBLIC \"-//W3C//DTD SVG 1.1//EN\" \"svg11.dtd\">",
                   "<text id=\"&a;t\" class=\"x&b;&amp;&c;\">&copy; 2020</text>"),
           in_root("<!DOCTYPE svg [\n<!ENTITY % names SYSTEM 'a\"b.ent'>\n%names;\n]>",
                   "<title>&name;</title>"),
           in_root("<!DOCTYPE svg [\n<!ENTITY % names SYSTEM \"names.ent\">\n%names;\n]>", "<g/>"),
       }) {
    const Document document = Document::parse(file).value();
    EXPECT_EQ(document.to_svg(), file);
    EXPECT_FALSE(document.warnings().empty()) << file;
    EXPECT_TRUE(std::ranges::all_of(document.warnings(), &Warning::not_drawn)) << file;
  }
}

TEST(Saving, AnUnreadEntityIsNoPartOfAValueAndGoesWhenThatIsReplaced) {
  constexpr std::string_view kDoctype = "<!DOCTYPE svg SYSTEM \"more.dtd\">";
  Document document = Document::parse(in_root(kDoctype, "<circle id='c&a;' r='1&b;'/>")).value();
  druse::Element circle = document.find("#c").value();
  EXPECT_EQ(circle.bounds().value(), (Rect{-1, -1, 2, 2}));
  ASSERT_TRUE(circle.set_attribute("r", "2"));
  EXPECT_EQ(document.to_svg(), in_root(kDoctype, "<circle id=\"c&a;\" r=\"2\"/>"));
}

TEST(Saving, DropsADoctypeThatNothingNeeds) {
  const Document document =
      Document::parse(in_root("<!DOCTYPE svg SYSTEM 'svg11.dtd' [<!ENTITY a 'b'><!ENTITY c SYSTEM 'c.xml'>]>",
                              "<title>&a;</title>"))
          .value();
  EXPECT_TRUE(document.warnings().empty());
  EXPECT_EQ(document.to_svg(),
            formatted("{}<svg xmlns=\"http://www.w3.org/2000/svg\"><title>b</title></svg>\n", kDeclaration));
}

TEST(Saving, KeepsCommentsInStyles) {
  constexpr std::string_view kSheet = "<style>/* one */ g {fill: red /* two */}<!-- three --></style>";
  Document document =
      Document::parse(svg_text(formatted("{}<g style='/* four */ fill: red'/>", kSheet))).value();
  ASSERT_TRUE(document.find("g").value().set_style("fill", "blue"));
  EXPECT_TRUE(document.to_svg().contains(formatted("{}<g style=\"/* four */ fill: blue\"/>", kSheet)));
}

TEST(Saving, EditingAPropertyLeavesTheRestOfTheStyleAsItWas) {
  const std::vector<std::array<std::string_view, 3>> cases = {
      {"", "fill", "fill:X"},
      {"fill: red /* a; */; fill-opacity : 1", "fill", "fill: X /* a; */; fill-opacity : 1"},
      {"fill:/* a */red !important;fill:blue;", "fill", " /* a */fill:X;"},
      {"stroke: red; /* a */", "fill", "stroke: red; /* a */fill:X"},
      {"*zoom: 1; stroke: red", "fill", "*zoom: 1; stroke: red;fill:X"},
      // The shorthand would override it where it stood.
      {"font-size: 1px /* a */;font: 2px b", "font-size", " /* a */font: 2px b;font-size:X"},
      // These would swallow what came after them.
      {"stroke: rgb(0 0 0", "fill", "fill:X;stroke: rgb(0 0 0"},
      {"stroke: red; /* a", "fill", "stroke: red;fill:X; /* a"},
      {"fill: red /* a", "fill", "fill: X /* a*/"},
  };
  for (const auto& [style, property, edited] : cases) {
    EXPECT_EQ(with_declaration(style, property, "X"), edited);
    EXPECT_EQ(declared_value(edited, property), "X");
    EXPECT_EQ(with_declaration(edited, property, "X"), edited);
  }
  EXPECT_EQ(with_declaration("/* a */ fill: red; stroke: blue", "fill", std::nullopt),
            " /* a */ stroke: blue");
}

TEST(Saving, WritesTheFormatThatTheNameSaysOrNothing) {
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) / formatted("druse-saving-{}", getpid());
  std::filesystem::create_directories(folder);
  const Document document = Document::parse(svg_text("<circle r='1'/>")).value();
  for (const std::string_view name : {"a.svg", "a.xml", "a", "a.svgz", "a.SVGZ", "a.svg.gz"}) {
    ASSERT_TRUE(document.save(folder / name)) << name;
    const bool is_compressed = name.ends_with('z') || name.ends_with('Z');
    EXPECT_TRUE(read_file(folder / name).value().starts_with(is_compressed ? "\x1F\x8B" : "<?xml")) << name;
    EXPECT_EQ(Document::load(folder / name).value().to_svg(), document.to_svg()) << name;
  }
  for (const std::string_view name : {"a.png", "a.PDF", "a.svg.jpg", "a.docx", "a.pgm", "a.css", "a.py"}) {
    const Status saved = document.save(folder / name);
    ASSERT_FALSE(saved) << name;
    EXPECT_TRUE(saved.error().message.contains("names another format")) << name;
    EXPECT_FALSE(std::filesystem::exists(folder / name)) << name;
  }
  std::filesystem::remove_all(folder);
}

TEST(Saving, ReplacesNoLinkedFileButTheDocumentsOwn) {
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) / formatted("druse-saving-links-{}", getpid());
  std::filesystem::create_directories(folder);
  const std::string library = svg_text("<circle id='a' r='1'/>");
  for (const char* name : {"used.svg", "hidden.svg", "other.svg"})
    ASSERT_TRUE(write_file(folder / name, library));
  std::filesystem::create_symlink("used.svg", folder / "alias.svg");
  ASSERT_TRUE(write_file(folder / "own.svg",
                         svg_text("<use href='used.svg#a'/><use display='none' href='hidden.svg#a'/>"
                                  "<g id='b'/><use href='own.svg#b' display='none'/>")));
  const Document document = Document::load(folder / "own.svg").value();
  for (const char* name : {"used.svg", "hidden.svg", "alias.svg"}) {
    const Status saved = document.save(folder / name);
    ASSERT_FALSE(saved) << name;
    EXPECT_TRUE(saved.error().message.contains("would replace the input")) << name;
    EXPECT_EQ(read_file(folder / name).value(), library);
  }
  for (const char* name : {"own.svg", "own.svg", "other.svg"})
    EXPECT_TRUE(document.save(folder / name)) << name;
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace druse::svg
