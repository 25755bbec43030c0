#include "display/mip_levels.h"

#include <algorithm>

namespace druse::display {
namespace {

/// The three texels that texel `index` of the next level covers, and their shares. A level of odd size
/// is not quite halved, so that every level spans the same unit square.
struct Footprint {
  Footprint(std::size_t index, std::size_t size) {
    const double step = static_cast<double>(size) / static_cast<double>(halved(size));
    const double begin = static_cast<double>(index) * step;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t texel = static_cast<std::size_t>(begin) + i;
      const auto edge = static_cast<double>(texel);
      texels[i] = std::min(texel, size - 1);
      shares[i] =
          static_cast<float>(std::max(std::min(edge + 1, begin + step) - std::max(edge, begin), 0.0) / step);
    }
  }

  std::array<std::size_t, 3> texels = {};
  std::array<float, 3> shares = {};
};

}  // namespace

std::size_t texels_with_mips(const Image& image) {
  std::size_t total = 1;
  for (std::size_t width = image.width, height = image.height; width * height > 1;
       width = halved(width), height = halved(height)) {
    total += width * height;
  }
  return total;
}

void premultiply(const Image& image, std::span<Texel> level) {
  const std::uint8_t* pixel = image.pixels.data();
  for (Texel& texel : level.first(std::size_t{image.width} * image.height)) {
    const std::uint8_t alpha = pixel[3];
    const auto channel = [&](std::size_t at) {
      return static_cast<std::uint8_t>((pixel[at] * alpha + 127) / 255);
    };
    texel = {channel(0), channel(1), channel(2), alpha};
    pixel += 4;
  }
}

void reduce(std::span<const Texel> level, std::size_t width, std::size_t height, std::span<Texel> next) {
  auto out = next.begin();
  for (std::size_t y = 0; y < halved(height); ++y) {
    const Footprint rows(y, height);
    for (std::size_t x = 0; x < halved(width); ++x) {
      const Footprint column(x, width);
      std::array<float, 4> sum = {0.5F, 0.5F, 0.5F, 0.5F};
      for (std::size_t tap = 0; tap < 9; ++tap) {
        const float share = rows.shares[tap / 3] * column.shares[tap % 3];
        if (share == 0) continue;
        const Texel& texel = level[rows.texels[tap / 3] * width + column.texels[tap % 3]];
        for (std::size_t channel = 0; channel < 4; ++channel)
          sum[channel] += share * static_cast<float>(texel[channel]);
      }
      std::ranges::transform(sum, (out++)->begin(),
                             [](float value) { return static_cast<std::uint8_t>(value); });
    }
  }
}

}  // namespace druse::display
