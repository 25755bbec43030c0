#include <avif/avif_cxx.h>

#include <algorithm>
#include <array>
#include <new>
#include <optional>
#include <utility>

#include "base/try.h"
#include "image/codecs.h"
#include "image/color_space.h"
#include "image/exif.h"

namespace druse::image {
namespace {

/// `irot` turns anticlockwise, and then `imir` mirrors. As in browsers, the file's EXIF block has no say.
std::uint32_t exif_orientation(const avifImage& frame) {
  // By quarter turns: not mirrored, top and bottom exchanged, left and right exchanged.
  constexpr std::array<std::array<std::uint32_t, 3>, 4> kOrientations = {
      {{1, 4, 2}, {8, 5, 7}, {3, 2, 4}, {6, 7, 5}}};
  const unsigned turns = (frame.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? frame.irot.angle % 4 : 0;
  const unsigned mirror = (frame.transformFlags & AVIF_TRANSFORM_IMIR) != 0 ? 1 + frame.imir.axis % 2 : 0;
  return kOrientations[turns][mirror];
}

/// As in Chromium, a clean aperture counts only if it starts at the corner, where it removes padding.
void crop_to_aperture(Image& image, const avifImage& frame) {
  avifCropRect crop = {};
  avifDiagnostics diagnostics = {};
  if ((frame.transformFlags & AVIF_TRANSFORM_CLAP) == 0 ||
      avifCropRectFromCleanApertureBox(&crop, &frame.clap, image.width, image.height, &diagnostics) == 0 ||
      crop.x != 0 || crop.y != 0) {
    return;
  }
  const std::size_t row_bytes = std::size_t{crop.width} * 4;
  for (std::size_t y = 1; y < crop.height && crop.width != image.width; ++y)
    std::copy_n(&image.pixels[y * image.width * 4], row_bytes, &image.pixels[y * row_bytes]);
  image.pixels.resize(row_bytes * crop.height);
  image.width = crop.width;
  image.height = crop.height;
}

Status convert_frame(const avifImage& frame, Decoded& decoded) {
  std::optional<ColorSpace> space = ColorSpace{{frame.icc.data, frame.icc.size}};
  if (frame.icc.size == 0)
    space = ColorSpace::from_cicp(frame.colorPrimaries, frame.transferCharacteristics, {});
  if (!space) {
    decoded.warnings.push_back(ignored_color_space("its transfer function is not supported"));
    space.emplace();
  }
  Image& image = decoded.image;
  std::vector<std::uint16_t> deep(frame.depth > 8 && !space->is_srgb() ? image.pixels.size() : 0);
  avifRGBImage rgba = {};
  avifRGBImageSetDefaults(&rgba, &frame);
  rgba.depth = deep.empty() ? 8 : 16;
  rgba.pixels = deep.empty() ? image.pixels.data() : reinterpret_cast<std::uint8_t*>(deep.data());
  rgba.rowBytes = image.width * avifRGBImagePixelSize(&rgba);
  if (const avifResult result = avifImageYUVToRGB(&frame, &rgba); result != AVIF_RESULT_OK)
    return damaged("AVIF", avifResultToString(result));
  const bool is_gray = frame.yuvFormat == AVIF_PIXEL_FORMAT_YUV400;
  convert_to_srgb(decoded, *space, is_gray ? Samples::kGrayAlpha : Samples::kRgba, deep);
  return {};
}

}  // namespace

bool is_avif(Bytes bytes) {
  const avifROData data = {bytes.data(), bytes.size()};
  return avifPeekCompatibleFileType(&data) != 0;
}

Result<Decoded> decode_avif(Bytes bytes, Allowance& pixels) {
  const avif::DecoderPtr decoder(avifDecoderCreate());
  if (!decoder) throw std::bad_alloc();
  decoder->strictFlags = AVIF_STRICT_DISABLED;  // Early encoders left out boxes that browsers do without.
  decoder->ignoreExif = AVIF_TRUE;
  decoder->ignoreXMP = AVIF_TRUE;
  avifResult result = avifDecoderSetIOMemory(decoder.get(), bytes.data(), bytes.size());
  if (result == AVIF_RESULT_OK) result = avifDecoderParse(decoder.get());
  if (result != AVIF_RESULT_OK) return damaged("AVIF", avifResultToString(result));

  const avifImage& frame = *decoder->image;
  Result<Decoded> decoded = allocate(frame.width, frame.height, pixels);
  DRUSE_TRY(decoded);
  decoded->had_costly_setup = true;
  Image& image = decoded->image;
  // The AV1 stream states a size of its own, which may be padded but must not escape the limit.
  constexpr std::uint32_t kPaddingPx = 128;
  decoder->imageSizeLimit =
      std::min(decoder->imageSizeLimit, 2 * (image.width + kPaddingPx) * (image.height + kPaddingPx));
  result = avifDecoderNextImage(decoder.get());
  if (result != AVIF_RESULT_OK) return damaged("AVIF", avifResultToString(result));
  if (frame.width != image.width || frame.height != image.height)
    return damaged("AVIF", "its frame is not of the size that it states");

  DRUSE_TRY(convert_frame(frame, *decoded));
  crop_to_aperture(image, frame);
  image = upright(std::move(image), exif_orientation(frame));
  return decoded;
}

}  // namespace druse::image
