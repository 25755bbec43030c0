// For each entry: drops it if an opaque draw hides it. Otherwise takes a slot in its tile's list, and room for
// its coverage.
// In: entries, placements, tiles.
// Out: entries, tiles, keys, and path_tiles, which now tell the scatter stage where to write.
// Invariant: the slots of a tile are filled without gaps, in no particular order.

#import "../elements.layout"
#import "../modules/atomic_tiles.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/threads.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_PATH_TILES) var<storage, read_write> path_tiles: array<PackedPathTile>;
@group(0) @binding(BINDING_ENTRIES) var<storage, read_write> entries: array<PackedEntry>;
@group(0) @binding(BINDING_KEYS) var<storage, read_write> keys: array<SortKey>;

fn admitted(listed: Entry) -> Entry {
  var entry = listed;
  let key = unpack_placement(placements[entry.draw]).key;
  let is_hidden = (entry.tile == NONE) | (key < atomicLoad(&tiles[select(entry.tile, 0u, entry.tile == NONE)].occluder));
  // Every thread takes part, so that the driver can merge their atomic additions.
  entry.coverage = allocate(POOL_SLICES, select(entry.slice_count, 0u, is_hidden | (entry.slice_count >= SLICES_FOR_CELLS)));
  if is_hidden {
    entry.tile = NONE;
    if entry.slice_count != 0u { path_tiles[entry.path_tile] = PackedPathTile(); }
    return entry;
  }

  entry.slot = atomicAdd(&tiles[entry.tile].command_count, 1u);
  keys[tiles[entry.tile].first_slot + entry.slot] = key;
  if entry.slice_count >= SLICES_FOR_CELLS { entry.coverage = allocate(POOL_CELLS, 1u); }
  if entry.slice_count != 0u { path_tiles[entry.path_tile] = PackedPathTile(entry.coverage, entry.slice_count); }
  return entry;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    entries[index] = pack_entry(admitted(unpack_entry(entries[index])));
  }
}
