// For each line: counts its slices in the draw's tiles, and notes where it changes their backdrop.
// In: lines, long_lines, placements. Out: path_tiles.

const FIRST_OPEN_POOL = POOL_ENTRIES;

struct PathTile {
  slice_count: atomic<u32>,
  backdrop_change: atomic<i32>,
}

@group(0) @binding(12) var<storage, read_write> path_tiles: array<PathTile>;

fn visit_pieces(path_tile: u32, piece: Piece, edge: Piece, slice_count: u32) {
  atomicAdd(&path_tiles[path_tile].slice_count, slice_count);
}

fn visit_backdrop(path_tile: u32, change: i32) { atomicAdd(&path_tiles[path_tile].backdrop_change, change); }

@compute @workgroup_size(THREADS)
fn main(thread: Thread) { walk_lines(thread); }
