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

const THREADS_PER_TILE = 64u;

// An element of the spill pool: a bundle's pixels, with four to each thread. A layer that waits for those
// inside it to finish takes two, the second for each thread's state.
struct Block {
  tile: u32,
  is_drawn: u32,
  red_green: array<vec4u, THREADS_PER_TILE>,
  blue_alpha: array<vec4u, THREADS_PER_TILE>,
}

const BLOCKS_PER_LAYER = 2u;
