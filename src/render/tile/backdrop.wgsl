// For each row of each draw's tiles: sums the backdrop, which is the winding at a tile's top left
// corner, and makes an entry for each tile that the draw touches or covers.
// In: rows, placements. Out: entries, path_tiles for clips, and tiles for entries outside layers.

const FIRST_OPEN_POOL = POOL_ENTRIES;

struct PathTile {
  piece_count: u32,
  backdrop: i32,
}

@group(0) @binding(6) var<storage, read> placements: array<Placement>;
@group(0) @binding(8) var<storage, read> rows: array<vec2u>;
@group(0) @binding(12) var<storage, read_write> path_tiles: array<PathTile>;
@group(0) @binding(13) var<storage, read_write> entries: array<Entry>;

fn sum_row(draw: u32, y: u32, lanes: Lanes) {
  let placement = placements[draw];
  let box = unpack_box(placement.tiles);
  let row = path_tile_index(placement.first_path_tile, box, vec2u(box.x, y));
  let width = box.z - box.x;
  let share = ((width - 1u) >> lanes.shift) / 4u * 4u + 4u;
  let first = row + lanes.lane * share;
  let end = min(first + share, row + width);
  if first >= end { return; }

  var backdrop = 0;
  for (var index = row; index < first; index += 4u) {
    backdrop += path_tiles[index].backdrop + path_tiles[index + 1u].backdrop + path_tiles[index + 2u].backdrop +
                path_tiles[index + 3u].backdrop;
  }

  let row_start = window_index(vec2u(box.x, y));
  for (var index = first; index < end; index++) {
    let piece_count = path_tiles[index].piece_count;
    backdrop += path_tiles[index].backdrop;
    if piece_count == 0u && !is_inside(backdrop, placement.flags) { continue; }
    let entry = allocate(POOL_ENTRIES, 1u);
    if entry == NONE { continue; }
    let tile = row_start + index - row;
    entries[entry] = Entry(draw, index, tile, placement.layer, piece_count, backdrop, 0u, 0u);
    if has(placement.flags, DRAW_CLIP) { path_tiles[index].piece_count = select(CLIP_INSIDE, CLIP_PARTLY, piece_count != 0u); }
    if placement.layer == 0u { count_entry(tile, piece_count == 0u && has(placement.flags, DRAW_OPAQUE), placement.key); }
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ROWS);
  // Most rows are short, and their spare lanes end at once.
  let lanes = share_out(thread.id.x, thread, count, 4u * config.busy_threads);
  for (var index = lanes.first_element; index < count; index += lanes.stride) {
    let row = rows[index];
    sum_row(row.x, row.y, lanes);
  }
}
