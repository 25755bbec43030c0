// From a pixel's exact mean winding number, and those at its samples, to its coverage: see shaders/fill_rule.wgsl.
// A pixel is *plain* if its samples have only the two winding numbers next to its mean, and otherwise *tangled*.
// One whose samples all agree can still hold a sliver between them. Its slope is then borrowed from the pixels of the
// tile whose samples differ, so a tile of plain pixels keeps its exact area throughout.

#import "../pass.layout"
#import "accumulate.wgsl"
#import "piece.wgsl"
#import "samples.wgsl"
#import "shaders/fill_rule.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

// A verdict on a pixel has its coverage as an area, above that a bit for each sample that is inside, and this.
const SAMPLES_AGREE = 0x80000000u;
const MASK_SHIFT = 16u;

// Over the tile's pixels that have samples both inside and outside: their number in the high half, and the sum of their
// slopes in the low, in units of 1 / SLOPE_ONE.
var<workgroup> tile_slopes: atomic<u32>;
const SLOPE_ONE = 128u;
const ONE_PIXEL = 0x10000u;
// A hidden edge has the outside on both sides of it, or the inside. For each row, the pixels next to one of the first
// kind are in the low half, and of the second in the high. A last word has all rows together.
var<workgroup> hidden_edges: array<atomic<u32>, TILE_SIZE + 1u>;
const HIDDEN_OUTSIDE_SHIFT = 0u;
const HIDDEN_INSIDE_SHIFT = 16u;

fn clear_tile_slopes(thread: u32) {
  if thread == 0u { atomicStore(&tile_slopes, 0u); }
  if thread <= TILE_SIZE { atomicStore(&hidden_edges[thread], 0u); }
}

fn mark_hidden_edge(pixel: u32, shift: u32) {
  let row = pixel / TILE_SIZE;
  let neighbours = (((7u << (pixel % TILE_SIZE)) >> 1u) & 0xffffu) << shift;
  atomicOr(&hidden_edges[max(row, 1u) - 1u], neighbours);
  atomicOr(&hidden_edges[row], neighbours);
  atomicOr(&hidden_edges[row + 1u], neighbours);
  atomicOr(&hidden_edges[TILE_SIZE], 0xffffu << shift);
}

// coverage_of_mean(), in areas.
fn plain_coverage(areas: vec4i, flags: u32) -> vec4u {
  if has(flags, DRAW_EVEN_ODD) { return vec4u(FULL_AREA - abs((areas & vec4i(2 * FULL_AREA - 1)) - FULL_AREA)); }
  return vec4u(min(abs(areas), vec4i(FULL_AREA)));
}

// Here and below, the winding numbers of a pixel count from the floor of its mean.
fn are_tangled(words: PackedWindings) -> vec4<bool> {
  return ((words[0] | words[1] | words[2] | words[3] | words[4]) & vec4i(~ONE_IN_EACH_LANE)) != vec4i();
}

// For those of four pixels that are plain.
fn judge_plain(words: PackedWindings, areas: vec4i, flags: u32) -> vec4u {
  let bases = areas >> vec4u(FULL_AREA_SHIFT);
  let rule = vec4i(inside_bits(flags));
  let low_is_inside = (bases & rule) != vec4i();
  let high_is_inside = ((bases + 1) & rule) != vec4i();
  let lanes = vec4u(words[0] + 2 * words[1] + 4 * words[2] + 8 * words[3] + 16 * words[4]);
  let high = (lanes & vec4u(0x1fu)) | ((lanes >> vec4u(5u)) & vec4u(0x3e0u)) | ((lanes >> vec4u(10u)) & vec4u(0x7c00u));
  let masks = select(vec4u(), high, high_is_inside) | select(vec4u(), high ^ vec4u(ALL_SAMPLES), low_is_inside);
  let agree = (high == vec4u()) | (high == vec4u(ALL_SAMPLES));

  let edges = dot(vec4u(!are_tangled(words) & !agree & (low_is_inside != high_is_inside)), vec4u(1u));
  if edges != 0u { atomicAdd(&tile_slopes, edges * (ONE_PIXEL + SLOPE_ONE)); }
  return plain_coverage(areas, flags) | (masks << vec4u(MASK_SHIFT)) | select(vec4u(), vec4u(SAMPLES_AGREE), agree);
}

// Of one pixel, for each group.
alias Windings = array<vec3i, GROUP_COUNT>;

struct Tally {
  sums: SampleSums,
  mask: u32,
}

