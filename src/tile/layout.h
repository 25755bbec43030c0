#pragma once

// What the CPU knows of the tile pipeline's buffers. pass.layout defines them.

#include <cstdint>

#include "resident/records.h"
#include "tile/pass.layout.h"

namespace druse::tile {

constexpr std::uint32_t tiles_for(std::uint32_t pixels) { return (pixels + kTileSize - 1) / kTileSize; }

constexpr std::uint32_t tile_count(const Window& window) {
  return (window[2] - window[0]) * (window[3] - window[1]);
}

}  // namespace druse::tile
