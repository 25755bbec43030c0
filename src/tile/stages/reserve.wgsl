// For each tile: reserves its list, its bundles, and room for the layers that will not fit in registers.
// In: tiles.
// Out: tiles, spill.
// Invariant: the room is for all of the tile's entries, so it is enough whichever of them turn out to be hidden.

#import "../elements.layout"
#import "../modules/counters.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/threads.wgsl"
#import "../modules/tile.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(BINDING_TILES) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(BINDING_SPILL) var<storage, read_write> spill: array<SpillBlock>;

fn reserve(index: u32) {
  let tile = tiles[index];
  tiles[index].first_slot = atomicAdd(&counters.open[COUNT_SLOTS - FIRST_OPEN_POOL], tile.entry_count);
  let layer_blocks = BLOCKS_PER_LAYER * (max(min(tile.layer_depth, tile.layered_count), STACK_DEPTH) - STACK_DEPTH);
  let blocks = layer_blocks + bundle_count(tile, tile.entry_count);
  if blocks == 0u { return; }
  // Sorting a long list takes more for each entry, and so does closing layers that nest deep.
  let sorting = 4u * (run_length(tile.entry_count) - run_length(0u));
  if !count_work(f32(tile.entry_count) * f32(sorting) + f32(tile.layered_count) * f32(tile.layer_depth) * 64.0) { return; }
  let first = allocate(POOL_SPILL, blocks);
  if first == NONE { return; }
  tiles[index].first_spill = first;
  tiles[index].first_bundle = first + layer_blocks;
  for (var block = first; block < first + blocks; block++) { spill[block].tile = index; }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if is_halted() { return; }
  for (var index = thread.id.x; index < window_tile_count(); index += stride(thread)) { reserve(index); }
}
