// For each entry in a layer: drops it if a clip hides its tile, takes it out of clips that cover the
// tile, and counts it for the tile.
// In: records, placements, path_tiles. Out: entries, tiles.

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(2) var<storage, read> records: array<vec4u>;
@group(0) @binding(6) var<storage, read> placements: array<Placement>;
@group(0) @binding(12) var<storage, read> path_tiles: array<vec2u>;
@group(0) @binding(13) var<storage, read_write> entries: array<Entry>;

fn against_clip(draw: u32, tile: vec2u) -> u32 {
  let placement = placements[draw];
  let box = unpack_box(placement.tiles);
  if any(tile < box.xy) || any(tile >= box.zw) { return CLIP_OUTSIDE; }
  return path_tiles[path_tile_index(placement.first_path_tile, box, tile)].x;
}

// False if the entry is dropped.
fn bin(index: u32) -> bool {
  let entry = entries[index];
  let flags = placements[entry.draw].flags;
  if has(flags, DRAW_CLIP) && entry.piece_count == 0u { return false; }

  let tile = window_position(entry.tile);
  var layer = 0u;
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
  count_entry(entry.tile, layer == 0u && entry.piece_count == 0u && has(flags, DRAW_OPAQUE), placements[entry.draw].key);
  return true;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if !has(config.flags, PASS_HAS_LAYERS) { return; }
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    // wgpu's compiler runs both sides of && and ||, so neither may have an effect.
    if entries[index].layer == 0u { continue; }
    if !bin(index) { entries[index].tile = NONE; }
  }
}
