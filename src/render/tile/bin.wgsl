// For each entry: drops it if a clip hides its tile, takes it out of clips that cover the tile, and
// counts it for the tile. An opaque entry that covers the tile outside any layer hides all before it.
// In: records, placements, path_tiles. Out: entries, tiles.

@group(0) @binding(2) var<storage, read> records: array<vec4u>;
@group(0) @binding(6) var<storage, read> placements: array<Placement>;
@group(0) @binding(12) var<storage, read> path_tiles: array<vec2i>;
@group(0) @binding(13) var<storage, read_write> entries: array<Entry>;

const CLIP_OUTSIDE = 0u;
const CLIP_PARTLY = 1u;
const CLIP_INSIDE = 2u;

fn against_clip(draw: u32, tile: vec2u) -> u32 {
  let placement = placements[draw];
  let box = unpack_box(placement.tiles);
  if any(tile < box.xy) || any(tile >= box.zw) { return CLIP_OUTSIDE; }
  let path_tile = path_tiles[path_tile_index(placement.first_path_tile, box, tile)];
  if path_tile.x != 0 { return CLIP_PARTLY; }
  return select(CLIP_OUTSIDE, CLIP_INSIDE, is_inside(path_tile.y, placement.flags));
}

// False if the entry is dropped.
fn bin(index: u32) -> bool {
  let entry = entries[index];
  let flags = placements[entry.draw].flags;
  if has(flags, DRAW_CLIP) && entry.piece_count == 0u { return false; }

  var layer = 0u;
  if entry.layer != 0u {
    let width = config.window.z - config.window.x;
    let tile = config.window.xy + vec2u(entry.tile % width, entry.tile / width);
    var depth = 0u;
    for (var node = entry.layer; node != 0u;) {
      let header = records[node];
      if has(header.y, NODE_ISOLATED) {
        let clip = records[node + 1u].w;
        var side = CLIP_PARTLY;
        if clip != NONE { side = against_clip(clip, tile); }
        if side == CLIP_OUTSIDE { return false; }
        // Even a clip that changes no pixel isolates the blend modes in it.
        if side == CLIP_PARTLY || !has(header.y, NODE_ONLY_CLIPPED) || has(config.flags, PASS_HAS_BLEND_MODES) {
          if layer == 0u { layer = node; }
          depth++;
        }
      }
      node = header.x;
    }
    entries[index].layer = layer;
    if depth > STACK_DEPTH { atomicMax(&tiles[entry.tile].layer_depth, depth); }
    if depth != 0u && !has(flags, DRAW_CLIP) { atomicAdd(&tiles[entry.tile].layered_count, 1u); }
  }

  atomicAdd(&tiles[entry.tile].entry_count, 1u);
  if layer == 0u && entry.piece_count == 0u && has(flags, DRAW_OPAQUE) {
    atomicMax(&tiles[entry.tile].occluder, placements[entry.draw].key);
  }
  return true;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES, POOL_SPILL);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    if !bin(index) { entries[index].tile = NONE; }
  }
}
