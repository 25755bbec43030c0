// For each entry in a layer: drops it if a clip hides its tile, takes it out of clips that cover the
// tile, and counts it for the tile.
// In: entries, records, placements, path_tiles.
// Out: entries, tiles.
// Invariant: every entry that is left has been counted for its tile once, here or by the backdrop stage.

#import "../elements.layout"
#import "../modules/atomic_tiles.wgsl"
#import "../modules/boxes.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/threads.wgsl"
#import "../modules/tile.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(BINDING_RECORDS) var<storage, read> records: array<vec4u>;
@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_PATH_TILES) var<storage, read> path_tiles: array<CountedPathTile>;
@group(0) @binding(BINDING_ENTRIES) var<storage, read_write> entries: array<PackedEntry>;

// CLIP_OUTSIDE, CLIP_PARTLY or CLIP_INSIDE.
fn clip_coverage(draw: u32, tile: vec2u) -> u32 {
  let placement = unpack_placement(placements[draw]);
  let box = unpack_box(placement.tiles);
  if any(tile < box.xy) || any(tile >= box.zw) { return CLIP_OUTSIDE; }
  return path_tiles[path_tile_index(placement.first_path_tile, box, tile)].slice_count;
}

// The layer that the entry is drawn in, or NONE if it is dropped.
fn bin(entry: Entry) -> u32 {
  let placement = unpack_placement(placements[entry.draw]);
  let flags = placement.flags;
  if has(flags, DRAW_CLIP) && entry.slice_count == 0u { return NONE; }

  let tile = window_position(entry.tile);
  var layer = 0u;
  var depth = 0u;
  for (var node = entry.layer; node != 0u;) {
    let header = node_header(node);
    if has(header.flags, NODE_ISOLATED) {
      let clip = node_clip_draw(node);
      var side = CLIP_PARTLY;
      if clip != NONE { side = clip_coverage(clip, tile); }
      if side == CLIP_OUTSIDE { return NONE; }
      // Even a clip that changes no pixel isolates the blend modes in it.
      if side == CLIP_PARTLY || !has(header.flags, NODE_ONLY_CLIPPED) || has(config.flags, PASS_HAS_BLEND_MODES) {
        if layer == 0u { layer = node; }
        depth++;
      }
    }
    node = header.parent;
  }
  if depth > STACK_DEPTH { atomicMax(&tiles[entry.tile].layer_depth, depth); }
  if depth != 0u && !has(flags, DRAW_CLIP) { atomicAdd(&tiles[entry.tile].layered_count, 1u); }
  count_entry(entry.tile, layer == 0u && entry.slice_count == 0u && has(flags, DRAW_OPAQUE), placement.key);
  return layer;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    var entry = unpack_entry(entries[index]);
    if entry.layer == 0u { continue; }
    entry.layer = bin(entry);
    if entry.layer == NONE { entry.tile = NONE; }
    entries[index] = pack_entry(entry);
  }
}
