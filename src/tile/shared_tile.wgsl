// Tile, for the stages in which many threads count into one.
struct SharedTile {
  entry_count: atomic<u32>,
  occluder: atomic<u32>,
  layer_depth: atomic<u32>,
  layered_count: atomic<u32>,
  first_slot: u32,
  command_count: atomic<u32>,
  first_spill: u32,
  first_bundle: u32,
}

@group(0) @binding(14) var<storage, read_write> tiles: array<SharedTile>;

// An opaque entry that covers its tile outside any layer hides all before it.
fn count_entry(tile: u32, hides: bool, key: u32) {
  atomicAdd(&tiles[tile].entry_count, 1u);
  if hides { atomicMax(&tiles[tile].occluder, key); }
}
