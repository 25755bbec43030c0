// A tile of the window, for the stages that only read it. The others have it with atomic members.
struct Tile {
  // Its entries before occlusion, and the key of the last opaque one that covers it.
  entry_count: u32,
  occluder: u32,
  // How deep its layers nest, and how many entries are in layers. Each bounds the stack's depth.
  layer_depth: u32,
  layered_count: u32,
  first_slot: u32,
  // Its entries after occlusion.
  command_count: u32,
  first_spill: u32,
  first_bundle: u32,
}

// A tile's list is sorted in runs of this length, which are then merged. That takes time n^1.5.
fn run_length(count: u32) -> u32 { return max(96u, 4u << (firstLeadingBit(count | 1u) / 2u)); }

// A frame takes as long as its busiest tile, so a long list is cut into bundles that are drawn side by side.
const MOST_UNBUNDLED = 24u;
fn bundle_shift(tile: Tile) -> u32 { return max(firstLeadingBit(tile.entry_count | 1u), 6u) / 2u; }
fn bundle_count(tile: Tile, commands: u32) -> u32 {
  return select(0u, ((commands - 1u) >> bundle_shift(tile)) + 1u, commands > MOST_UNBUNDLED);
}

// Four pixels of a layer that waits for those inside it to finish, or of a bundle. A block of the spill
// pool has one for each thread of a tile.
struct SavedLayer {
  red_green: vec4u,
  blue_alpha: vec4u,
  layer: u32,
  // For a bundle, 1 once it is drawn.
  masks_applied: u32,
  // In a block's first element: its tile.
  tile: u32,
}

const THREADS_PER_TILE = 64u;
