#pragma once

// The winding numbers of a *crowded* tile. The rasterizer sums windings in bytes, which wrap round. Two
// points of a tile differ by at most its number of pieces, so while those are few, a pixel's mean winding
// number tells what its bytes stand for. A tile with more pieces also has its sums here, in full.

#include <array>
#include <cstdint>

#include "cpu/tile_sums.h"

namespace druse::cpu {

/// A tile is crowded from this many pieces on. With one more vector of them, a sum still changes by under
/// 128.
inline constexpr std::uint16_t kCrowdedPieces = INT8_MAX - kTilePixels;

/// It follows the lanes of ColumnWindings.
using WideColumn = std::array<std::int32_t, std::tuple_size_v<ColumnWindings>>;

/// In full, what the tiles so far leave to the right.
WideColumn widen(const StripCarry& carry);

class WideWindings {
 public:
  /// Takes what the bytes have gained since the last call, which must be under 128 pieces ago.
  void catch_up(const TileSums& sums);
  /// Adds what is carried into the tile, and makes that what is carried out.
  void take_carry(WideColumn& carry);
  /// For sums that have taken the carry too. Where a pixel's samples are too far from its mean for a byte,
  /// this draws both together. That keeps which samples are inside, under either fill rule, and the
  /// regression on them does not depend on scale. Returns whether there was such a pixel.
  bool fit_into_bytes(TileSums& sums, int sample_count) const;

 private:
  std::array<WideColumn, kTileSide> windings_ = {};
  WideColumn carried_ = {};
};

}  // namespace druse::cpu
