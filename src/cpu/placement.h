#pragma once

#include <array>
#include <cstdint>

#include "cpu/block.h"
#include "cpu/paint.h"

namespace druse::cpu {

/// A draw as one pass sees it.
struct Placement {
  /// From its polylines to the surface, less `origin`: a to f, in units of 1/256 px.
  std::array<float, 6> to_subpixels = {};
  /// The whole pixel at its origin. Points are rounded from there, and so alike in every tile of a map.
  std::array<std::int32_t, 2> origin = {};
  /// The pixels of the window that it can reach.
  std::int32_t left = 0;
  std::int32_t top = 0;
  std::int32_t right = 0;
  std::int32_t bottom = 0;

  FixedColor color;
  const PlacedPaint* paint = nullptr;
  std::uint32_t layer = 0;
  bool is_even_odd : 1 = false;
  bool is_crisp : 1 = false;
  bool is_clip : 1 = false;
  bool is_seamless : 1 = false;
  bool is_opaque : 1 = false;
  bool is_stroke : 1 = false;
};

/// A run of a draw's polylines that reaches one band.
struct BandEntry {
  const float* xs = nullptr;  ///< Its y coordinates follow these.
  std::uint32_t point_count = 0;
  std::uint32_t placement = 0;
};

}  // namespace druse::cpu
