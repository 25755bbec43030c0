// For each entry: drops it if an opaque draw hides it. Otherwise takes a slot in its tile's list, and room for
// its slices and their coverage.
// In: entries, placements, tiles.
// Out: entries, tiles, keys, raster_jobs, and path_tiles, which now tell the scatter stage where to write.
// Invariant: the slots of a tile are filled without gaps, in no particular order.

#import "../elements.layout"
#import "../modules/atomic_tiles.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/threads.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_PATH_TILES) var<storage, read_write> path_tiles: array<PackedPathTile>;
@group(0) @binding(BINDING_ENTRIES) var<storage, read_write> entries: array<PackedEntry>;
@group(0) @binding(BINDING_KEYS) var<storage, read_write> keys: array<SortKey>;
@group(0) @binding(BINDING_RASTER_JOBS) var<storage, read_write> raster_jobs: array<PackedRasterJob>;

fn admitted(listed: Entry) -> Entry {
  var entry = listed;
  let placement = unpack_placement(placements[entry.draw]);
  let is_hidden = (entry.tile == NONE) | (placement.key < atomicLoad(&tiles[select(entry.tile, 0u, entry.tile == NONE)].occluder));
  let has_job = !is_hidden & (entry.slice_count != 0u);
  let has_cells = entry.slice_count >= SLICES_FOR_CELLS;
  let rows = rows_in_tile(placement, window_position(entry.tile).y);
  let room = max(select(entry.slice_count, 0u, has_cells), room_for_coverage(rows, placement.flags));
  // Every thread takes part, so that the driver can merge their atomic additions.
  let job = allocate(POOL_RASTER_JOBS, u32(has_job));
  entry.first_slice = allocate(POOL_SLICES, select(0u, room, has_job));
  if is_hidden {
    entry.tile = NONE;
    if entry.slice_count != 0u { path_tiles[entry.path_tile] = PackedPathTile(); }
    return entry;
  }

  entry.slot = atomicAdd(&tiles[entry.tile].command_count, 1u);
  keys[tiles[entry.tile].first_slot + entry.slot] = placement.key;
  if !has_job { return entry; }
  var destination = entry.first_slice;
  if has_cells {
    destination = allocate(POOL_CELLS, 1u);
    // No pool counts these slices, and each adds to every word of a cell.
    count_work(f32(CELL_WORDS) * f32(entry.slice_count));
  }
  path_tiles[entry.path_tile] = PackedPathTile(destination, entry.slice_count);
  if job != NONE {
    raster_jobs[job] = pack_raster_job(RasterJob(entry.first_slice, entry.slice_count, destination, rows, entry.backdrop, placement.flags));
  }
  return entry;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    entries[index] = pack_entry(admitted(unpack_entry(entries[index])));
  }
}
