// For each entry in a layer: drops it if a clip hides its tile, takes it out of clips that cover the
// tile, and counts it for the tile.
// In: records, placements, path_tiles. Out: entries, tiles.

const FIRST_OPEN_POOL = POOL_SPILL;

@group(0) @binding(2) var<storage, read> records: array<vec4u>;
@group(0) @binding(6) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(12) var<storage, read> path_tiles: array<vec2u>;
@group(0) @binding(13) var<storage, read_write> entries: array<PackedEntry>;

fn against_clip(draw: u32, tile: vec2u) -> u32 {
  let placement = unpack_placement(placements[draw]);
  let box = unpack_box(placement.tiles);
  if any(tile < box.xy) || any(tile >= box.zw) { return CLIP_OUTSIDE; }
  return path_tiles[path_tile_index(placement.first_path_tile, box, tile)].x;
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
    let header = records[node];
    if has(header.y, NODE_ISOLATED) {
      let clip = records[node + 1u].w;
      var side = CLIP_PARTLY;
      if clip != NONE { side = against_clip(clip, tile); }
      if side == CLIP_OUTSIDE { return NONE; }
      // Even a clip that changes no pixel isolates the blend modes in it.
      if side == CLIP_PARTLY || !has(header.y, NODE_ONLY_CLIPPED) || has(config.flags, PASS_HAS_BLEND_MODES) {
        if layer == 0u { layer = node; }
        depth++;
      }
    }
    node = header.x;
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
