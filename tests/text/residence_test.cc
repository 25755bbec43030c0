// What text costs a renderer.

#include <gtest/gtest.h>

#include "base/format.h"
#include "renderer/back_ends.h"
#include "typeset.h"

namespace druse::svg {
namespace {

class Residence : public testing::TestWithParam<Backend> {};

DRUSE_TEST_ON(Residence, kTile, kCpu);

TEST_P(Residence, APageEncodesEachDistinctGlyphOnce) {
  std::string body;
  for (int line = 0; line < 500; ++line)
    body += formatted("<text y='{}' font-size='{}'>{}</text>", 5 * line + 5, 10 - line % 7,
                      repeated("abcd ", 25));
  const auto fonts = std::make_shared<Fonts>(box_fonts());
  const Typeset page(body, fonts);
  EXPECT_EQ(page.shapes().size(), 50'000U);
  EXPECT_EQ(fonts->counters().glyph_misses, 5U);

  Renderer renderer = test::create_renderer(GetParam());
  Target target = renderer.create_target(32, 32).value();
  EXPECT_EQ(renderer.render(page.scene(), {}, target).value().counters.path_encodes, 4U);
  EXPECT_EQ(target.read_pixel(2, 2).value(), kBlack);
  EXPECT_EQ(target.read_pixel(22, 2).value().alpha, 0);

  const Counters pan = renderer.render(page.scene(), {Transform::translate(5, 0)}, target).value().counters;
  EXPECT_EQ(pan.path_encodes, 0U);
  EXPECT_LT(pan.buffer_write_bytes, 1024U);
  EXPECT_EQ(target.read_pixel(22, 2).value(), kBlack);
}

TEST_P(Residence, TheGlyphsOfEarlierWeightsLeaveTheRenderer) {
  Document document = Document::parse(svg_text("<text y='10' font-family='Variable'>a</text>"),
                                      {.font_size = 10, .fonts = std::make_shared<Fonts>(box_fonts())})
                          .value();
  druse::Element label = document.find("text").value();
  // The CPU back end keeps outlines that are out of use for as long as its reserve has room.
  Renderer renderer = test::create_renderer(GetParam(), {.reserved_scratch_bytes = 0});
  Target target = renderer.create_target(16, 16).value();
  std::uint64_t settled_bytes = 0;
  for (int step = 1; step <= 2000; ++step) {
    ASSERT_TRUE(label.set_attribute("font-weight", formatted("{}", 400 + step / 4.0)));
    ASSERT_TRUE(renderer.render(document.scene(), {}, target));
    if (step == 500) settled_bytes = renderer.memory().resident_bytes;
  }
  EXPECT_EQ(renderer.memory().resident_bytes, settled_bytes);
  EXPECT_EQ(target.read_pixel(9, 7).value(), kBlack);
}

}  // namespace
}  // namespace druse::svg
