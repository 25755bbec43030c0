#include <gtest/gtest.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <random>

#include "base/bytes.h"
#include "base/file.h"
#include "base/threads.h"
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

/// Flat stripes, a gradient and noise, one under the other, so that the filter changes on the way down.
Image mixture(std::uint32_t width, std::uint32_t height) {
  Image image = noise(width, height);
  for (std::size_t at = 0; at < image.pixels.size() * 9 / 10; ++at) {
    const std::size_t x = at / 4 % width;
    const std::size_t y = at / 4 / width;
    image.pixels[at] = static_cast<std::uint8_t>(y < height / 2 ? (x + y) / 40 * 90 : x / 3 + y + at % 4);
  }
  return image;
}

std::vector<std::uint8_t> encoded_in_bands(const Image& image, std::uint32_t band_rows, std::size_t threads) {
  const std::size_t limit = thread_limit();
  set_thread_limit(threads);
  std::vector<std::uint8_t> png;
  const auto append = [&](std::span<const std::uint8_t> bytes) {
    png.insert(png.end(), bytes.begin(), bytes.end());
    return Status();
  };
  PngWriter writer = PngWriter::create(append, image.width, image.height).value();
  for (std::uint32_t y = 0; y < image.height; y += band_rows)
    EXPECT_TRUE(writer.write(rows_of(image, y, std::min(band_rows, image.height - y))));
  EXPECT_TRUE(writer.finish());
  set_thread_limit(limit);
  return png;
}

/// zlib checks the stream's end and its checksum, which a decoder of pictures may forgive.
std::size_t inflated_size(Bytes png, std::size_t room) {
  std::vector<std::uint8_t> stream;
  for (std::size_t at = 8; at < png.size(); at += 12 + read_number(png, at, 4)) {
    const Bytes chunk = png.subspan(at + 4, 4 + read_number(png, at, 4));
    EXPECT_EQ(read_number(png, at + 4 + chunk.size(), 4), crc32_z(0, chunk.data(), chunk.size()));
    if (std::ranges::equal(chunk.first(4), as_bytes("IDAT")))
      stream.insert(stream.end(), chunk.begin() + 4, chunk.end());
  }
  std::vector<std::uint8_t> filtered(room);
  uLongf size = room;
  uLong read = stream.size();
  EXPECT_EQ(uncompress2(filtered.data(), &size, stream.data(), &read), Z_OK);
  EXPECT_EQ(read, stream.size());
  return size;
}

TEST(PngWriter, BytesDependOnNeitherBandsNorThreads) {
  // A pixel; rows longer than a piece; more pieces than a round; and a whole number of pieces.
  for (const auto& [width, height] : {std::pair(1U, 1U), {150'000U, 4U}, {2100U, 2050U}, {1U, 512U << 10U}}) {
    const Image image = mixture(width, height);
    const std::vector<std::uint8_t> png = encoded_in_bands(image, height, 1);
    EXPECT_TRUE(decode_image(png).value() == image) << width;
    const std::size_t filtered_size = image.pixels.size() + height;
    EXPECT_EQ(inflated_size(png, filtered_size + 1), filtered_size);
    EXPECT_TRUE(encoded_in_bands(image, height, 4) == png) << width;
    EXPECT_TRUE(encoded_in_bands(image, height / 50 + 1, 4) == png) << width;
  }
}

TEST(PngWriter, ShadingIsStoredAsDifferences) {
  // No row is like another until the one above is subtracted, which leaves only ones.
  Image image = noise(256, 256);
  for (std::size_t at = 0; at < image.pixels.size(); ++at) {
    image.pixels[at] =
        static_cast<std::uint8_t>(at < 1024 ? image.pixels[at] % 4 : image.pixels[at - 1024] + 1);
  }
  EXPECT_LT(encode_png(image).value().size(), image.pixels.size() / 20);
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
