#include "druse/image.h"

#include <algorithm>
#include <utility>

#include "base/file.h"
#include "base/format.h"
#include "base/try.h"
#include "image/codecs.h"

namespace druse {

Result<image::Decoded> image::allocate(std::uint32_t width, std::uint32_t height, Allowance& pixels) {
  const std::uint64_t pixel_count = std::uint64_t{width} * height;
  if (pixel_count == 0) return fail(ErrorCode::kParse, "the image has no pixels");
  if (const std::uint64_t max_pixels = pixels.left(); !pixels.spend(pixel_count)) {
    return fail(ErrorCode::kLimit,
                formatted("the image is {}x{}, past the limit of {} pixels", width, height, max_pixels));
  }
  // With no limit, a header can ask for more than a vector takes, which would not throw std::bad_alloc.
  if (pixel_count > PTRDIFF_MAX / 8)
    return fail(ErrorCode::kOutOfMemory, formatted("there is no room for a {}x{} image", width, height));
  return Decoded{{width, height, std::vector<std::uint8_t>(pixel_count * 4)}};
}

std::unexpected<Error> image::damaged(std::string_view format, std::string_view cause) {
  return fail(ErrorCode::kParse, formatted("the {} image is damaged: {}", format, cause));
}

Warning image::partly_decoded(std::string_view format, std::string_view cause) {
  return {.message = damaged(format, cause).error().message, .not_drawn = true};
}

namespace image {
namespace {

Result<Decoded> decode_by_signature(Bytes bytes, Allowance& pixels) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\x89PNG")) return decode_png(bytes, pixels);
  if (text.starts_with("\xff\xd8\xff")) return decode_jpeg(bytes, pixels);
  if (text.starts_with("RIFF")) return decode_webp(bytes, pixels);
  if (text.starts_with("GIF8")) return decode_gif(bytes, pixels);
  if (text.starts_with("BM")) return decode_bmp(bytes, pixels);
  if (is_avif(bytes)) return decode_avif(bytes, pixels);
  return fail(ErrorCode::kUnsupported, "the data is not a PNG, JPEG, WebP, AVIF, GIF or BMP image");
}

}  // namespace
}  // namespace image

Result<Image> image::decode(Bytes bytes, Allowance& pixels, std::vector<Warning>* warnings) {
  Result<Decoded> decoded = decode_by_signature(bytes, pixels);
  DRUSE_TRY(decoded);
  // Or a document of many tiny images could take minutes.
  constexpr std::uint64_t kPixelsPerSetup = 128UZ * 128;
  if (decoded->had_costly_setup) pixels.spend(kPixelsPerSetup);
  const std::vector<Warning>& found = decoded->warnings;
  if (warnings != nullptr) {
    warnings->insert(warnings->end(), found.begin(), found.end());
  } else if (const auto missing = std::ranges::find_if(found, &Warning::not_drawn); missing != found.end()) {
    return fail(ErrorCode::kParse, missing->message);
  }
  return std::move(decoded->image);
}

Result<Image> decode_image(std::span<const std::uint8_t> bytes, std::uint64_t max_pixels,
                           std::vector<Warning>* warnings) {
  Allowance pixels(max_pixels);
  return image::decode(bytes, pixels, warnings);
}

}  // namespace druse
