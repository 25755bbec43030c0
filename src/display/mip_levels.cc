#include "display/mip_levels.h"

#include <algorithm>
#include <cstring>

namespace druse::display {
namespace {

/// The three texels that texel `index` of the next level covers, and their shares. A level of odd size
/// is not quite halved, so that every level spans the same unit square.
struct Footprint {
  Footprint() = default;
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

  float mix(const auto& value_of) const {
    return shares[0] * value_of(0) + shares[1] * value_of(1) + shares[2] * value_of(2);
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
  const std::size_t count = std::size_t{image.width} * image.height;
  std::memcpy(level.data(), image.pixels.data(), count * sizeof(Texel));
  for (Texel& texel : level.first(count)) {
    for (std::size_t channel = 0; texel[3] != 255 && channel < 3; ++channel)
      texel[channel] = static_cast<std::uint8_t>((texel[channel] * texel[3] + 127) / 255);
  }
}

void reduce(std::span<const Texel> level, std::size_t width, std::size_t height, std::span<Texel> next) {
  // In strips, so that there is no memory to allocate. The filter is separable: down first, and then across.
  constexpr std::size_t kStripTexels = 512;
  std::array<Footprint, kStripTexels> columns;
  std::array<float, 4 * (2 * kStripTexels + 3)> sums;
  for (std::size_t first = 0; first < halved(width); first += kStripTexels) {
    const std::span strip = std::span(columns).first(std::min(kStripTexels, halved(width) - first));
    for (std::size_t x = first; Footprint& column : strip) column = {x++, width};
    const std::size_t left = strip.front().texels.front();
    const std::size_t channels = 4 * (strip.back().texels.back() + 1 - left);
    for (std::size_t y = 0; y < halved(height); ++y) {
      const Footprint rows(y, height);
      const auto row = [&](std::size_t tap) {
        return reinterpret_cast<const std::uint8_t*>(&level[rows.texels[tap] * width + left]);
      };
      const std::array<const std::uint8_t*, 3> from = {row(0), row(1), row(2)};
      for (std::size_t at = 0; at < channels; ++at)
        sums[at] = rows.mix([&](std::size_t tap) { return static_cast<float>(from[tap][at]); });
      std::ranges::transform(strip, &next[y * halved(width) + first], [&](const Footprint& column) {
        Texel mean;
        for (std::size_t channel = 0; channel < 4; ++channel) {
          const float value =
              column.mix([&](std::size_t tap) { return sums[4 * (column.texels[tap] - left) + channel]; });
          // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround() is a call.
          mean[channel] = static_cast<std::uint8_t>(value + 0.5F);
        }
        return mean;
      });
    }
  }
}

}  // namespace druse::display
