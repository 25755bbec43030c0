#include "filter/turbulence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace druse::filter {
namespace {

using packed::kLatticeSize;

/// Filter Effects prescribes the Park-Miller generator, and this use of the seed:
/// https://www.w3.org/TR/filter-effects-1/#feTurbulenceElement
std::minstd_rand0 generator(std::int32_t seed) {
  constexpr std::int64_t kLargest = std::minstd_rand0::modulus - 1;
  const std::int64_t state = seed <= 0 ? -(seed % kLargest) + 1 : std::min<std::int64_t>(seed, kLargest);
  return std::minstd_rand0(static_cast<std::minstd_rand0::result_type>(state));
}

/// A random unit vector, as two snorm16 values.
std::uint32_t gradient(std::minstd_rand0& random) {
  const auto component = [&random] {
    return static_cast<double>(random() % (2 * kLatticeSize)) - kLatticeSize;
  };
  const double x = component();
  const double y = component();
  const double scale = 32767 / std::max(std::sqrt(x * x + y * y), 1.0);
  const auto snorm = [scale](double value) {
    return static_cast<std::uint32_t>(std::lround(value * scale)) & 0xFFFFU;
  };
  return snorm(x) | snorm(y) << 16U;
}

/// The nearest frequency, by ratio, at which a whole number of cells spans `length`.
double stitched(double frequency, double length) {
  if (frequency == 0) return 0;
  const double low = std::floor(length * frequency) / length;
  const double high = std::ceil(length * frequency) / length;
  return low > 0 && frequency / low < high / frequency ? low : high;
}

}  // namespace

std::uint32_t Lattices::find_or_add(std::int32_t seed, Quads& quads) {
  for (const auto& [known, position] : positions_) {
    if (known == seed) return position;
  }
  positions_.emplace_back(seed, quads.size());

  std::minstd_rand0 random = generator(seed);
  std::array<Quad, kLatticeSize> gradients{};
  for (std::size_t channel = 0; channel < 4; ++channel) {
    for (Quad& point : gradients) point[channel] = gradient(random);
  }
  std::array<std::uint32_t, kLatticeSize> selector{};
  std::iota(selector.begin(), selector.end(), 0);
  for (std::size_t i = kLatticeSize - 1; i > 0; --i)
    std::swap(selector[i], selector[random() % kLatticeSize]);

  quads.add_list(kLatticeSize, [&](std::size_t i) { return selector[i]; });
  // The second look-up through the selector is done here, once.
  for (const std::uint32_t index : selector) quads.data().push_back(gradients[index]);
  return positions_.back().second;
}

void add_turbulence(const op::Turbulence& operation, const FilterSpace& space, const PixelRect& area,
                    std::uint32_t lattice, Quads& quads) {
  const fe::Turbulence& turbulence = *operation.turbulence;
  const Rect& tile = operation.subregion;
  Point frequency = turbulence.base_frequency;
  if (turbulence.stitch_tiles)
    frequency = {stitched(frequency.x, tile.width), stitched(frequency.y, tile.height)};
  const Point step = {frequency.x / space.scale.x, frequency.y / space.scale.y};
  const Point origin = {(area.left - space.offset.x) * step.x, (area.top - space.offset.y) * step.y};
  // Whole periods of the lattice are taken off, so that f32 stays exact far from the origin.
  const auto periods = [](double value) { return std::floor(value / kLatticeSize) * kLatticeSize; };
  const Point whole = {periods(origin.x), periods(origin.y)};

  const Point cells = {std::round(tile.width * frequency.x), std::round(tile.height * frequency.y)};
  quads.add_record(
      packed::TurbulenceParameters{.lattice = lattice,
                                   .octaves = std::min(turbulence.octaves, kMostOctaves),
                                   .fractal_noise = turbulence.fractal_noise,
                                   .stitch_tiles = turbulence.stitch_tiles,
                                   .origin = floats(origin.x - whole.x, origin.y - whole.y),
                                   .pixel_size = floats(step.x, step.y),
                                   .stitch = {floor_pixel(tile.x * frequency.x - whole.x + cells.x),
                                              floor_pixel(tile.y * frequency.y - whole.y + cells.y),
                                              floor_pixel(cells.x), floor_pixel(cells.y)}});
}

}  // namespace druse::filter
