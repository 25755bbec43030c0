#pragma once

#include <cstdint>
#include <vector>

#include "druse/renderer.h"
#include "tile/scratch.h"

namespace druse::tile {

/// The load of each of the `tiles` tiles in the window of the last pass that used `scratch`, row by row.
/// That pass must not have overflowed.
[[nodiscard]] Result<std::vector<TileLoad>> survey(gpu::Context& context, const Scratch& scratch,
                                                   std::uint32_t tiles);

}  // namespace druse::tile
