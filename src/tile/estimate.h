#pragma once

#include "druse/view.h"
#include "resident/residence.h"
#include "tile/layout.h"

namespace druse::tile {

/// A guess at what a pass will need of each pool, for a scene that has not been drawn yet. It takes time in
/// proportion to the nodes. Only speed depends on it: a pass that needs more is run again.
PoolSizes estimate_needs(const resident::Residence& residence, const View& view, const Window& window,
                         bool flattens_together);

}  // namespace druse::tile
