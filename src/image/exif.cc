#include "image/exif.h"

#include <algorithm>
#include <utility>

#include "base/file.h"

namespace druse::image {
namespace {

/// From 1 to 8 in a valid file, or 0 when there is none.
std::uint32_t orientation_of(Bytes exif) {
  constexpr std::uint32_t kOrientationTag = 0x112;
  constexpr std::size_t kEntryBytes = 12;
  const bool big_endian = as_text(exif).starts_with("MM");
  const std::size_t directory = read_number(exif, 4, 4, big_endian);
  const std::size_t count = read_number(exif, directory, 2, big_endian);
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t entry = directory + 2 + index * kEntryBytes;
    if (read_number(exif, entry, 2, big_endian) == kOrientationTag)
      return read_number(exif, entry + 8, 2, big_endian);
  }
  return 0;
}

}  // namespace

Image upright(Image image, Bytes exif) { return upright(std::move(image), orientation_of(exif)); }

Image upright(Image image, std::uint32_t orientation) {
  if (orientation < 2 || orientation > 8) return image;

  // Each orientation mirrors the stored columns, the stored rows, or both, and the last four transpose.
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool mirror_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool transpose = orientation >= 5;
  Image turned = {transpose ? image.height : image.width, transpose ? image.width : image.height,
                  std::vector<std::uint8_t>(image.pixels.size())};
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) {
      const std::size_t column = mirror_x ? image.width - 1 - x : x;
      const std::size_t row = mirror_y ? image.height - 1 - y : y;
      const std::size_t target = transpose ? column * turned.width + row : row * turned.width + column;
      std::copy_n(&image.pixels[(y * image.width + x) * 4], 4, &turned.pixels[target * 4]);
    }
  }
  return turned;
}

}  // namespace druse::image
