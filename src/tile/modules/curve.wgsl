// The segment that a thread of the flatten stage works on, points on it, and the steps along it.

#import "../pass.layout"
#import "counters.wgsl"
#import "pass.wgsl"
#import "shaders/double_float.wgsl"
#import "shaders/encoding.layout"
#import "shaders/records.wgsl"
#import "vector.wgsl"

// Lines, conics and cubics all take the form of one rational cubic Bézier curve:
// start + (c1 s²t + c2 st² + c3 t³) / (1 + bulge st), where s = 1 - t.
struct Curve {
  tag: u32,
  address: u32,
  start: Vector,
  end: Vector,
  c1: Vector,
  c2: Vector,
  c3: Vector,
  bulge: Vector,
  // The control points of a quadratic that points the way the curve does: its hodograph, up to a factor.
  h0: Vector,
  h1: Vector,
  h2: Vector,
  // Bounds on the first and second derivatives, in pixels.
  speed: f32,
  bend: f32,
}

var<private> curve: Curve;
var<private> x_axis: Vector;
var<private> y_axis: Vector;
var<private> translation: Vector;
// Left, top, right and bottom of the draw's surface, from the same origin as its points.
var<private> surface: vec4f;

fn scaled(vector: Vector, factor: f32) -> Vector { return multiply(vector, from_float(vec2f(factor))); }
fn is_zero(vector: Vector) -> bool { return all(to_float(vector) == vec2f()); }
fn cross_2d(a: vec2f, b: vec2f) -> f32 { return a.x * b.y - a.y * b.x; }
fn to_pixels(point: Vector) -> Vector { return add(apply(x_axis, y_axis, point), translation); }

fn pixel_length(vector: vec2f) -> f32 {
  let mapped = to_float(x_axis) * vector.x + to_float(y_axis) * vector.y;
  // Squares of the largest coordinates would overflow.
  return length(mapped * 1e-10) * 1e10;
}

// As a double-float vector.
fn load_point(address: u32) -> vec4f {
  let point = load_encoded_point(address);
  let high = vec2f(point.x, point.y);
  return vec4f(high, strict(unpack2x16snorm(point.low)) * strict(abs(high) * 0x1p-24f));
}

// The weight times 2^31, which takes the place of the control point's tag.
fn conic_weight_bits(address: u32) -> u32 { return segment_tag(address + 1u); }

fn load_curve(address: u32) {
  let tag = segment_tag(address);
  let degree = segment_degree(tag);
  let p0 = load_point(address);
  let end = load_point(address + degree);
  let chord = difference(end, p0);
  curve = Curve(tag, address, from_double_float(p0), from_double_float(end), chord, chord * 2.0, chord, Vector(), chord, chord, chord,
                pixel_length(to_float(chord)), 0.0);
  if degree == SEGMENT_LINE { return; }

  let p1 = load_point(address + 1u);
  let p2 = load_point(address + degree - 1u);
  let first = difference(p1, p0);
  let last = difference(end, p2);
  // A conic's weight, or a cubic's 3, scales the first two coefficients.
  var factor = from_float(vec2f(3.0));
  var weight = from_float(vec2f(1.0));
  if degree == SEGMENT_CONIC {
    let bits = conic_weight_bits(address);
    weight = add(from_float(vec2f(f32(bits & 0xffffff00u) * 0x1p-31f)),
                 from_float(vec2f(f32(bits & 0xffu) * 0x1p-31f)));
    factor = weight * 2.0;
  }
  curve.c1 = multiply(first, factor);
  curve.h0 = multiply(first, weight);
  curve.h2 = multiply(last, weight);
  if degree == SEGMENT_CONIC {
    curve.c2 = add(curve.c1, chord);
    curve.bulge = add(factor, from_float(vec2f(-2.0)));
    curve.h1 = chord * 0.5;
    curve.bend = 2.0 * pixel_length(to_float(last) - to_float(first)) + abs(to_float(curve.bulge).x) * curve.speed;
  } else {
    curve.c2 = multiply(difference(p2, p0), factor);
    curve.h1 = difference(p2, p1);
    if has(tag, SEGMENT_SHORT_START) { curve.h0 = Vector(); }
    if has(tag, SEGMENT_SHORT_END) { curve.h2 = Vector(); }
    curve.bend = 6.0 * max(pixel_length(to_float(curve.h1) - to_float(first)),
                           pixel_length(to_float(last) - to_float(curve.h1)));
  }
  curve.speed = 3.0 * (pixel_length(to_float(curve.h0)) + pixel_length(to_float(curve.h1)) + pixel_length(to_float(curve.h2)));
}

// A point in pixels, and a vector along the curve in the geometry's space.
struct Sample {
  point: Vector,
  direction: Vector,
}

fn sample_curve(at: f32) -> Sample {
  var point = select(curve.start, curve.end, at > 0.0);
  var direction = select(curve.h0, curve.h2, at > 0.0);
  if at > 0.0 && at < 1.0 {
    let t = from_float(vec2f(at));
    let s = add(from_float(vec2f(1.0)), -t);
    let ss = multiply(s, s);
    let st = multiply(s, t);
    let tt = multiply(t, t);
    let sum = add(add(multiply(curve.c1, ss), multiply(curve.c2, st)), multiply(curve.c3, tt));
    point = add(curve.start, divide(multiply(sum, t), add(from_float(vec2f(1.0)), multiply(curve.bulge, st))));
    direction = add(add(multiply(curve.h0, ss), multiply(curve.h1, st * 2.0)), multiply(curve.h2, tt));
  }
  // Where a control point coincides with an end, the next control point gives the direction there.
  if is_zero(direction) { direction = select(curve.h1, curve.c3, is_zero(curve.h1)); }
  return Sample(to_pixels(point), direction);
}

// Adaptive subdivision without a stack: a walk from 0 to 1 in equal steps, halving those that are too coarse.
struct Steps {
  position: u32,
  span: u32,
  total: u32,
}

const FULL_SPAN = 0x40000u;

// A huge curve starts with few steps, so that most of it is passed over as out of sight.
fn begin_steps(wanted: f32) -> Steps {
  let count = select(32u, u32(ceil(max(wanted, 1.0))), wanted < 32.0);
  return Steps(0u, FULL_SPAN, count * FULL_SPAN);
}

fn step_end(steps: Steps) -> f32 {
  let end = steps.position + steps.span;
  return select(f32(end) / f32(steps.total), 1.0, end == steps.total);
}

fn advanced(steps: Steps) -> Steps {
  let position = steps.position + steps.span;
  return Steps(position, min(1u << firstTrailingBit(position), FULL_SPAN), steps.total);
}

const HALVING_WORK = 512.0;
const DASH_WORK = 1024.0;

var<private> segment_work: f32;

// As count_work(), for subdividing and dashing. One segment may take only a small share of the limit, since a
// single thread does all of it.
fn count_segment_work(work: f32) -> bool {
  segment_work += work;
  if segment_work * 128.0 <= config.max_work {
    if count_work(work) { return true; }
  }
  segment_work = config.max_work;
  refuse_frame();
  return false;
}

// Whether a line that is `error` from its curve could change the picture.
fn is_too_coarse(start: Vector, end: Vector, error: f32) -> bool {
  let room = 2.0 * error + 1.0;
  return error > TOLERANCE_PX * 1.1 && all(max(to_float(start), to_float(end)) + room > surface.xy) &&
         all(min(to_float(start), to_float(end)) - room < surface.zw) && error < 1e37;
}
