#include "svg/dom/attribute_id.h"

#include <gtest/gtest.h>

#include <utility>

#include "loaded.h"
#include "svg/style/property.h"

namespace druse::svg {
namespace {

TEST(AttributeIds, AreFoundByTheirExactKeys) {
  EXPECT_EQ(find_attribute_id("stroke-width"), AttributeId::kStrokeWidth);
  EXPECT_EQ(find_attribute_id("xlink:href"), AttributeId::kXlinkHref);
  for (const std::string_view key : {"", "viewbox", "X", "stroke-", "zz", "{urn:editor}x"})
    EXPECT_EQ(find_attribute_id(key), AttributeId::kUnknown) << key;
  for (std::uint8_t index = 0; index < std::to_underlying(AttributeId::kUnknown); ++index) {
    const auto id = static_cast<AttributeId>(index);
    EXPECT_EQ(find_attribute_id(attribute_key(id)), id) << attribute_key(id);
  }
}

TEST(AttributeIds, CoverEveryPresentationAttribute) {
  for (const auto table : {painting_properties(), geometry_properties(), font_properties(), text_properties(),
                           box_properties()}) {
    for (const Property& property : table) {
      EXPECT_EQ(presentation_property(find_attribute_id(property.name)),
                property.written == Written::kAnywhere ? &property : nullptr)
          << property.name;
    }
  }
}

TEST(AttributeIds, GoByNamespaceAndNotByPrefix) {
  const Loaded loaded(
      Document::parse(svg_text("<rect id='r' e:width='9' width='2' height='1' e:fill='red' Fill='red'/><use "
                               "id='u' e:href='#none' l:href='#r'/>",
                               "xmlns:e='urn:editor' xmlns:l='http://www.w3.org/1999/xlink'")));
  EXPECT_EQ(loaded.bounds("u"), (Rect{0, 0, 2, 1}));
  EXPECT_EQ(loaded.fill_colors(), (std::vector{kBlack, kBlack}));
  EXPECT_EQ(loaded.warnings(), "");
}

TEST(UnknownAttributes, StayDistinctThroughSelectorsEditsAndSaving) {
  Document document = Document::parse(svg_text("<style>[data-b='on'] {fill: lime}</style><circle id='c' "
                                               "r='1' data-a='on' data-b='off' e:data-b='on'/>",
                                               "xmlns:e='urn:editor'"))
                          .value();
  const auto fill = [&] { return std::get<Color>(document.scene().fill(document.node("c"))->paint); };
  druse::Element circle = document.find_id("c");
  EXPECT_EQ(fill(), kBlack);
  ASSERT_TRUE(circle.set_attribute("data-b", "on"));
  EXPECT_EQ(fill(), kLime);

  ASSERT_TRUE(circle.set_attribute("e:data-b", "other"));
  ASSERT_TRUE(circle.set_attribute("data-c", "new"));
  ASSERT_TRUE(circle.remove_attribute("data-a"));
  EXPECT_EQ(circle.attribute("data-b").value(), "on");
  EXPECT_EQ(circle.attribute("data-a").value(), std::nullopt);
  EXPECT_TRUE(
      document.to_svg().contains(R"(<circle id="c" r="1" data-b="on" e:data-b="other" data-c="new"/>)"))
      << document.to_svg();
}

}  // namespace
}  // namespace druse::svg