fn tallied(tally: Tally, group: u32, windings: vec3i, base: i32, flags: u32) -> Tally {
  let inside = ((windings + base) & vec3i(inside_bits(flags))) != vec3i();
  let values = vec3f(windings);
  let bits = select(vec3u(), vec3u(1u, 1u << GROUP_COUNT, 1u << (2u * GROUP_COUNT)) << vec3u(group), inside);
  let sums = tally.sums;
  return Tally(SampleSums(0.0, 0.0, sums.windings + dot(values, vec3f(1.0)),
                          sums.inside_windings + dot(select(vec3f(), values, inside), vec3f(1.0)),
                          sums.squared_windings + dot(values, values)),
               tally.mask | bits.x | bits.y | bits.z);
}

// Rounding leaves cracks of this area where the parts of a stroke overlap.
const ROUNDING_CRACK = 1.0 / 128.0;

// For any pixel.
fn judge(pixel: u32, windings: Windings, area: i32, flags: u32) -> u32 {
  let base = area >> FULL_AREA_SHIFT;
  var tally = tallied(Tally(), 0u, windings[0], base, flags);
  tally = tallied(tally, 1u, windings[1], base, flags);
  tally = tallied(tally, 2u, windings[2], base, flags);
  tally = tallied(tally, 3u, windings[3], base, flags);
  tally = tallied(tally, 4u, windings[4], base, flags);
  tally.sums.count = f32(SAMPLE_COUNT);
  tally.sums.inside_count = f32(countOneBits(tally.mask));
  if !(spread_of(tally.sums) > 0.0) { return (tally.mask << MASK_SHIFT) | SAMPLES_AGREE; }

  let slope = regression_slope(tally.sums);
  if tally.mask == 0u {
    mark_hidden_edge(pixel, HIDDEN_OUTSIDE_SHIFT);
  } else if tally.mask != ALL_SAMPLES {
    atomicAdd(&tile_slopes, ONE_PIXEL + u32(min(abs(slope), 1.0) * f32(SLOPE_ONE) + 0.5));
  } else if has(flags, DRAW_EVEN_ODD) || base == 0 || base == -1 {
    // Otherwise it is an overlap, whose slivers have no effect.
    mark_hidden_edge(pixel, HIDDEN_INSIDE_SHIFT);
  }
  let coverage = estimate_coverage(tally.sums, slope, f32(area & (FULL_AREA - 1)) / f32(FULL_AREA));
  return (tally.mask << MASK_SHIFT) | u32(select(coverage, 1.0, coverage > 1.0 - ROUNDING_CRACK) * f32(FULL_AREA) + 0.5);
}

// For a pixel of a draw without anti-aliasing, from absolute winding numbers. Opaque fills may overlap unseen, so those
// take any of the three samples.
fn judge_crisp(windings: vec3i, flags: u32) -> u32 {
  let inside = (windings & vec3i(inside_bits(flags))) != vec3i();
  let is_covered = inside.y | (any(inside) & ((flags & (DRAW_OPAQUE | DRAW_STROKE)) == DRAW_OPAQUE));
  return select(0u, (ALL_SAMPLES << MASK_SHIFT) | u32(FULL_AREA), is_covered);
}

fn masks_of(verdicts: vec4u) -> vec4u { return (verdicts >> vec4u(MASK_SHIFT)) & vec4u(ALL_SAMPLES); }

// Once all of the tile's pixels have been judged.
fn final_coverage(thread: u32, verdicts: vec4u, areas: vec4i, flags: u32) -> vec4u {
  let slopes = atomicLoad(&tile_slopes);
  let hidden = vec4u(atomicLoad(&hidden_edges[select(TILE_SIZE, thread / 4u, slopes != 0u)])) >> (thread % 4u * 4u + vec4u(0u, 1u, 2u, 3u));
  let slope = select(SLOPE_ONE, u32(f32(slopes % ONE_PIXEL) / f32(slopes / ONE_PIXEL) + 0.5), slopes != 0u);
  let as_if_plain = plain_coverage(areas, flags);
  let outside = as_if_plain * slope * (~(hidden >> vec4u(HIDDEN_OUTSIDE_SHIFT)) & vec4u(1u)) / SLOPE_ONE;
  let inside = u32(FULL_AREA) - (u32(FULL_AREA) - as_if_plain) * slope * (~(hidden >> vec4u(HIDDEN_INSIDE_SHIFT)) & vec4u(1u)) / SLOPE_ONE;
  return select(verdicts & vec4u(0xffffu), select(outside, inside, masks_of(verdicts) != vec4u()), verdicts >= vec4u(SAMPLES_AGREE));
}
