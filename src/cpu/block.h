#pragma once

// The units that the back end draws in. A *tile* is 4 x 4 px, and fills one vector of AVX-512, two of AVX2 or
// four of 128 bits. A *block* is 4 x 4 tiles, a *band* is a row of blocks, and a *strip* is a row of tiles.
// Pixels in a tile, and tiles in a block, are numbered row by row.

#include <cstdint>

#include "display/paint.h"
#include "druse/color.h"

namespace druse::cpu {

inline constexpr std::int32_t kTileSide = 4;
inline constexpr std::int32_t kTilePixels = kTileSide * kTileSide;
inline constexpr std::int32_t kBlockSide = 16;
inline constexpr std::int32_t kBlockTiles = 16;
inline constexpr std::int32_t kBlockPixels = kBlockSide * kBlockSide;
inline constexpr std::int32_t kStripsPerBand = kBlockSide / kTileSide;

/// A bit for each tile of a block.
using TileMask = std::uint16_t;
inline constexpr TileMask kAllTiles = 0xFFFF;

constexpr std::int32_t blocks_for(std::int32_t side_px) { return (side_px + kBlockSide - 1) / kBlockSide; }

/// Colours and coverage are fixed-point numbers with 15 bits of fraction, whose product is one instruction.
inline constexpr std::int32_t kOne = 0x7FFF;

/// A premultiplied colour, as two pairs of those. The second of a pair is in the high half.
struct FixedColor {
  static FixedColor of(Color color, float opacity = 1) {
    const float alpha = display::saturated(color.alpha) * display::saturated(opacity);
    const auto fixed = [alpha](float value) {
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround() is a call.
      return static_cast<std::uint32_t>(display::saturated(value) * alpha * kOne + 0.5F);
    };
    return {fixed(color.red) | fixed(color.blue) << 16U, fixed(color.green) | fixed(1) << 16U};
  }

  std::uint32_t red_blue = 0;
  std::uint32_t green_alpha = 0;

  FixedColor faded(float share) const {
    const auto pair = [share](std::uint32_t both) {
      const auto half = [share](std::uint32_t value) {
        return static_cast<std::uint32_t>(static_cast<float>(value) * share);
      };
      return half(both & 0xFFFFU) | half(both >> 16U) << 16U;
    };
    return {pair(red_blue), pair(green_alpha)};
  }
  constexpr std::uint32_t alpha() const { return green_alpha >> 16U; }
  constexpr bool is_opaque() const { return alpha() == kOne; }
};

inline constexpr Color kWhite = {1, 1, 1, 1};

}  // namespace druse::cpu
