// For each line: stores its pieces for the tiles that will be shaded. Where a draw has many in one
// tile, it adds their area to that tile's cells, so a dense tile costs the shader no more than a sparse one.
// In: lines, long_lines, placements. Out: path_tiles, pieces, cells.

const FIRST_OPEN_POOL = POOL_COUNT;

struct PathTile {
  // The next free piece, or the block of cells.
  coverage: atomic<u32>,
  // 0 if the tile is hidden.
  piece_count: u32,
}

@group(0) @binding(12) var<storage, read_write> path_tiles: array<PathTile>;
@group(0) @binding(17) var<storage, read_write> pieces: array<vec2u>;
// A pixel's area is the sum of the cells up to it in its row.
@group(0) @binding(18) var<storage, read_write> cells: array<atomic<i32>>;

fn add_to_cell(cell: u32, area: i32) {
  if area != 0 { atomicAdd(&cells[cell], area); }
}

fn accumulate(block: u32, piece: Piece) {
  let first_row = piece.top.y >> 8u;
  for (var row = first_row; row * 256 < piece.bottom.y; row++) {
    let crossing = row_crossing(piece, row);
    let row_start = block * 256u + u32(row) * TILE;
    var before = 0;
    // Past the pixel after the crossing's end, the area no longer changes.
    for (var x = u32(crossing.x); x < TILE && f32(x) < crossing.y + 1.0; x++) {
      let area = area_right_of(crossing, vec4f(f32(x))).x;
      add_to_cell(row_start + x, area - before);
      before = area;
    }
  }
  if piece.left_edge == 0 { return; }
  for (var row = first_row; row < i32(TILE); row++) {
    add_to_cell(block * 256u + u32(row) * TILE, left_edge_area(piece, row));
  }
}

fn visit_piece(path_tile: u32, piece: Piece) {
  let piece_count = path_tiles[path_tile].piece_count;
  if piece_count >= config.cell_threshold {
    accumulate(atomicLoad(&path_tiles[path_tile].coverage), piece);
  } else if piece_count != 0u {
    pieces[atomicAdd(&path_tiles[path_tile].coverage, 1u)] = pack_piece(piece);
  }
}

fn visit_backdrop(path_tile: u32, change: i32) {}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) { walk_lines(thread); }
