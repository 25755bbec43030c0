#include <png.h>

#include <algorithm>
#include <memory>

#include "base/file.h"
#include "base/try.h"
#include "image/codecs.h"
#include "image/exif.h"

namespace druse {
namespace {

Bytes find_exif(Bytes png) {
  constexpr std::size_t kSignatureBytes = 8;
  constexpr std::size_t kFrameBytes = 12;  // A chunk's length, type and checksum.
  for (std::size_t at = kSignatureBytes; at + kFrameBytes <= png.size();) {
    const std::size_t size = std::min<std::size_t>(read_number(png, at, 4), png.size() - at - kFrameBytes);
    if (as_text(png.subspan(at + 4, 4)) == "eXIf") return png.subspan(at + 8, size);
    at += size + kFrameBytes;
  }
  return {};
}

}  // namespace

Result<Image> image::decode_png(Bytes bytes, Allowance& pixels) {
  png_image png = {.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> release(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0)
    return damaged("PNG", png.message);
  auto image = allocate(png.width, png.height, pixels);
  DRUSE_TRY(image);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // Otherwise libpng takes 16-bit samples as linear.
  if (png_image_finish_read(&png, nullptr, image->pixels.data(), 0, nullptr) == 0)
    return damaged("PNG", png.message);
  return upright(std::move(*image), find_exif(bytes));
}

}  // namespace druse
