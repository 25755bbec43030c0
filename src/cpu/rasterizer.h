#pragma once

// From one draw's lines to its coverage in one band. Lines are cut into *pieces*, each within a tile. A piece
// adds to its tile's exact area and to the winding numbers at its samples, and what it leaves to the right is
// carried along the strip. Tiles without a piece are wholly inside or outside, and cost nothing. All sums are
// of integers, so neither the order of lines nor the window changes a pixel.

#include <array>
#include <cstdint>
#include <span>

#include "cpu/memory.h"
#include "cpu/placement.h"
#include "cpu/tile_sums.h"
#include "cpu/wide_windings.h"

namespace druse::cpu {

/// Part of one band, in a surface's pixels. It starts at a block.
struct BandWindow {
  std::int32_t left = 0;
  std::int32_t right = 0;
  std::int32_t top = 0;

  std::int32_t block_count() const { return blocks_for(right - left); }
};

/// What a draw covers of one block.
struct BlockCoverage {
  std::uint16_t block = 0;  ///< Counted from the window's left.
  TileMask edges = 0;       ///< The tiles whose coverage is stored.
  TileMask solid = 0;
  std::uint32_t first_tile = 0;  ///< Among Rasterizer::coverage.
};

/// For each pixel of a tile, its coverage. A seamless draw follows that with another, of the samples that are
/// inside.
struct alignas(32) TileCoverage {
  std::array<std::uint16_t, kTilePixels> values;
};

inline constexpr std::int32_t kSamplesPerPixel = 15;
inline constexpr std::uint32_t kAllSamples = (1U << kSamplesPerPixel) - 1;

/// One thread's state. Between draws `slots`, `crowd_slots` and `touched` are all zero.
struct Rasterizer {
  struct Slot {
    std::uint16_t index = 0;   ///< In `sums`.
    std::uint16_t pieces = 0;  ///< Since its WideWindings last caught up.
  };

  /// The widest BandWindow.
  static constexpr std::int32_t kMostBlocks = 256;

  explicit Rasterizer(Memory& memory) : sums(memory), crowds(memory), blocks(memory), coverage(memory) {}

  // Block 0 of these stands for all that is left of the window.
  std::array<Slot, (kMostBlocks + 1UZ) * kBlockTiles> slots = {};
  /// For each crowded tile, one more than its index in `crowds`.
  std::array<std::uint16_t, (kMostBlocks + 1UZ) * kBlockTiles> crowd_slots = {};
  std::array<TileMask, kMostBlocks + 1> touched = {};
  Buffer<TileSums> sums;  ///< The first stays zero.
  Buffer<WideWindings> crowds;
  std::uint32_t last_slot = 0;
  std::uint32_t least_tile = UINT32_MAX;
  std::uint32_t greatest_tile = 0;

  std::uint64_t piece_count = 0;  ///< A running total.
  /// Unless null, it counts each piece once for each row of pixels, by the blocks of the window.
  std::uint32_t* slices_by_block = nullptr;

  Buffer<BlockCoverage> blocks;   ///< Of the last draw.
  Buffer<TileCoverage> coverage;  ///< Each draw appends to it.
};

/// Adds runs of one draw. With `is_last` it then fills `blocks`.
using Rasterize = void (*)(Rasterizer& state, const Placement& draw, const BandWindow& window,
                           std::span<const BandEntry> runs, bool is_last);
/// The one for this processor.
Rasterize choose_rasterize();

}  // namespace druse::cpu
