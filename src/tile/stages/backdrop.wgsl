// For each row of each draw's tiles: finds the backdrop, which is the winding number at a tile's top left
// corner, by a prefix sum of its changes. Makes an entry for each tile that the draw touches or covers.
// In: rows, placements, path_tiles.
// Out: entries, path_tiles for clips, and tiles for entries outside layers.
// Invariant: an entry with no slices covers its whole tile.

#import "../elements.layout"
#import "../modules/atomic_tiles.wgsl"
#import "../modules/boxes.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/threads.wgsl"
#import "../modules/tile.wgsl"
#import "../pass.layout"
#import "shaders/fill_rule.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_ENTRIES;

@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_ROWS) var<storage, read> rows: array<PackedRow>;
@group(0) @binding(BINDING_PATH_TILES) var<storage, read_write> path_tiles: array<CountedPathTile>;
@group(0) @binding(BINDING_ENTRIES) var<storage, read_write> entries: array<PackedEntry>;

fn sum_row(draw: u32, y: u32, lane: u32, shift: u32) {
  let placement = unpack_placement(placements[draw]);
  let box = unpack_box(placement.tiles);
  let row = path_tile_index(placement.first_path_tile, box, vec2u(box.x, y));
  let width = box.z - box.x;
  let share = ((width - 1u) >> shift) / 4u * 4u + 4u;
  let first = row + lane * share;
  let end = min(first + share, row + width);
  if first >= end { return; }

  var backdrop = 0;
  for (var index = row; index < first; index += 4u) {
    backdrop += path_tiles[index].backdrop_change + path_tiles[index + 1u].backdrop_change +
                path_tiles[index + 2u].backdrop_change + path_tiles[index + 3u].backdrop_change;
  }

  let row_start = window_index(vec2u(box.x, y));
  for (var index = first; index < end; index++) {
    let slice_count = path_tiles[index].slice_count;
    backdrop += path_tiles[index].backdrop_change;
    if slice_count == 0u && !is_inside(backdrop, placement.flags) { continue; }
    let entry = allocate(POOL_ENTRIES, 1u);
    if entry == NONE { continue; }
    let tile = row_start + index - row;
    entries[entry] = pack_entry(Entry(draw, tile, 0u, placement.layer, index, slice_count, backdrop, 0u));
    if has(placement.flags, DRAW_CLIP) { path_tiles[index].slice_count = select(CLIP_INSIDE, CLIP_PARTLY, slice_count != 0u); }
    if placement.layer == 0u { count_entry(tile, slice_count == 0u && has(placement.flags, DRAW_OPAQUE), placement.key); }
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ROWS);
  // Most rows are short and need only their first lane. First lanes are neighbouring threads, so that the driver
  // can merge their atomic additions.
  let shift = lane_shift(count, 4u * config.busy_threads);
  for (var index = thread.id.x; index < count << shift; index += stride(thread)) {
    let row = unpack_row(rows[index % count]);
    sum_row(row.draw, row.y, index / count, shift);
  }
}
