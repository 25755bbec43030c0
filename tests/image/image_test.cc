#include "druse/image.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>
#include <string>

#include "base/file.h"

namespace druse {
namespace {

/// The files of make_images.py, by name.
std::map<std::string, std::string> files() {
  std::map<std::string, std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(DRUSE_TEST_FILES)) {
    if (entry.is_regular_file()) found[entry.path().filename().string()] = read_file(entry.path()).value();
  }
  EXPECT_EQ(found.size(), 32U);
  return found;
}

TEST(DecodeImage, EveryFormatGivesTheUprightFirstFrame) {
  constexpr std::array<std::array<int, 4>, 4> kQuarters = {
      {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}};
  for (const auto& [name, bytes] : files()) {
    const Result<Image> image = decode_image(as_bytes(bytes));
    ASSERT_TRUE(image) << name;
    ASSERT_EQ(std::pair(image->width, image->height), std::pair(64U, 32U)) << name;
    const int tolerance = name.ends_with("jpg") || name.ends_with("webp") ? 3 : 0;
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const std::size_t pixel = (quarter / 2 * 16 + 7) * 64 + quarter % 2 * 32 + 16;
      for (std::size_t channel = 0; channel < 4; ++channel)
        EXPECT_NEAR(image->pixels[pixel * 4 + channel], kQuarters[quarter][channel], tolerance) << name;
    }
  }
}

TEST(DecodeImage, RefusesMorePixelsThanTheLimit) {
  for (const auto& [name, bytes] : files()) {
    EXPECT_TRUE(decode_image(as_bytes(bytes), 64 * 32)) << name;
    EXPECT_EQ(decode_image(as_bytes(bytes), 64 * 32 - 1).error_or(Error{}).code, ErrorCode::kLimit) << name;
  }
}

TEST(DecodeImage, DamageGivesAnErrorOrAWholeImage) {
  std::mt19937 random(2);
  for (const auto& [name, bytes] : files()) {
    EXPECT_FALSE(decode_image(as_bytes(bytes).first(20))) << name;
    for (int round = 0; round < 20; ++round) {
      std::string damaged = bytes.substr(0, round % 2 == 0 ? bytes.size() : 1 + random() % bytes.size());
      damaged[random() % damaged.size()] = static_cast<char>(random());
      const Result<Image> image = decode_image(as_bytes(damaged), 1U << 16U);
      EXPECT_TRUE(image ? image->pixels.size() == std::size_t{4} * image->width * image->height
                        : !image.error().message.empty())
          << name;
    }
  }
  EXPECT_EQ(decode_image(as_bytes("II*")).error().code, ErrorCode::kUnsupported);
}

TEST(EncodePng, KeepsEveryByte) {
  std::mt19937 random(3);
  Image image = {37, 11, std::vector<std::uint8_t>(37 * 11 * 4)};
  for (std::uint8_t& byte : image.pixels) byte = static_cast<std::uint8_t>(random());
  EXPECT_TRUE(decode_image(encode_png(image).value()).value() == image);
}

TEST(SavePng, AFailureLeavesTheOldFileWhole) {
  const std::filesystem::path file = std::filesystem::path(DRUSE_TEST_FILES).parent_path() / "saved.png";
  const Image dot = {1, 1, {1, 2, 3, 4}};
  ASSERT_TRUE(save_png(dot, file));
  EXPECT_EQ(save_png({2, 2, {1}}, file).error().code, ErrorCode::kInvalidArgument);
  EXPECT_TRUE(decode_image(as_bytes(read_file(file, 1024).value())).value() == dot);
}

}  // namespace
}  // namespace druse
