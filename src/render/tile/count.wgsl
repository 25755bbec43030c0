// For each line: counts its pieces in the draw's tiles, and notes where it changes their backdrop.
// In: lines, long_lines, placements. Out: path_tiles.

const FIRST_OPEN_POOL = POOL_ENTRIES;

struct PathTile {
  piece_count: atomic<u32>,
  backdrop_change: atomic<i32>,
}

@group(0) @binding(12) var<storage, read_write> path_tiles: array<PathTile>;

fn visit_piece(path_tile: u32, piece: Piece) { atomicAdd(&path_tiles[path_tile].piece_count, 1u); }

fn visit_backdrop(path_tile: u32, change: i32) { atomicAdd(&path_tiles[path_tile].backdrop_change, change); }

@compute @workgroup_size(THREADS)
fn main(thread: Thread) { walk_lines(thread); }
