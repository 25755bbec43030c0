#pragma once

// What the rasterizer adds up for a tile.

#include <array>
#include <cstdint>

#include "cpu/block.h"
#include "cpu/memory.h"

namespace druse::cpu {

/// Areas are in units of 2^-15 px.
inline constexpr std::int32_t kFullAreaShift = 15;
inline constexpr std::int32_t kFullArea = 1 << kFullAreaShift;

/// The winding numbers of a column of a tile: for each row its pixel's samples, and a byte that is not used.
using ColumnWindings = std::array<std::int8_t, 64>;

/// The sums of a tile's pieces.
struct alignas(kVectorBytes) TileSums {
  std::array<std::int32_t, kTilePixels> areas;
  std::array<ColumnWindings, kTileSide> windings;
  // What they add to the tiles on their right.
  std::array<std::int32_t, kTilePixels> carried_areas;
  ColumnWindings carried_windings;
};

/// What the tiles so far leave to the right, in one strip.
struct alignas(kVectorBytes) StripCarry {
  std::array<std::int32_t, kTilePixels> areas;
  ColumnWindings windings;
};

}  // namespace druse::cpu
