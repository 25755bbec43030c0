// The input is an image file of any format.

#include "druse/image.h"

#include <vector>

#include "base/file.h"
#include "checks.h"
#include "targets.h"

namespace druse::fuzz {

void image(std::string_view input) {
  constexpr std::uint64_t kMaxPixels = 100'000;
  std::vector<Warning> warnings;
  const Result<Image> decoded = decode_image(as_bytes(input), kMaxPixels, &warnings);
  if (!decoded) {
    require(!decoded.error().message.empty(), "an error gives its cause");
    return;
  }
  const std::uint64_t pixels = std::uint64_t{decoded->width} * decoded->height;
  require(pixels != 0 && pixels <= kMaxPixels, "an image has pixels, within the limit");
  require(decoded->pixels.size() == 4 * pixels, "an image has four bytes a pixel");
}

}  // namespace druse::fuzz
