// For each row of each draw's tiles: sums the backdrop, which is the winding at a tile's top left
// corner, and makes an entry for each tile that the draw touches or covers.
// In: rows, placements. Out: entries, path_tiles for clips, and tiles for entries outside layers.

const FIRST_OPEN_POOL = POOL_ENTRIES;

struct PathTile {
  slice_count: u32,
  backdrop: i32,
}

@group(0) @binding(6) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(8) var<storage, read> rows: array<vec2u>;
@group(0) @binding(12) var<storage, read_write> path_tiles: array<PathTile>;
@group(0) @binding(13) var<storage, read_write> entries: array<PackedEntry>;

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
    backdrop += path_tiles[index].backdrop + path_tiles[index + 1u].backdrop + path_tiles[index + 2u].backdrop +
                path_tiles[index + 3u].backdrop;
  }

  let row_start = window_index(vec2u(box.x, y));
  for (var index = first; index < end; index++) {
    let slice_count = path_tiles[index].slice_count;
    backdrop += path_tiles[index].backdrop;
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
  // Most rows are short and need only their first lane. Those lie side by side, so that their additions can be joined.
  let shift = lane_shift(count, 4u * config.busy_threads);
  for (var index = thread.id.x; index < count << shift; index += stride(thread)) {
    let row = rows[index % count];
    sum_row(row.x, row.y, index / count, shift);
  }
}
