// The window's tiles, for the stages in which many threads count into one.

#import "../elements.layout"
#import "../pass.layout"

@group(0) @binding(BINDING_TILES) var<storage, read_write> tiles: array<AtomicTile>;

// An opaque entry that covers its tile outside any layer hides all that are painted before it.
fn count_entry(tile: u32, hides: bool, key: u32) {
  atomicAdd(&tiles[tile].entry_count, 1u);
  if hides { atomicMax(&tiles[tile].occluder, key); }
}
