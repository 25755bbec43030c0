#pragma once

#include "druse/renderer.h"
#include "render/resident/residence.h"
#include "render/tile/layout.h"

namespace druse::render::tile {

/// A guess at what a pass will need of each pool, for a scene that has not been drawn yet. It takes time in
/// proportion to the nodes. Only speed depends on it: a pass that needs more is run again.
PoolSizes estimate_needs(const Residence& residence, const View& view, const Window& window,
                         bool flattens_together);

}  // namespace druse::render::tile
