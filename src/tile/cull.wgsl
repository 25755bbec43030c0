// For each chunk of each draw: lists its segments if it can touch the draw's tiles. Also clears
// the draws' tiles, which later stages count into.
// In: jobs, geometry, placements, mappings. Out: fill_items, items, path_tiles.
// A fill's chunk that lies left of the tiles still changes their winding, as one line between its ends.

const FIRST_OPEN_POOL = POOL_FILL_ITEMS;

@group(0) @binding(4) var<storage, read> geometry: array<vec4u>;
@group(0) @binding(5) var<storage, read> jobs: array<vec2u>;
@group(0) @binding(6) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(7) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(9) var<storage, read_write> items: array<vec4u>;
@group(0) @binding(12) var<storage, read_write> path_tiles: array<vec2u>;
@group(0) @binding(22) var<storage, read_write> fill_items: array<vec4u>;

const RANGE_END = 0x8000u;

// What one chunk adds: `parts` items for each bit of `mask`, or with `chord_end` a single line.
struct Listing {
  first_point: u32,
  mask: u32,
  parts: u32,
  chord_end: u32,
  is_light: bool,
}

fn cull(draw: u32, chunk: u32) -> Listing {
  let placement = unpack_placement(placements[draw]);
  if chunk == 0u || placement.tiles.y == 0u { return Listing(); }
  let window = vec4f(unpack_box(placement.tiles) * TILE);
  let box = map_bounds(mappings[draw].to_pixels, bitcast<vec4f>(geometry[chunk]), placement.reach + 1.0);
  if box.x > window.z || box.y > window.w || box.w < window.y { return Listing(); }

  let fields = geometry[chunk + 1u];
  let first_point = placement.points + fields.x;
  let is_stroke = has(placement.flags, DRAW_STROKE);
  let is_light = !has(placement.flags, DRAW_STROKE | PLACEMENT_WIDE) && !has(config.flags, PASS_FLATTENS_TOGETHER);
  if box.z < window.x {
    return Listing(first_point, u32(!is_stroke && fields.w != fields.x), 1u, placement.points + fields.w, is_light);
  }

  let mask = select(fields.y, fields.z, is_stroke);
  // Long segments have many dashes, which several threads then share.
  var parts = 1u;
  if has(placement.flags, DRAW_DASHED) {
    parts = u32(clamp(distance(box.xy, box.zw) / f32(64u * max(countOneBits(mask), 1u)), 1.0, 32.0));
  }
  return Listing(first_point, mask, parts, 0u, is_light);
}

fn list(draw: u32, listing: Listing) {
  let parts = listing.parts;
  let count = countOneBits(listing.mask) * parts;
  // Every thread takes part in both, so that the additions can be joined.
  let light = allocate(POOL_FILL_ITEMS, select(0u, count, listing.is_light));
  var index = select(allocate(POOL_ITEMS, select(count, 0u, listing.is_light)), light, listing.is_light);
  if index == NONE { return; }
  var mask = listing.mask;
  var part = 0u;
  for (let end = index + count; index < end; index++) {
    var item = Item(draw, listing.first_point + firstTrailingBit(mask), RANGE_END << 16u, listing.chord_end);
    if parts > 1u { item.range = (part * RANGE_END / parts) | (((part + 1u) * RANGE_END / parts) << 16u); }
    if listing.is_light { fill_items[index] = pack_item(item); } else { items[index] = pack_item(item); }
    part = select(part + 1u, 0u, part + 1u == parts);
    if part == 0u { mask &= mask - 1u; }
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if is_halted() { return; }
  for (var index = thread.id.x; index < config.job_count; index += stride(thread)) {
    let job = jobs[index];
    list(job.x, cull(job.x, job.y));
  }
  let path_tile_count = input_count(POOL_PATH_TILES);
  for (var index = thread.id.x; index < path_tile_count; index += stride(thread)) { path_tiles[index] = vec2u(); }
}
