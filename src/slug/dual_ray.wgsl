// For each pixel of a hull: its coverage from two rays, along the path's x and y, and then its paint. The method
// is that of Eric Lengyel, "GPU-Centered Font Rendering Directly from Glyph Outlines", 2017:
// https://jcgt.org/published/0006/02/02/
// In: the hull, the bands in geometry, records, images, results.
// Out: premultiplied colour.
// Invariant: curves are monotonic, so the signs at their ends alone say whether a ray crosses one. Neighbours share
// their end bit for bit, and so rounding can neither miss a crossing nor count it twice.

#import "modules/bands.wgsl"
#import "modules/hull.wgsl"
#import "modules/slug_pass.wgsl"
#import "shaders/encoding.layout"
#import "shaders/paint.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

@group(0) @binding(6) var images: texture_2d_array<f32>;
@group(0) @binding(7) var results: texture_2d_array<f32>;

struct Ray {
  // The winding number, averaged over the pixel's width along the ray.
  winding: f32,
  // The squared sine of the steepest angle at which a curve crosses the ray inside the pixel.
  steepness: f32,
}

// `point` and `pixels_per_unit` have the ray's direction first.
fn cast_ray(bands: u32, band: u32, point: vec2f, pixels_per_unit: vec2f, vertical: bool) -> Ray {
  var ray = Ray();
  let end = band_end(bands, band);
  for (var entry = band_start(bands, band); entry < end; entry++) {
    let address = curve_of_entry(bands, entry);
    let curve = load_band_curve(address);
    let next = band_curve_start(address + 1u);
    let first = (select(curve.start, curve.start.yx, vertical) - point) * pixels_per_unit;
    let last = (select(next, next.yx, vertical) - point) * pixels_per_unit;
    // The list is sorted, so all the rest end behind the pixel too.
    if max(first.x, last.x) < -0.5 { break; }
    if (first.y > 0.0) == (last.y > 0.0) { continue; }

    let direction = select(-1.0, 1.0, last.y > 0.0);
    var crossing = 0.5;
    if min(first.x, last.x) < 0.5 {
      let control = (select(curve.control, curve.control.yx, vertical) - point) * pixels_per_unit;
      let b = control - first;
      let a = last - control - b;
      // Both terms have the sign of `direction`, so nothing cancels, and a line needs no case of its own.
      let divisor = b.y + direction * sqrt(max(b.y * b.y - a.y * first.y, 0.0));
      let t = select(saturate(-first.y / divisor), 0.0, divisor == 0.0);
      crossing = first.x + (2.0 * b.x + a.x * t) * t;
      let tangent = b + a * t;
      let speed = dot(tangent, tangent);
      if abs(crossing) < 0.5 && speed > 0.0 { ray.steepness = max(ray.steepness, tangent.y * tangent.y / speed); }
    }
    ray.winding += direction * saturate(crossing + 0.5);
  }
  return ray;
}

fn coverage_at(hull: Hull, point: vec2f, pixel_size: vec2f) -> f32 {
  let counts = columns_and_rows_of(hull);
  let band = vec2u(clamp((point - hull.grid.xy) * hull.grid.zw, vec2f(), vec2f(counts - 1u)));
  let across = cast_ray(bands_of(hull), band.y, point, 1.0 / pixel_size, false);
  let down = cast_ray(bands_of(hull), counts.y + band.x, point.yx, 1.0 / pixel_size.yx, true);
  let winding = abs(vec2f(across.winding, down.winding));
  let covered = select(min(winding, vec2f(1.0)), 1.0 - abs(2.0 * fract(0.5 * winding) - 1.0), has(flags_of(hull), DRAW_EVEN_ODD));
  // A ray is weighted by how squarely it meets an edge. One with a coverage of 0 or 1 has no weight: it met no
  // edge, or only edges inside an overlap of the path with itself.
  let weights = min(covered, 1.0 - covered) * vec2f(across.steepness, down.steepness);
  let total = weights.x + weights.y;
  return mix(covered.x, covered.y, select(0.5, weights.y / total, total > 0.0));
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

@fragment
fn paths(hull: Hull) -> @location(0) vec4f {
  let flags = flags_of(hull);
  // A crisp edge through the middle of a pixel must not leave both sides at exactly one half.
  let pixel = hull.position.xy - config.corner - select(0.0, 0.02, has(flags, DRAW_CRISP));
  let projected = hull.per_x * pixel.x + hull.per_y * pixel.y + hull.at_corner;
  let point = projected.xy / projected.z;
  let steps = steps_at(hull, point, 1.0 / projected.z);
  let unclipped = clip_coverage(hull, point, steps);
  if !(unclipped > 0.0 && projected.z > 0.0) { discard; }

  let pixel_size = extent_of(steps);
  var coverage = coverage_at(hull, point, pixel_size);
  if has(flags, DRAW_CRISP) {
    // A stroke thinner than a pixel takes each pixel that holds half of its width.
    let half_width_px = hull.half_width / select(max(pixel_size.x, pixel_size.y), 1.0, has(flags, DRAW_NON_SCALING));
    coverage = step(select(0.5, min(half_width_px, 0.5), has(flags, DRAW_STROKE)), coverage);
  }
  if coverage == 0.0 { discard; }

  var color = hull.color * (coverage * unclipped);
  if hull.paint != 0u {
    let transform = paint_transform(hull.paint);
    let axes = mat2x2f(transform[0], transform[1]);
    var here = axes * point + transform[2];
    let is_affine = hull.per_x.z == 0.0 && hull.per_y.z == 0.0;
    if is_anchored(hull.paint) && is_affine { here = axes * steps * (pixel - hull.anchor_px); }
    color *= paint_at(load_paint(hull.paint, mat3x2f(axes * steps[0], axes * steps[1], here)), vec2f());
  }
  return for_attachment(color);
}
