#include <avif/avif_cxx.h>

#include <functional>

#include "image/decoding.h"

namespace druse::decoding {
namespace {

constexpr std::array<Rgba, 4> kAvifQuarters = {
    {{200, 80, 70, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}};

/// 16 x 8 px in those quarters, with whatever `describe` sets.
std::string avif_file(const std::function<void(avifImage&)>& describe, int alpha = 255) {
  const avif::ImagePtr image(avifImageCreate(16, 8, 8, AVIF_PIXEL_FORMAT_YUV444));
  describe(*image);
  std::vector<std::uint8_t> pixels;
  for (std::size_t index = 0; index < 128; ++index) {
    const Rgba& color = kAvifQuarters[index / 64 * 2 + index % 16 / 8];
    for (const int sample : {color[0], color[1], color[2], alpha}) pixels.push_back(sample);
  }
  avifRGBImage rgba = {};
  avifRGBImageSetDefaults(&rgba, image.get());
  rgba.depth = 8;
  rgba.pixels = pixels.data();
  rgba.rowBytes = 16 * 4;
  EXPECT_EQ(avifImageRGBToYUV(image.get(), &rgba), AVIF_RESULT_OK);

  const avif::EncoderPtr encoder(avifEncoderCreate());
  encoder->quality = encoder->qualityAlpha = AVIF_QUALITY_LOSSLESS;
  encoder->speed = AVIF_SPEED_FASTEST;
  avifRWData encoded = {};
  EXPECT_EQ(avifEncoderWrite(encoder.get(), image.get(), &encoded), AVIF_RESULT_OK);
  std::string bytes(as_text({encoded.data, encoded.size}));
  avifRWDataFree(&encoded);
  return bytes;
}

TEST(Avif, EachDepthRangeAndMatrixGivesTheColours) {
  for (const std::uint32_t depth : {8, 10, 12}) {
    const Outcome outcome = decoded(avif_file([&](avifImage& image) {
      image.depth = depth;
      if (depth != 10) return;
      image.yuvFormat = AVIF_PIXEL_FORMAT_YUV420;
      image.yuvRange = AVIF_RANGE_LIMITED;
      image.matrixCoefficients = AVIF_MATRIX_COEFFICIENTS_BT709;
    }));
    for (std::size_t quarter = 0; quarter < 4; ++quarter)
      EXPECT_TRUE(near(outcome.at(quarter % 2 * 15, quarter / 2 * 7), kAvifQuarters[quarter])) << depth;
  }
}

TEST(Avif, AlphaComesOutStraight) {
  for (const avifBool premultiplied : {AVIF_FALSE, AVIF_TRUE}) {
    const auto describe = [&](avifImage& image) { image.alphaPremultiplied = premultiplied; };
    EXPECT_TRUE(near(decoded(avif_file(describe, 128)).at(0, 0), {200, 80, 70, 128}, 2));
  }
}

TEST(Avif, ColoursAreConvertedByCodePointsOrByAProfile) {
  const std::string profile = file("color_spaces/p3.icc");
  const auto by_code_points = [](avifImage& image) {
    image.depth = 10;
    image.colorPrimaries = AVIF_COLOR_PRIMARIES_SMPTE432;
  };
  const auto by_profile = [&](avifImage& image) {
    image.depth = 12;
    EXPECT_EQ(avifImageSetProfileICC(&image, as_bytes(profile).data(), profile.size()), AVIF_RESULT_OK);
  };
  EXPECT_TRUE(near(decoded(avif_file(by_code_points, 128)).at(0, 0), {216, 69, 63, 128}));
  EXPECT_TRUE(near(decoded(avif_file(by_profile)).at(0, 0), {216, 69, 63, 255}));
  const auto logarithmic = [](avifImage& image) {
    image.transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_LOG100;
  };
  EXPECT_EQ(decoded(avif_file(logarithmic)).warnings.size(), 1U);
}

TEST(Avif, IsTurnedAnticlockwiseAndThenMirrored) {
  // The quarters at the top left, top right, bottom left and bottom right.
  std::array<std::size_t, 4> turned = {0, 1, 2, 3};
  for (std::uint8_t turns = 0; turns < 4; ++turns, turned = {turned[1], turned[3], turned[0], turned[2]}) {
    for (const std::size_t flip : {0, 2, 1}) {
      const Outcome outcome = decoded(avif_file([&](avifImage& image) {
        image.transformFlags = AVIF_TRANSFORM_IROT | (flip != 0 ? AVIF_TRANSFORM_IMIR : AVIF_TRANSFORM_NONE);
        image.irot.angle = turns;
        image.imir.axis = flip == 1 ? 1 : 0;
      }));
      const Image& image = outcome.image;
      EXPECT_EQ(image.width, turns % 2 == 0 ? 16U : 8U);
      for (std::size_t corner = 0; corner < 4; ++corner) {
        EXPECT_TRUE(near(outcome.at(corner % 2 * (image.width - 1), corner / 2 * (image.height - 1)),
                         kAvifQuarters[turned[corner ^ flip]]));
      }
    }
  }
}

TEST(Avif, ACleanApertureAtTheCornerCrops) {
  const Outcome outcome = decoded(avif_file([](avifImage& image) {
    const avifCropRect crop = {0, 0, 6, 7};
    avifDiagnostics diagnostics = {};
    EXPECT_TRUE(avifCleanApertureBoxFromCropRect(&image.clap, &crop, 16, 8, &diagnostics));
    image.transformFlags = AVIF_TRANSFORM_CLAP;
  }));
  EXPECT_EQ(std::pair(outcome.image.width, outcome.image.height), std::pair(6U, 7U));
  EXPECT_TRUE(near(outcome.at(5, 3), kAvifQuarters[0]));
  EXPECT_TRUE(near(outcome.at(5, 6), kAvifQuarters[2]));
}

TEST(Avif, KeepsToTheLimitAndReportsACut) {
  const std::string bytes = avif_file([](avifImage& /*image*/) {});
  EXPECT_TRUE(decode_image(as_bytes(bytes), 128));
  EXPECT_EQ(decode_image(as_bytes(bytes), 127).error().code, ErrorCode::kLimit);
  EXPECT_EQ(decode_image(as_bytes(bytes).first(bytes.size() - 9)).error().code, ErrorCode::kParse);
}

}  // namespace
}  // namespace druse::decoding
