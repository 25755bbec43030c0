// For each entry that is not hidden: takes a slot in its tile's list, and room for its coverage.
// In: placements. Out: entries, tiles, keys, and path_tiles, which now tell scatter where to write.

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(6) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(12) var<storage, read_write> path_tiles: array<vec2u>;
@group(0) @binding(13) var<storage, read_write> entries: array<PackedEntry>;
@group(0) @binding(15) var<storage, read_write> keys: array<u32>;

fn admitted(listed: Entry) -> Entry {
  var entry = listed;
  let key = unpack_placement(placements[entry.draw]).key;
  let is_hidden = (entry.tile == NONE) | (key < atomicLoad(&tiles[select(entry.tile, 0u, entry.tile == NONE)].occluder));
  // Every thread takes part, so that the additions can be joined.
  entry.coverage = allocate(POOL_SLICES, select(entry.slice_count, 0u, is_hidden | (entry.slice_count >= SLICES_FOR_CELLS)));
  if is_hidden {
    entry.tile = NONE;
    if entry.slice_count != 0u { path_tiles[entry.path_tile] = vec2u(); }
    return entry;
  }

  entry.slot = atomicAdd(&tiles[entry.tile].command_count, 1u);
  keys[tiles[entry.tile].first_slot + entry.slot] = key;
  if entry.slice_count >= SLICES_FOR_CELLS { entry.coverage = allocate(POOL_CELLS, 1u); }
  if entry.slice_count != 0u { path_tiles[entry.path_tile] = vec2u(entry.coverage, entry.slice_count); }
  return entry;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    entries[index] = pack_entry(admitted(unpack_entry(entries[index])));
  }
}
