#include <gtest/gtest.h>
#include <unistd.h>

#include <random>

#include "base/file.h"
#include "druse/image.h"

namespace druse {
namespace {

namespace fs = std::filesystem;

/// It does not compress, so its PNG takes several chunks.
Image noise(std::uint32_t width, std::uint32_t height) {
  std::mt19937 random(width);
  Image image = {width, height, std::vector<std::uint8_t>(std::size_t{width} * height * 4)};
  for (std::uint8_t& byte : image.pixels) byte = static_cast<std::uint8_t>(random());
  return image;
}

Image rows_of(const Image& image, std::uint32_t first, std::uint32_t count) {
  const auto at = [&](std::int64_t row) { return image.pixels.begin() + row * image.width * 4; };
  return {image.width, count, {at(first), at(first + count)}};
}

class PngFile : public testing::Test {
 protected:
  PngFile() {
    fs::create_directory(folder_);
    write_file(file_, "old").value();
  }
  ~PngFile() override { EXPECT_EQ(fs::remove_all(folder_), 2) << "a temporary file was left"; }

  fs::path folder_ = fs::temp_directory_path() / ("druse-png-" + std::to_string(getpid()));
  fs::path file_ = folder_ / "out.png";
};

TEST_F(PngFile, BandsOfAnyHeightMakeThePictureAndOnlyThenReplaceTheFile) {
  const Image image = noise(700, 800);
  PngWriter writer = PngWriter::create(file_, 700, 800).value();
  ASSERT_TRUE(writer.write(rows_of(image, 0, 1)));
  ASSERT_TRUE(writer.write(rows_of(image, 1, 500)));
  ASSERT_TRUE(writer.write(rows_of(image, 501, 299)));
  EXPECT_EQ(read_file(file_).value(), "old");
  ASSERT_TRUE(writer.finish());
  EXPECT_EQ(decode_image(as_bytes(read_file(file_).value())).value(), image);
  EXPECT_FALSE(writer.finish());
}

TEST_F(PngFile, RowsThatAreMissingOrDoNotFitLeaveTheOldFile) {
  for (const Image& rows : {noise(4, 3), noise(5, 4), noise(4, 5), Image{4, 4}}) {
    PngWriter writer = PngWriter::create(file_, 4, 4).value();
    EXPECT_EQ(writer.write(rows).has_value(), rows.height == 3);
    EXPECT_EQ(writer.finish().error().code, ErrorCode::kInvalidArgument);
  }
  EXPECT_EQ(read_file(file_).value(), "old");
}

TEST(PngWriter, ASinksErrorEndsIt) {
  int calls = 0;
  const auto sink = [&](std::span<const std::uint8_t> /*bytes*/) {
    return ++calls < 3 ? Status() : fail(ErrorCode::kIo, "full");
  };
  PngWriter writer = PngWriter::create(sink, 4, 4).value();
  EXPECT_EQ(writer.write(noise(4, 4)).error().message, "full");
  EXPECT_EQ(writer.finish().error().message, "full");
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace druse
