// For each tile: reserves its list, and room for the layers that will not fit in registers.
// In and out: tiles.

@group(0) @binding(14) var<storage, read_write> tiles: array<Tile>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if overflowed_before(POOL_SPILL) { return; }
  for (var index = thread.id.x; index < window_tile_count(); index += stride(thread)) {
    let tile = tiles[index];
    // Slots cannot run out: there are as many as entries.
    tiles[index].first_slot = atomicAdd(&counters[PASS_COUNTS + COUNT_SLOTS], tile.entry_count);
    let depth = min(tile.layer_depth, tile.layered_count);
    if depth > STACK_DEPTH { tiles[index].first_spill = allocate(POOL_SPILL, depth - STACK_DEPTH); }
  }
}
