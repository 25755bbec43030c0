#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/file.h"
#include "base/format.h"
#include "druse/image.h"
#include "renderer/back_ends.h"
#include "svg/loaded.h"

namespace druse::svg {
namespace {

constexpr std::uint32_t kWidth = 240;
constexpr std::uint32_t kHeight = 200;
/// Between the pictures of make_references.py.
constexpr double kStepSeconds = 0.7;

/// Pixels that differ from one picture of a strip by more than anti-aliasing explains.
std::vector<std::string> mismatches(const Image& image, const Image& strip, std::uint32_t picture) {
  std::vector<std::string> places;
  for (std::uint32_t y = 0; y < kHeight; ++y) {
    for (std::uint32_t x = 0; x < kWidth; ++x) {
      const std::uint8_t* actual = &image.pixels[(y * kWidth + x) * 4];
      const auto expected = [&](int dx, int dy) {
        const int column = std::clamp<int>(x + dx, 0, kWidth - 1) + picture * kWidth;
        return &strip.pixels[(std::clamp<int>(y + dy, 0, kHeight - 1) * strip.width + column) * 4];
      };
      const auto difference = [center = expected(0, 0)](const std::uint8_t* other) {
        return std::max(
            {std::abs(center[0] - other[0]), std::abs(center[1] - other[1]), std::abs(center[2] - other[2])});
      };
      if (difference(actual) <= 4) continue;
      int contrast = 0;
      for (int around = 0; around < 9; ++around)
        contrast = std::max(contrast, difference(expected(around % 3 - 1, around / 3 - 1)));
      if (difference(actual) > 4 + contrast / 2) places.push_back(formatted("({}, {})", x, y));
    }
  }
  return places;
}

class OwnScene : public testing::TestWithParam<std::tuple<Backend, const char*>> {};

TEST_P(OwnScene, AgreesWithChromiumWhicheverWayTimeRuns) {
  const auto [backend, name] = GetParam();
  const std::string stem = formatted("tests/animation/scenes/{}", name);
  const Image strip = decode_image(as_bytes(read_file(stem + ".png", 1U << 20U).value())).value();
  Document document = Document::load(stem + ".svg", {.time_seconds = 1}).value();
  Renderer renderer = test::create_renderer(backend);
  for (const std::uint32_t picture : {1, 2, 5, 0, 6, 3, 4}) {
    ASSERT_TRUE(document.seek(picture * kStepSeconds));
    const Image image =
        renderer.snapshot(document.scene(), {.background = Color::rgb(0xFFFFFF)}, kWidth, kHeight).value();
    // Chromium's sharp corners differ by a few pixels. The smallest shape, one pixel out of place, makes 16.
    const std::vector<std::string> wrong = mismatches(image, strip, picture);
    EXPECT_LE(wrong.size(), 4U) << "at " << picture * kStepSeconds << " s: " << testing::PrintToString(wrong);
  }
  EXPECT_TRUE(document.warnings().empty()) << to_string(document.warnings().front());
}

INSTANTIATE_TEST_SUITE_P(Animation, OwnScene,
                         testing::Combine(testing::ValuesIn(test::built({Backend::kTile, Backend::kCpu})),
                                          testing::Values("smil_values", "smil_timing", "smil_motion",
                                                          "css_timing", "css_values")),
                         [](const auto& each) {
                           return std::get<1>(each.param) +
                                  ("_" + test::name_of({std::get<0>(each.param), 0}));
                         });

class AnimatedFrames : public testing::TestWithParam<Backend> {};

DRUSE_TEST_ON(AnimatedFrames, kTile, kCpu);

TEST_P(AnimatedFrames, MovingAndRecolouringEncodeNothing) {
  const std::string text =
      svg_text(R"(<style>@keyframes k {to {opacity: 0.5; fill: blue; transform: scale(2)}}</style>
      <circle r='20' fill='red' style='animation: k 1s linear forwards'/>
      <g><animateMotion path='M0 40h20' dur='1s' fill='freeze'/><rect width='9' height='9'/></g>)");
  Document document = Document::parse(text, {.time_seconds = 0}).value();
  Renderer renderer = test::create_renderer(GetParam());
  Target target = renderer.create_target(64, 64).value();
  const auto frame_at = [&](double seconds) {
    EXPECT_TRUE(document.seek(seconds));
    return renderer.render(document.scene(), {}, target).value();
  };
  frame_at(0);
  for (const double seconds : {0.5, 1.0}) {
    const Frame frame = frame_at(seconds);
    EXPECT_EQ(frame.counters.path_encodes, 0U);
    EXPECT_EQ(frame.counters.buffer_writes, GetParam() == Backend::kCpu ? 0U : 1U);
  }
  EXPECT_NEAR(target.read_pixel(30, 2)->alpha, 0.5, 0.01);
  EXPECT_EQ(target.read_pixel(24, 44).value(), kBlack);
  EXPECT_FALSE(frame_at(2).drawn);
}

}  // namespace
}  // namespace druse::svg
