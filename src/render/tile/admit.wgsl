// For each entry that is not hidden: takes a slot in its tile's list, and room for its coverage.
// In: placements. Out: entries, tiles, keys, and path_tiles, which now tell scatter where to write.

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(6) var<storage, read> placements: array<Placement>;
@group(0) @binding(12) var<storage, read_write> path_tiles: array<vec2u>;
@group(0) @binding(13) var<storage, read_write> entries: array<Entry>;
@group(0) @binding(15) var<storage, read_write> keys: array<u32>;

fn admit(index: u32) {
  let entry = entries[index];
  let key = placements[entry.draw].key;
  let is_hidden = (entry.tile == NONE) | (key < atomicLoad(&tiles[select(entry.tile, 0u, entry.tile == NONE)].occluder));
  // Every thread takes part, so that the additions can be joined.
  var coverage = allocate(POOL_PIECES, select(entry.piece_count, 0u, is_hidden | (entry.piece_count >= config.cell_threshold)));
  if is_hidden {
    entries[index].tile = NONE;
    if entry.piece_count != 0u { path_tiles[entry.path_tile] = vec2u(); }
    return;
  }

  let slot = atomicAdd(&tiles[entry.tile].command_count, 1u);
  keys[tiles[entry.tile].first_slot + slot] = key;
  entries[index].slot = slot;
  if entry.piece_count == 0u { return; }
  if entry.piece_count >= config.cell_threshold { coverage = allocate(POOL_CELLS, 1u); }
  entries[index].coverage = coverage;
  path_tiles[entry.path_tile] = vec2u(coverage, entry.piece_count);
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) { admit(index); }
}
