// For each row of each draw's tiles: sums the backdrop, which is the winding at a tile's top left
// corner, and makes an entry for each tile that the draw touches or covers.
// In: rows, placements. Out: path_tiles, entries.

struct PathTile {
  piece_count: u32,
  backdrop: i32,
}

@group(0) @binding(6) var<storage, read> placements: array<Placement>;
@group(0) @binding(8) var<storage, read> rows: array<vec2u>;
@group(0) @binding(12) var<storage, read_write> path_tiles: array<PathTile>;
@group(0) @binding(13) var<storage, read_write> entries: array<Entry>;

fn sum_row(draw: u32, y: u32) {
  let placement = placements[draw];
  let box = unpack_box(placement.tiles);
  let first = path_tile_index(placement.first_path_tile, box, vec2u(box.x, y));
  let end = first + box.z - box.x;

  var backdrop = 0;
  var count = 0u;
  for (var index = first; index < end; index++) {
    let tile = path_tiles[index];
    backdrop += tile.backdrop;
    count += u32(tile.piece_count != 0u || is_inside(backdrop, placement.flags));
  }
  var entry = NONE;
  if count != 0u { entry = allocate(POOL_ENTRIES, count); }

  let first_tile = window_index(vec2u(box.x, y));
  backdrop = 0;
  for (var index = first; index < end; index++) {
    let tile = path_tiles[index];
    backdrop += tile.backdrop;
    // Only clips are looked up by position later.
    if has(placement.flags, DRAW_CLIP) { path_tiles[index].backdrop = backdrop; }
    if entry != NONE && (tile.piece_count != 0u || is_inside(backdrop, placement.flags)) {
      entries[entry] = Entry(draw, index, first_tile + index - first, placement.layer, tile.piece_count, backdrop, 0u, 0u);
      entry++;
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ROWS, POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    let row = rows[index];
    sum_row(row.x, row.y);
  }
}
