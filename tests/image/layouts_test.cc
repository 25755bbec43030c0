#include <algorithm>

#include "image/decoding.h"

namespace druse::decoding {
namespace {

TEST(PngLayouts, SixteenBitsDecodeAlikeWhetherInterlacedOrNot) {
  const Outcome plain = decoded(file("png_layouts/deep.png"));
  const Outcome interlaced = decoded(file("png_layouts/deep-interlaced.png"));
  const Outcome keyed = decoded(file("png_layouts/deep-keyed.png"));
  const Outcome gray = decoded(file("png_layouts/deep-gray-alpha.png"));
  for (int y = 0; y < 16; ++y) {
    for (int x = 0; x < 16; ++x) {
      ASSERT_EQ(plain.at(x, y), (Rgba{16 * x, 16 * y, 0, 255}));
      ASSERT_EQ(keyed.at(x, y), (Rgba{16 * x, 16 * y, 0, x == 1 && y == 1 ? 0 : 255}));
      ASSERT_EQ(gray.at(x, y), (Rgba{16 * x, 16 * x, 16 * x, 16 * y}));
    }
  }
  EXPECT_EQ(interlaced.image, plain.image);
  EXPECT_TRUE(interlaced.warnings.empty());
}

std::vector<Rgba> bmp_pixels(const std::string& name) {
  const Outcome outcome = decoded(file("bmp_layouts/" + name + ".bmp"));
  EXPECT_TRUE(outcome.warnings.empty()) << name;
  std::vector<Rgba> pixels(8);
  for (std::size_t index = 0; index < 8; ++index) pixels[index] = outcome.at(index % 4, index / 4);
  return pixels;
}

std::vector<Rgba> bmp_picture(int alpha) {
  std::vector<Rgba> pixels = {{255, 0, 0, alpha}, {255, 0, 0, alpha}, {0, 255, 0, alpha}, {0, 0, 255, alpha}};
  pixels.resize(8, {255, 255, 255, alpha});
  return pixels;
}

TEST(BmpLayouts, EachGivesTheSamePicture) {
  for (const char* name :
       {"2", "4", "8", "top-down", "os2", "555", "565", "32", "unused-byte", "ten-bits", "rle8", "rle4"}) {
    EXPECT_EQ(bmp_pixels(name), bmp_picture(255)) << name;
  }
}

TEST(BmpLayouts, AlphaNeedsAMaskInTheHeader) {
  EXPECT_EQ(bmp_pixels("half-alpha"), bmp_picture(128));
  EXPECT_EQ(bmp_pixels("half-alpha-plain"), bmp_picture(128));
  EXPECT_EQ(bmp_pixels("zero-alpha"), bmp_picture(0));
}

TEST(BmpLayouts, WhatRunsSkipIsBlack) {
  std::vector<Rgba> wanted(8, {0, 0, 0, 255});
  wanted[2] = wanted[3] = {0, 255, 0, 255};
  EXPECT_EQ(bmp_pixels("skipping"), wanted);
}

/// Checks that the cut is reported, and gives the picture.
Outcome cut_file(const std::string& name) {
  const std::string bytes = file("cut_files/" + name);
  Outcome outcome = decoded(bytes);
  EXPECT_EQ(outcome.warnings.size(), 1U) << name;
  EXPECT_TRUE(std::ranges::all_of(outcome.warnings, &Warning::not_drawn)) << name;
  EXPECT_TRUE(decode_image(as_bytes(bytes)).error_or(Error()).message.ends_with("its data ends early"))
      << name;
  return outcome;
}

TEST(CutFiles, GiveTheRowsThatTheyHaveAndLeaveTheRestClear) {
  for (const std::string name : {"plain.png", "plain.jpg", "plain.gif", "plain.bmp"}) {
    const Outcome cut = cut_file(name);
    const Outcome whole = decoded(file("cut_files/whole-" + name));
    const auto row = [&](std::size_t index) { return name.ends_with("bmp") ? 63 - index : index; };
    for (std::size_t x = 0; x < 64; ++x) {
      for (std::size_t y = 0; y < 20; ++y) ASSERT_EQ(cut.at(x, row(y)), whole.at(x, row(y))) << name;
      for (std::size_t y = 40; y < 64; ++y) ASSERT_EQ(cut.at(x, row(y))[3], 0) << name;
    }
  }
}

TEST(CutFiles, ThatAreInterlacedFillThePictureCoarsely) {
  for (const std::string name : {"interlaced.png", "interlaced.gif", "progressive.jpg"}) {
    const Outcome cut = cut_file(name);
    for (std::size_t at = 3; at < cut.image.pixels.size(); at += 4)
      ASSERT_EQ(cut.image.pixels[at], 255) << name;
  }
  EXPECT_EQ(cut_file("interlaced.png").at(5, 15), (Rgba{16 * 5, 16 * 14, 0, 255}));
}

TEST(CutFiles, OfWebpShowNothingAsInChromium) {
  std::vector<Warning> warnings;
  for (const std::string name : {"lossy.webp", "lossless.webp"})
    EXPECT_FALSE(decode_image(as_bytes(file("cut_files/" + name)), 1U << 20U, &warnings)) << name;
}

TEST(CutFiles, ThatLackOnlyTheirEndMarkerAreWhole) {
  for (const std::string name : {"plain.png", "interlaced.png", "plain.jpg", "plain.gif"}) {
    const std::string whole = file("cut_files/whole-" + name);
    const std::size_t marker_bytes = name.ends_with("jpg") ? 2 : 1;
    const Outcome cut = decoded(whole.substr(0, whole.size() - (name.ends_with("png") ? 12 : marker_bytes)));
    EXPECT_EQ(cut.image, decoded(whole).image) << name;
    EXPECT_TRUE(cut.warnings.empty()) << name;
  }
}

}  // namespace
}  // namespace druse::decoding
