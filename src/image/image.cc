#include "druse/image.h"

#include "base/file.h"
#include "base/format.h"
#include "base/try.h"
#include "image/codecs.h"

namespace druse {

Result<Image> image::allocate(std::uint32_t width, std::uint32_t height, Allowance& pixels) {
  const std::uint64_t pixel_count = std::uint64_t{width} * height;
  if (pixel_count == 0) return fail(ErrorCode::kParse, "the image has no pixels");
  if (const std::uint64_t max_pixels = pixels.left(); !pixels.spend(pixel_count)) {
    return fail(ErrorCode::kLimit,
                formatted("the image is {}x{}, past the limit of {} pixels", width, height, max_pixels));
  }
  return Image{width, height, std::vector<std::uint8_t>(pixel_count * 4)};
}

std::unexpected<Error> image::damaged(std::string_view format, std::string_view cause) {
  return fail(ErrorCode::kParse, formatted("the {} image is damaged: {}", format, cause));
}

Result<Image> image::decode(Bytes bytes, Allowance& pixels) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\x89PNG")) return decode_png(bytes, pixels);
  if (text.starts_with("\xff\xd8\xff")) return decode_jpeg(bytes, pixels);
  if (text.starts_with("RIFF")) return decode_webp(bytes, pixels);
  if (text.starts_with("GIF8")) return decode_gif(bytes, pixels);
  return fail(ErrorCode::kUnsupported, "the data is not a PNG, JPEG, WebP or GIF image");
}

Result<Image> decode_image(std::span<const std::uint8_t> bytes, std::uint64_t max_pixels) {
  Allowance pixels(max_pixels);
  return image::decode(bytes, pixels);
}

}  // namespace druse
