// For each pixel of a hull: its coverage, and then its paint.
// In: the hull, the bands in geometry, records, images, results.
// Out: premultiplied colour, or a shape's part in a clip.
// Invariant: a pixel's coverage comes of its own rays alone, and of no neighbour's.

#import "modules/clip_union.wgsl"
#import "modules/hull.wgsl"
#import "modules/ray.wgsl"
#import "modules/slug_pass.wgsl"
#import "pass.layout"
#import "shaders/paint.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

@group(0) @binding(6) var images: texture_2d_array<f32>;
@group(0) @binding(7) var results: texture_2d_array<f32>;

// Sample points lie this far off round positions, since drawings put their edges exactly on those.
const SAMPLE_OFFSET = vec2f(-4.5, -8.5) / 256.0;
// Their size, in pixels.
const SAMPLE_SIZE = 1.0 / 128.0;

// A place on the screen, in the path's space.
struct Spot {
  point: vec2f,
  steps: mat2x2f,
  is_in_front: bool,
}

fn spot_at(hull: Hull, offset: vec2f) -> Spot {
  let pixel = hull.position.xy - config.corner + offset;
  let projected = hull.per_x * pixel.x + hull.per_y * pixel.y + hull.at_corner;
  let point = projected.xy / projected.z;
  return Spot(point, steps_at(hull, point, 1.0 / projected.z), projected.z > 0.0);
}

// The extent of a pixel along each axis of a space, from the steps that x and y make there.
fn extent_of(steps: mat2x2f) -> vec2f { return sqrt(steps[0] * steps[0] + steps[1] * steps[1]); }

fn clip_coverage(hull: Hull, point: vec2f, steps: mat2x2f) -> f32 {
  let axes = mat2x2f(hull.clip_axes.xy, hull.clip_axes.zw);
  let place = axes * point + hull.clip_origin;
  let extent = extent_of(axes * steps);
  let blurred = saturate(place / extent + 0.5) - saturate((place - 1.0) / extent + 0.5);
  let shares = select(step(abs(place - 0.5), vec2f(0.5)), blurred, extent > vec2f());
  return shares.x * shares.y;
}

// Opaque fills may overlap unseen, so those take a sample that they barely touch. That bridges the gap that rounding
// can leave between two shapes.
fn takes_sample(share: f32, flags: u32) -> bool {
  return share > select(0.5, 0.05, (flags & (DRAW_OPAQUE | DRAW_STROKE)) == DRAW_OPAQUE);
}

fn pixel_coverage(hull: Hull) -> Coverage {
  let flags = flags_of(hull);
  let is_crisp = has(flags, DRAW_CRISP);
  let spot = spot_at(hull, select(vec2f(), SAMPLE_OFFSET, is_crisp));
  let unclipped = clip_coverage(hull, spot.point, spot.steps);
  if !(unclipped > 0.0 && spot.is_in_front) { return Coverage(); }

  let pixel_size = extent_of(spot.steps);
  let width_px = 2.0 * hull.half_width / select(max(pixel_size.x, pixel_size.y), 1.0, has(flags, DRAW_NON_SCALING));
  let is_hairline = has(flags, DRAW_STROKE) && width_px < 1.0;
  let coverage = coverage_at(hull, spot.point, pixel_size * select(1.0, SAMPLE_SIZE, is_crisp && !is_hairline));
  var share = coverage.share;
  // A crisp hairline takes each pixel that holds half of its width, and keeps its ink.
  if is_crisp { share = select(f32(takes_sample(share, flags)), max(share, width_px) * step(0.5 * width_px, share), is_hairline); }
  return Coverage(share * unclipped, (coverage.facing / pixel_size) * spot.steps);
}

// The samples that a fill covers, of four on a rotated grid.
fn sample_mask_of(hull: Hull) -> u32 {
  var mask = 0u;
  var offset = vec2f(0.125, 0.375);
  for (var index = 0u; index < SEAMLESS_SAMPLES; index++) {
    let spot = spot_at(hull, offset + SAMPLE_OFFSET);
    let steps = spot.steps * SAMPLE_SIZE;
    let share = coverage_at(hull, spot.point, extent_of(steps)).share * clip_coverage(hull, spot.point, steps);
    mask |= u32(spot.is_in_front && takes_sample(share, flags_of(hull))) << index;
    offset = vec2f(-offset.y, offset.x);
  }
  return mask;
}

fn color_of(hull: Hull) -> vec4f {
  if hull.paint == 0u { return hull.color; }
  let spot = spot_at(hull, vec2f());
  let transform = paint_transform(hull.paint);
  let axes = mat2x2f(transform[0], transform[1]);
  var here = axes * spot.point + transform[2];
  let is_affine = hull.per_x.z == 0.0 && hull.per_y.z == 0.0;
  if is_anchored(hull.paint) && is_affine { here = axes * spot.steps * (hull.position.xy - config.corner - hull.anchor_px); }
  return hull.color * paint_at(load_paint(hull.paint, mat3x2f(axes * spot.steps[0], axes * spot.steps[1], here)), vec2f());
}

@fragment
fn paths(hull: Hull) -> @location(0) vec4f {
  let share = pixel_coverage(hull).share;
  if share == 0.0 { discard; }
  return for_attachment(color_of(hull) * share);
}

struct SampledColor {
  @location(0) color: vec4f,
  @builtin(sample_mask) mask: u32,
}

// For a multisampled layer. A sample lies in just one of two fills that abut, so nothing shows between seamless ones.
@fragment
fn sampled_paths(hull: Hull) -> SampledColor {
  var share = 1.0;
  var mask = ~0u;
  if (flags_of(hull) & (DRAW_SEAMLESS | DRAW_STROKE | DRAW_CRISP)) == DRAW_SEAMLESS {
    mask = sample_mask_of(hull);
  } else {
    share = pixel_coverage(hull).share;
  }
  if share == 0.0 || mask == 0u { discard; }
  return SampledColor(color_of(hull) * share, mask);
}

@fragment
fn clip_paths(hull: Hull) -> @location(0) vec4f {
  let coverage = pixel_coverage(hull);
  return part_of_union(coverage.share, coverage.facing);
}
