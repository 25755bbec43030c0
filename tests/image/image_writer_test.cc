#include "image/decoding.h"

namespace druse::decoding {
namespace {

constexpr std::array kAllFormats = {ImageFormat::kPng, ImageFormat::kJpeg, ImageFormat::kWebp};

std::string encoded(const Image& image, const EncodeOptions& options) {
  return std::string(as_text(encode_image(image, options).value()));
}

Image noisy_picture() { return decoded(file("cut_files/whole-plain.png")).image; }

TEST(ImageWriter, TheNameSaysTheFormat) {
  const std::filesystem::path folder = std::filesystem::path(DRUSE_TEST_FILES).parent_path();
  for (const auto& [name, start] : {std::pair("a.png", "\x89PNG"),
                                    {"a.JPG", "\xff\xd8"},
                                    {"a.jpeg", "\xff\xd8"},
                                    {"a.webp", "RIFF"},
                                    {"a.tmp", "\x89PNG"},
                                    {"a", "\x89PNG"}}) {
    ASSERT_TRUE(save_image(noisy_picture(), folder / name));
    EXPECT_TRUE(read_file(folder / name).value().starts_with(start)) << name;
  }
  for (const char* name : {"a.pdf", "a.svg", "a.svgz", "a.GIF", "a.tiff", "a.avif", "a.mp4"}) {
    EXPECT_EQ(save_image(noisy_picture(), folder / name).error().code, ErrorCode::kInvalidArgument);
    EXPECT_FALSE(std::filesystem::exists(folder / name));
  }
  EXPECT_EQ(save_png(noisy_picture(), folder / "a.webp").error().message,
            "the name says WebP, but PNG was asked for");
}

TEST(ImageWriter, EachFormatSaysThatItIsSrgb) {
  const Image flat = {1, 1, {200, 80, 70, 255}};
  EXPECT_TRUE(encoded(flat, {ImageFormat::kPng}).contains("sRGB"));
  EXPECT_TRUE(encoded(flat, {ImageFormat::kJpeg}).contains("ICC_PROFILE"));
  EXPECT_TRUE(encoded(flat, {ImageFormat::kWebp}).contains("ICCP"));
  for (const ImageFormat format : kAllFormats) {
    const Outcome outcome = decoded(encoded(flat, {format}));
    EXPECT_TRUE(near(outcome.at(0, 0), {200, 80, 70, 255}));
    EXPECT_TRUE(outcome.warnings.empty());
  }
}

TEST(ImageWriter, WebpIsLosslessUnlessItHasAQuality) {
  Image image = noisy_picture();
  for (std::size_t at = 3; at < image.pixels.size(); at += 4) image.pixels[at] = image.pixels[at - 1];
  EXPECT_EQ(decoded(encoded(image, {ImageFormat::kWebp})).image, image);
  for (const ImageFormat format : {ImageFormat::kJpeg, ImageFormat::kWebp})
    EXPECT_LT(encoded(image, {format, 20}).size(), encoded(image, {format, 80}).size());
}

TEST(ImageWriter, JpegPutsThePictureOnWhite) {
  EXPECT_TRUE(
      near(decoded(encoded({1, 1, {0, 0, 0, 0}}, {ImageFormat::kJpeg})).at(0, 0), {255, 255, 255, 255}));
  EXPECT_TRUE(
      near(decoded(encoded({1, 1, {0, 0, 255, 51}}, {ImageFormat::kJpeg})).at(0, 0), {204, 204, 255, 255}));
}

TEST(ImageWriter, RowByRowGivesTheSamePicture) {
  const Image image = noisy_picture();
  for (const ImageFormat format : kAllFormats) {
    std::string bytes;
    const auto keep = [&](std::span<const std::uint8_t> more) {
      bytes += as_text(more);
      return Status();
    };
    ImageWriter writer = ImageWriter::create(keep, 64, 64, {format}).value();
    for (auto row = image.pixels.begin(); row != image.pixels.end(); row += 256)
      ASSERT_TRUE(writer.write({64, 1, {row, row + 256}}));
    ASSERT_TRUE(writer.finish());
    EXPECT_EQ(decoded(bytes).image, decoded(encoded(image, {format})).image) << to_string(format);
  }
}

TEST(ImageWriter, ASinksErrorIsPassedOn) {
  const auto full = [](std::span<const std::uint8_t> /*bytes*/) -> Status {
    return fail(ErrorCode::kIo, "full");
  };
  for (const ImageFormat format : kAllFormats) {
    ImageWriter writer = ImageWriter::create(full, 64, 64, {format}).value();
    std::ignore = writer.write(noisy_picture());
    EXPECT_EQ(writer.finish().error().message, "full");
  }
}

TEST(ImageWriter, RefusesWhatAFormatCannotHold) {
  for (const auto& [format, longest] :
       {std::pair(ImageFormat::kJpeg, 65'500U), {ImageFormat::kWebp, 16'383U}}) {
    const Image line = {longest, 1, std::vector<std::uint8_t>(longest * 4UZ)};
    EXPECT_EQ(decoded(encoded(line, {format})).image.width, longest);
    EXPECT_EQ(ImageWriter::create(ImageWriter::ByteSink(), 1, longest + 1, {format}).error().code,
              ErrorCode::kLimit);
    EXPECT_FALSE(encode_image(line, {format, 0}));
    EXPECT_FALSE(encode_image(line, {format, 101}));
  }
  EXPECT_FALSE(encode_image(noisy_picture(), {ImageFormat::kPng, 50}));
}

}  // namespace
}  // namespace druse::decoding
