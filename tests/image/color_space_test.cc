// The expected colours are those that Chromium draws.
#include <map>

#include "image/decoding.h"

namespace druse::decoding {
namespace {

constexpr Rgba kAsStored = {200, 80, 70, 255};
constexpr Rgba kFromP3 = {216, 69, 63, 255};
constexpr Rgba kFromLinear = {229, 152, 143, 255};

void expect_colors(const std::map<std::string, Rgba>& colors, std::size_t warnings = 0, int tolerance = 1) {
  for (const auto& [name, color] : colors) {
    const Outcome outcome = decoded(file("color_spaces/" + name));
    EXPECT_TRUE(near(outcome.at(0, 0), color, tolerance)) << name;
    EXPECT_EQ(outcome.at(outcome.image.width - 1, outcome.image.height - 1), outcome.at(0, 0)) << name;
    EXPECT_EQ(outcome.warnings.size(), warnings) << name;
  }
}

TEST(ColorSpaces, AnRgbProfileIsAppliedInEveryFormat) {
  expect_colors({{"p3.png", kFromP3},
                 {"p3-deep.png", kFromP3},
                 {"p3-palette.png", kFromP3},
                 {"p3-alpha.png", {216, 69, 63, 128}},
                 {"p3.jpg", {217, 69, 64, 255}},
                 {"p3-large.jpg", {217, 69, 64, 255}},
                 {"p3.webp", kFromP3},
                 {"p3.bmp", kFromP3},
                 {"srgb.bmp", kAsStored},
                 {"calibrated.bmp", kAsStored}});
}

TEST(ColorSpaces, GreyAndCmykProfilesAreApplied) {
  expect_colors({{"gray.png", {188, 188, 188, 255}},
                 {"gray.jpg", {188, 188, 188, 255}},
                 {"gray-large.jpg", {188, 188, 188, 255}},
                 {"gray-with-rgb-profile.jpg", {128, 128, 128, 255}},
                 {"inks.jpg", {118, 119, 119, 255}},
                 {"inks-large.jpg", {118, 119, 119, 255}}});
}

TEST(ColorSpaces, AProfileThatCannotBeUsedLeavesTheSamplesAndWarns) {
  expect_colors({{"broken-profile.jpg", kAsStored},
                 {"rgb-with-gray-profile.png", kAsStored},
                 {"inks-with-rgb-profile.jpg", {0, 255, 255, 255}}},
                1);
}

TEST(ColorSpaces, PngGammaAndPrimariesApply) {
  expect_colors({{"linear.png", kFromLinear},
                 {"gamma-1.8.png", {210, 99, 88, 255}},
                 {"gamma-2.2.png", {20, 80, 200, 255}},
                 {"gamma-2.2-primaries.png", {12, 79, 201, 255}},
                 {"linear-primaries.png", {242, 148, 140, 255}},
                 {"primaries.png", kAsStored},
                 {"cicp-p3.png", kFromP3},
                 {"cicp-709.png", {197, 70, 60, 255}},
                 {"cicp-2020.png", {242, 1, 52, 255}},
                 {"cicp-narrow.png", kAsStored}});
}

TEST(ColorSpaces, PngChunksTakePrecedenceInOrder) {
  expect_colors({{"cicp-over-profile.png", kFromLinear},
                 {"srgb-and-profile.png", kFromP3},
                 {"profile-over-gamma.png", kFromP3},
                 {"srgb-over-gamma.png", kAsStored}});
}

TEST(ColorSpaces, HdrIsToneMapped) {
  expect_colors({{"cicp-pq.png", {133, 70, 58, 255}}, {"cicp-hlg.png", {99, 73, 67, 255}}});
}

TEST(ColorSpaces, SixteenLinearBitsKeepTheirShadows) {
  // 80, 400 and 14,146 of 65,535, through sRGB's curve.
  EXPECT_EQ(decoded(file("png_layouts/deep-linear.png")).at(0, 0), (Rgba{4, 18, 128, 255}));
}

}  // namespace
}  // namespace druse::decoding
