#pragma once

// The points of a pixel at which winding numbers are sampled: those of tile/modules/samples.wgsl. Sample j
// lies on scan line j of its row of pixels.

#include <array>
#include <cstdint>
#include <span>

#include "cpu/rasterizer.h"

namespace druse::cpu {

/// Where a piece crosses a scan line is worked out in 16 bits, in these units. The high byte then tells the
/// column.
inline constexpr std::int32_t kCrossingUnitsPerPixel = 8192;

/// Its arrays follow the lanes of ColumnWindings, or each pair of those.
struct alignas(kVectorBytes) SamplePattern {
  /// `xs` are in 1/256 px, as are the first scan line and the distance between them.
  constexpr SamplePattern(std::span<const double> xs, double first_y, double y_spacing)
      : first_line(static_cast<float>(first_y / 256)),
        line_spacing(static_cast<float>(y_spacing / 256)),
        count(static_cast<float>(xs.size())) {
    for (std::size_t lane = 0; lane < order.size(); ++lane) {
      const std::size_t sample = lane % 16;
      const double x = 2 + (sample < xs.size() ? xs[sample] / 256 : 0);
      order[lane] = static_cast<std::int8_t>(sample < xs.size() ? lane : INT8_MAX);
      (lane % 2 == 0 ? even_x : odd_x)[lane / 2] = static_cast<std::int16_t>(x * kCrossingUnitsPerPixel);
      even_sample[lane / 2] = static_cast<std::int16_t>(sample & ~1U);
      row[lane / 2] = static_cast<std::int16_t>(lane / 16);
    }
  }

  std::array<std::int8_t, 64> order = {};  ///< Rises down the tile. No piece reaches that of an unused lane.
  std::array<std::int16_t, 32> even_sample = {};
  std::array<std::int16_t, 32> row = {};
  /// The sample's x, and two pixels that centre the tile on 0.
  std::array<std::int16_t, 32> even_x = {};
  std::array<std::int16_t, 32> odd_x = {};
  float first_line;
  float line_spacing;
  float count;
};

/// An n-rooks pattern that reaches the pixel's borders, so that no sliver along one goes unseen.
inline constexpr SamplePattern kSmoothSamples = [] {
  constexpr double kSpacing = 255.0 / (kSamplesPerPixel - 1);
  constexpr std::uint64_t kColumns = 0x0e16b825c937a40d;
  std::array<double, kSamplesPerPixel> xs = {};
  for (std::size_t sample = 0; sample < xs.size(); ++sample)
    xs[sample] = 0.5 + static_cast<int>(0.25 + kSpacing * static_cast<double>(kColumns >> (4 * sample) & 15));
  return SamplePattern(xs, 0.25, kSpacing);
}();

/// Without anti-aliasing, the middle one is the pixel's sample point. The others bridge the gap that rounding
/// can leave between two shapes.
inline constexpr SamplePattern kCrispSamples(std::array{121.5, 123.5, 122.5}, 118.5, 1);

}  // namespace druse::cpu
