// For each line: stores its slices for the tiles that will be shaded. Where a draw has many in one
// tile, it adds their area to that tile's cells, so a dense tile costs the shader no more than a sparse one.
// In: lines, long_lines, placements, path_tiles.
// Out: slices, cells, path_tiles.
// Invariant: areas are integers, so neither the order of the slices nor the use of cells changes a pixel.

#import "../elements.layout"
#import "../modules/cut.wgsl"
#import "../modules/piece.wgsl"
#import "../modules/threads.wgsl"
#import "../pass.layout"

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(BINDING_PATH_TILES) var<storage, read_write> path_tiles: array<ScatteringPathTile>;
@group(0) @binding(BINDING_SLICES) var<storage, read_write> slices: array<PackedSlice>;
// A pixel's area is the sum of the cells up to it in its row.
@group(0) @binding(BINDING_CELLS) var<storage, read_write> cells: array<atomic<i32>>;

fn accumulate(block: u32, piece: Piece) {
  let rows = rows_of(piece);
  for (var row = rows.x; row < rows.y; row++) {
    let crossing = row_crossing(piece, row);
    var before = 0;
    // Past the pixel after the crossing's end, the area no longer changes.
    for (var x = u32(max(crossing.x, 0.0)); x < TILE_SIZE && f32(x) < crossing.y + 1.0; x++) {
      let area = area_right_of(crossing, vec4f(f32(x))).x;
      if area != before { atomicAdd(&cells[block * CELLS_PER_TILE + row * TILE_SIZE + x], area - before); }
      before = area;
    }
  }
}

fn accumulate_edge(block: u32, edge: Piece) {
  for (var row = rows_of(edge).x; row < rows_of(edge).y; row++) {
    atomicAdd(&cells[block * CELLS_PER_TILE + row * TILE_SIZE], edge.sign * min(i32(row + 1u) * 256 - edge.top.y, 256) * (FULL_AREA / 256));
  }
}

fn store(first: u32, piece: Piece) {
  let count = slice_count_of(piece);
  let top = pack_slice(piece, rows_of(piece).x);
  for (var i = 0u; i < count; i += 4u) {
    slices[first + i] = lowered(top, i);
    if i + 1u < count { slices[first + i + 1u] = lowered(top, i + 1u); }
    if i + 2u < count { slices[first + i + 2u] = lowered(top, i + 2u); }
    if i + 3u < count { slices[first + i + 3u] = lowered(top, i + 3u); }
  }
}

fn visit_pieces(path_tile: u32, piece: Piece, edge: Piece, slice_count: u32) {
  let total = path_tiles[path_tile].slice_count;
  if total >= SLICES_FOR_CELLS {
    let block = atomicLoad(&path_tiles[path_tile].coverage);
    accumulate(block, piece);
    accumulate_edge(block, edge);
  } else if total != 0u {
    let first = atomicAdd(&path_tiles[path_tile].coverage, slice_count);
    store(first, piece);
    store(first + slice_count_of(piece), edge);
  }
}

fn visit_backdrop(path_tile: u32, change: i32) {}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) { walk_lines(thread); }
