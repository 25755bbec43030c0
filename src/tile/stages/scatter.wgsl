// For each line: stores its slices for the tiles that will be shaded. Where a draw has many in one
// tile, it adds them up in that tile's cells, which bounds the memory and the time of the rasterize stage.
// In: lines, long_lines, placements, path_tiles.
// Out: slices, cells, path_tiles.
// Invariant: cells hold integers, so the order of the lines cannot change a pixel.

#import "../elements.layout"
#import "../modules/cut.wgsl"
#import "../modules/piece.wgsl"
#import "../modules/samples.wgsl"
#import "../modules/threads.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(BINDING_PATH_TILES) var<storage, read_write> path_tiles: array<ScatteringPathTile>;
@group(0) @binding(BINDING_SLICES) var<storage, read_write> slices: array<PackedSlice>;
@group(0) @binding(BINDING_CELLS) var<storage, read_write> cells: array<atomic<i32>>;

fn accumulate_area(first_word: u32, crossing: vec3f) {
  var before = 0;
  // Past the pixel after the crossing's end, the area no longer changes.
  for (var x = u32(max(crossing.x, 0.0)); x < TILE_SIZE && f32(x) < crossing.y + 1.0; x++) {
    let area = area_right_of(crossing, vec4f(f32(x))).x;
    if area != before { atomicAdd(&cells[first_word + x * CELL_WORDS], area - before); }
    before = area;
  }
}

fn accumulate_row(block: u32, piece: Piece, row: u32, is_crisp: bool) {
  let first_word = block * WORDS_OF_CELLS + row * TILE_SIZE * CELL_WORDS;
  if !is_crisp { accumulate_area(first_word, row_crossing(piece, row)); }
  let line = row_line(piece, row);
  let samples = select(samples_crossed(piece, row), vec2u(0u, CRISP_SAMPLE_COUNT), is_crisp);
  for (var index = samples.x; index < samples.y; index++) {
    let position = select(sample_position(index), crisp_sample_position(index), is_crisp);
    let pixel = first_pixel_right_of(line, position);
    if pixel < TILE_SIZE && crosses_scan_line(line, position) { atomicAdd(&cells[first_word + pixel * CELL_WORDS + 1u + index], piece.sign); }
  }
}

fn accumulate(block: u32, piece: Piece, edge: Piece, slice_count: u32, is_crisp: bool) {
  let edge_row = rows_of(edge).x;
  for (var index = 0u; index < slice_count; index++) {
    var own = piece;
    var row = rows_of(piece).x + index;
    if index == slice_count_of(piece) {
      own = edge;
      row = edge_row;
      atomicAdd(&cells[block * WORDS_OF_CELLS + FIRST_ROW_CELL + row], edge.sign);
    }
    accumulate_row(block, own, row, is_crisp);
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

fn visit_pieces(path_tile: u32, piece: Piece, edge: Piece, slice_count: u32, flags: u32) {
  let total = path_tiles[path_tile].slice_count;
  if total >= SLICES_FOR_CELLS {
    accumulate(atomicLoad(&path_tiles[path_tile].destination), piece, edge, slice_count, has(flags, DRAW_CRISP));
  } else if total != 0u {
    let first = atomicAdd(&path_tiles[path_tile].destination, slice_count);
    store(first, piece);
    if slice_count > slice_count_of(piece) { slices[first + slice_count - 1u] = pack_slice(edge, rows_of(edge).x); }
  }
}

fn visit_backdrop(path_tile: u32, change: i32) {}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) { walk_lines(thread); }
