#include <gtest/gtest.h>

#include <vector>

#include "effects/webgpu/device_rig.h"

namespace druse::effects {
namespace {

TEST(DeepVideo, EveryLevelOfTenBitsComesBack) {
  Graph graph =
      must(Graph::create(shared_device(), 33, 32, {.format = Format::kRgba16Float, .deep_read_back = true}));
  const NodeId video = graph.add_deep_video(33, 32);
  must(graph.set_output(video));
  std::vector<std::uint16_t> pixels;
  for (std::uint32_t i = 0; i < 33 * 32; ++i) {
    const auto level = static_cast<std::uint16_t>(i % 1024 * 65'535 / 1023);
    pixels.insert(pixels.end(),
                  {level, static_cast<std::uint16_t>(65'535 - level), static_cast<std::uint16_t>(i), 65'535});
  }
  must(graph.set_deep_pixels(video, pixels));
  must(graph.render({.read_back = true}));

  Image shallow;
  EXPECT_FALSE(graph.collect(shallow));
  EXPECT_FALSE(graph.set_pixels(video, std::vector<std::uint8_t>(pixels.size() * 2)));
  std::vector<std::uint16_t> result;
  must(graph.collect_deep(result));
  ASSERT_EQ(result.size(), pixels.size());
  // Half a step of a 16-bit float below 1, which is a quarter of a level.
  for (std::size_t i = 0; i < pixels.size(); ++i) ASSERT_NEAR(result[i], pixels[i], 16) << i;
}

}  // namespace
}  // namespace druse::effects
