// A pixel's coverage from two rays, along the path's x and y. The method is that of Eric Lengyel, "GPU-Centered Font
// Rendering Directly from Glyph Outlines", 2017: https://jcgt.org/published/0006/02/02/
// Curves are monotonic, so the signs at their ends alone say whether a ray crosses one. Neighbours share their end bit
// for bit, and so rounding can neither miss a crossing nor count it twice.

#import "bands.wgsl"
#import "hull.wgsl"
#import "shaders/encoding.layout"
#import "shaders/fill_rule.wgsl"

// What the curves that cross a ray inside the pixel add to the winding number.
struct Crossings {
  count: u32,
  // At 16 points from one side of the pixel to the other.
  samples: mat4x4f,
  mean: f32,
}

fn with_crossing(it: Crossings, crossing: f32, direction: f32) -> Crossings {
  let passed = vec4f(15.0 * (crossing + 0.5)) - vec4f(0.0, 1.0, 2.0, 3.0);
  let steps = mat4x4f(step(vec4f(0.0), passed), step(vec4f(4.0), passed), step(vec4f(8.0), passed), step(vec4f(12.0), passed));
  return Crossings(it.count + 1u, it.samples + steps * direction, it.mean + direction * (crossing + 0.5));
}

// The share of the ray that is inside. `beyond` is the winding number at the far side of the pixel.
fn coverage_along(crossings: Crossings, beyond: i32, flags: u32) -> f32 {
  var sums = SampleSums();
  for (var column = 0u; column < 4u && crossings.count > 1u; column++) {
    let values = crossings.samples[column];
    let inside = vec4f(((vec4i(values) + beyond) & vec4i(inside_bits(flags))) != vec4i());
    sums = SampleSums(sums.count + 4.0, sums.inside_count + dot(inside, vec4f(1.0)), sums.windings + dot(values, vec4f(1.0)),
                      sums.inside_windings + dot(inside, values), sums.squared_windings + dot(values, values));
  }
  if spread_of(sums) > 0.0 { return estimate_coverage(sums, regression_slope(sums), crossings.mean); }
  return coverage_of_mean(vec4f(f32(beyond) + crossings.mean), flags).x;
}

struct Ray {
  coverage: f32,
  // The squared sine of the steepest angle at which a curve crosses the ray inside the pixel.
  steepness: f32,
  // 1 if it leaves the shape in the pixel, and -1 if it enters.
  facing: f32,
}

// `point` and `pixels_per_unit` have the ray's direction first.
fn cast_ray(hull: Hull, band: u32, point: vec2f, pixels_per_unit: vec2f, vertical: bool) -> Ray {
  var crossings = Crossings();
  var beyond = 0;
  var steepness = 0.0;
  let bands = bands_of(hull);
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
      if abs(crossing) < 0.5 {
        crossings = with_crossing(crossings, crossing, direction);
        if speed > 0.0 { steepness = max(steepness, tangent.y * tangent.y / speed); }
      }
    }
    if crossing >= 0.5 { beyond += i32(direction); }
  }
  let flags = flags_of(hull);
  let facing = f32(is_inside(beyond + i32(crossings.samples[0].x), flags)) - f32(is_inside(beyond, flags));
  return Ray(coverage_along(crossings, beyond, flags), steepness, facing);
}

struct Coverage {
  share: f32,
  // Roughly the outward normal of the edge in the pixel, or zero.
  facing: vec2f,
}

fn coverage_at(hull: Hull, point: vec2f, pixel_size: vec2f) -> Coverage {
  let counts = columns_and_rows_of(hull);
  let band = vec2u(clamp((point - hull.grid.xy) * hull.grid.zw, vec2f(), vec2f(counts - 1u)));
  let across = cast_ray(hull, band.y, point, 1.0 / pixel_size, false);
  let down = cast_ray(hull, counts.y + band.x, point.yx, 1.0 / pixel_size.yx, true);
  let covered = vec2f(across.coverage, down.coverage);
  // A ray is weighted by how squarely it meets an edge. One with a coverage of 0 or 1 has no weight: it met no
  // edge, or only edges inside an overlap of the path with itself.
  let weights = min(covered, 1.0 - covered) * vec2f(across.steepness, down.steepness);
  let total = weights.x + weights.y;
  return Coverage(mix(covered.x, covered.y, select(0.5, weights.y / total, total > 0.0)), vec2f(across.facing, down.facing));
}
