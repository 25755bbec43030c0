// How a tile's list of commands is sorted and cut up, and how its layers are stored.

#import "../elements.layout"
#import "../pass.layout"

// A list is sorted in runs of this length, which are then merged. That takes time n^1.5.
fn run_length(count: u32) -> u32 { return max(96u, 4u << (firstLeadingBit(count | 1u) / 2u)); }

// A bundle is a stretch of a long list that is composited by itself. It has 1 << bundle_shift() commands.
fn bundle_shift(tile: Tile) -> u32 { return max(firstLeadingBit(tile.entry_count | 1u), 6u) / 2u; }
fn bundle_count(tile: Tile, commands: u32) -> u32 {
  return select(0u, ((commands - 1u) >> bundle_shift(tile)) + 1u, commands > MOST_UNBUNDLED);
}

// Layers that a pixel saves in registers before it spills.
const STACK_DEPTH = 4u;
const BLOCKS_PER_LAYER = 3u;

// What the backdrop stage leaves in place of a clip path's slice counts.
const CLIP_OUTSIDE = 0u;
const CLIP_PARTLY = 1u;
const CLIP_INSIDE = 2u;
