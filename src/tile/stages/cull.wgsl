// For each chunk of each draw: lists its segments if it can touch the draw's tiles. Also clears the path
// tiles, which later stages count into.
// In: jobs, geometry, placements, mappings.
// Out: fill_segments, segments, and cleared path_tiles.
// Invariant: no winding number inside the tiles changes. A fill's chunk left of them becomes one line between its ends.

#import "../elements.layout"
#import "../modules/boxes.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/threads.wgsl"
#import "../pass.layout"
#import "shaders/encoding.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_FILL_SEGMENTS;

@group(0) @binding(BINDING_GEOMETRY) var<storage, read> geometry: array<vec4u>;
@group(0) @binding(BINDING_JOBS) var<storage, read> jobs: array<vec2u>;
@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_MAPPINGS) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(BINDING_SEGMENTS) var<storage, read_write> segments: array<PackedSegment>;
@group(0) @binding(BINDING_PATH_TILES) var<storage, read_write> path_tiles: array<PackedPathTile>;
@group(0) @binding(BINDING_FILL_SEGMENTS) var<storage, read_write> fill_segments: array<PackedSegment>;

// What one chunk adds: `parts` segments for each bit of `mask`, or with `chord_end` a single line.
struct Listing {
  first_point: u32,
  mask: u32,
  parts: u32,
  chord_end: u32,
  // It goes to fill_segments, and not to segments.
  is_light: bool,
}

fn cull(draw: u32, chunk: u32) -> Listing {
  let placement = unpack_placement(placements[draw]);
  if chunk == 0u || placement.tiles.y == 0u { return Listing(); }
  let window = vec4f(unpack_box(placement.tiles) * TILE_SIZE);
  let box = map_bounds(mappings[draw].to_pixels, chunk_bounds(chunk), placement.reach + 1.0);
  if box.x > window.z || box.y > window.w || box.w < window.y { return Listing(); }

  let segments = chunk_segments(chunk);
  let first_point = placement.points + segments.first_point;
  let is_stroke = has(placement.flags, DRAW_STROKE);
  let is_light = !has(placement.flags, DRAW_STROKE | PLACEMENT_DOUBLE_FLOAT) && !has(config.flags, PASS_FLATTENS_TOGETHER);
  if box.z < window.x {
    let has_chord = !is_stroke && segments.last_point != segments.first_point;
    return Listing(first_point, u32(has_chord), 1u, placement.points + segments.last_point, is_light);
  }

  let mask = select(segments.fill_mask, segments.stroke_mask, is_stroke);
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
  // Every thread takes part in both, so that the driver can merge their atomic additions.
  let light = allocate(POOL_FILL_SEGMENTS, select(0u, count, listing.is_light));
  var index = select(allocate(POOL_SEGMENTS, select(count, 0u, listing.is_light)), light, listing.is_light);
  if index == NONE { return; }
  var mask = listing.mask;
  var part = 0u;
  for (let end = index + count; index < end; index++) {
    var segment = Segment(draw, listing.first_point + firstTrailingBit(mask), RANGE_END << 16u, listing.chord_end);
    if parts > 1u { segment.range = (part * RANGE_END / parts) | (((part + 1u) * RANGE_END / parts) << 16u); }
    if listing.is_light { fill_segments[index] = pack_segment(segment); } else { segments[index] = pack_segment(segment); }
    part = select(part + 1u, 0u, part + 1u == parts);
    if part == 0u { mask &= mask - 1u; }
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if is_halted() { return; }
  for (var index = thread.id.x; index < config.job_count; index += stride(thread)) {
    let job = as_job_record(jobs[index]);
    list(job.draw, cull(job.draw, job.chunk));
  }
  let path_tile_count = input_count(POOL_PATH_TILES);
  for (var index = thread.id.x; index < path_tile_count; index += stride(thread)) { path_tiles[index] = PackedPathTile(); }
}
