// For each chunk of each draw: lists its segments if it can touch the draw's tiles. Also clears
// the draws' tiles, which later stages count into.
// In: jobs, geometry, placements, mappings. Out: fill_items, items, path_tiles.
// A fill's chunk that lies left of the tiles still changes their winding, as one line between its ends.

const FIRST_OPEN_POOL = POOL_FILL_ITEMS;

@group(0) @binding(4) var<storage, read> geometry: array<vec4u>;
@group(0) @binding(5) var<storage, read> jobs: array<vec2u>;
@group(0) @binding(6) var<storage, read> placements: array<Placement>;
@group(0) @binding(7) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(9) var<storage, read_write> items: array<Item>;
@group(0) @binding(12) var<storage, read_write> path_tiles: array<vec2u>;
@group(0) @binding(22) var<storage, read_write> fill_items: array<Item>;

const RANGE_END = 0x8000u;

fn reserve_items(is_light: bool, count: u32) -> u32 {
  if is_light { return allocate(POOL_FILL_ITEMS, count); }
  return allocate(POOL_ITEMS, count);
}

fn store_item(is_light: bool, index: u32, item: Item) {
  if is_light { fill_items[index] = item; } else { items[index] = item; }
}

fn cull(draw: u32, chunk: u32) {
  let placement = placements[draw];
  if placement.tiles.y == 0u { return; }
  let window = vec4f(unpack_box(placement.tiles) * TILE);
  let box = map_bounds(mappings[draw].to_pixels, bitcast<vec4f>(geometry[chunk]), placement.reach + 1.0);
  if box.x > window.z || box.y > window.w || box.w < window.y { return; }

  let fields = geometry[chunk + 1u];
  let first_point = placement.points + fields.x;
  let is_stroke = has(placement.flags, DRAW_STROKE);
  let is_light = !has(placement.flags, DRAW_STROKE | PLACEMENT_WIDE);
  if box.z < window.x {
    if is_stroke || fields.w == fields.x { return; }
    let item = reserve_items(is_light, 1u);
    if item != NONE { store_item(is_light, item, Item(draw, first_point, 0u, placement.points + fields.w)); }
    return;
  }

  var mask = select(fields.y, fields.z, is_stroke);
  let segments = countOneBits(mask);
  // Long segments have many dashes, which several threads then share.
  var parts = 1u;
  if has(placement.flags, DRAW_DASHED) {
    parts = u32(clamp(distance(box.xy, box.zw) / f32(64u * segments), 1.0, 32.0));
  }
  var item = reserve_items(is_light, segments * parts);
  if item == NONE { return; }
  for (; mask != 0u; mask &= mask - 1u) {
    for (var part = 0u; part < parts; part++) {
      var range = RANGE_END << 16u;
      if parts > 1u { range = (part * RANGE_END / parts) | (((part + 1u) * RANGE_END / parts) << 16u); }
      store_item(is_light, item, Item(draw, first_point + firstTrailingBit(mask), range, 0u));
      item++;
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if is_halted() { return; }
  for (var index = thread.id.x; index < config.job_count; index += stride(thread)) {
    let job = jobs[index];
    if job.y != 0u { cull(job.x, job.y); }
  }
  let path_tile_count = input_count(POOL_PATH_TILES);
  for (var index = thread.id.x; index < path_tile_count; index += stride(thread)) { path_tiles[index] = vec2u(); }
}
