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
  unused: u32,
}

// A tile's list is sorted in runs of this length, which are then merged. That takes time n^1.5.
fn run_length(count: u32) -> u32 { return max(96u, 4u << (firstLeadingBit(count | 1u) / 2u)); }
