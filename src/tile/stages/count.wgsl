// For each line: counts its slices in the draw's tiles, and notes where it changes their backdrop.
// In: lines, long_lines, placements.
// Out: path_tiles.
// Invariant: the scatter stage walks the same lines with the same code, and so stores exactly this many slices.

#import "../elements.layout"
#import "../modules/cut.wgsl"
#import "../modules/piece.wgsl"
#import "../modules/threads.wgsl"
#import "../pass.layout"

const FIRST_OPEN_POOL = POOL_ENTRIES;

@group(0) @binding(BINDING_PATH_TILES) var<storage, read_write> path_tiles: array<CountingPathTile>;

fn visit_pieces(path_tile: u32, piece: Piece, edge: Piece, slice_count: u32, flags: u32) {
  atomicAdd(&path_tiles[path_tile].slice_count, slice_count);
}

fn visit_backdrop(path_tile: u32, change: i32) { atomicAdd(&path_tiles[path_tile].backdrop_change, change); }

@compute @workgroup_size(THREADS)
fn main(thread: Thread) { walk_lines(thread); }
