// The caps and joins at the ends of a segment's stroke: https://www.w3.org/TR/SVG2/painting.html#StrokeShape
// Each segment becomes a closed outline of its own, all wound the same way, so that their union is
// the stroke, and no thread depends on another's rounding.

#import "../pass.layout"
#import "boxes.wgsl"
#import "curve.wgsl"
#import "emit.wgsl"
#import "shaders/encoding.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"
#import "vector.wgsl"

struct Pen {
  // From a unit vector in the stroke's space to an offset in pixels.
  x_axis: Vector,
  y_axis: Vector,
  // Its largest offset.
  radius: f32,
  // In the stroke's space: that of the geometry, or pixels for a non-scaling stroke.
  half_width: f32,
  miter_limit: f32,
  flags: u32,
}

var<private> pen: Pen;

fn pen_offset(direction: Vector) -> Vector { return apply(pen.x_axis, pen.y_axis, direction); }

fn in_stroke_space(vector: Vector) -> Vector {
  if has(pen.flags, DRAW_NON_SCALING) { return apply(x_axis, y_axis, vector); }
  return vector;
}

// A subpath of no length has caps along the x axis.
fn tangent_of(vector: Vector) -> Vector {
  return unit(select(vector, from_float(vec2f(1.0, 0.0)), is_zero(vector)));
}

fn load_pen(draw: DrawRecord, pixel_ratio: f32, thinning: f32) {
  var x = x_axis;
  var y = y_axis;
  var factor = thinning;
  if has(draw.flags, DRAW_NON_SCALING) {
    x = from_float(vec2f(1.0, 0.0));
    y = from_float(vec2f(0.0, 1.0));
    factor *= pixel_ratio;
  }
  let stretch = singular_values(to_float(x), to_float(y)).x;
  if has(draw.flags, DRAW_CRISP) { factor = max(factor, 0.5 / (draw.half_width.x * stretch)); }
  let half_width = scaled(from_double_float(draw.half_width.xxyy), factor);
  pen = Pen(multiply(x, half_width), multiply(y, half_width), to_float(half_width).x * stretch,
            to_float(half_width).x, draw.miter_limit, draw.flags);
}

fn emit_directed(start: Vector, end: Vector, forward: bool) {
  emit(select(end, start, forward), select(start, end, forward));
}

// An arc of the pen's edge, from the unit vector `first` through `middle` to `last`. Each of its halves is at
// most a quarter turn.
fn emit_arc(center: Vector, first: Vector, middle: Vector, last: Vector, start: Vector, end: Vector, forward: bool) {
  let half_chord = distance(to_float(first), to_float(middle));
  var steps = begin_steps(half_chord * inverseSqrt(1.0 - 0.25 * half_chord * half_chord) * sqrt(pen.radius / (8.0 * TOLERANCE_PX)));
  steps.total *= 2u;
  var direction = first;
  var point = start;
  while steps.position < steps.total {
    let at = step_end(steps);
    let outer = select(first, last, at > 0.5);
    let next_direction = unit(add(middle, scaled(add(outer, -middle), abs(2.0 * at - 1.0))));
    let next_point = select(add(center, pen_offset(next_direction)), end, at == 1.0);
    let turn = to_float(add(next_direction, -direction));
    if steps.span > 1u && is_too_coarse(point, next_point, pen.radius * dot(turn, turn) / 8.0) {
      if count_segment_work(HALVING_WORK) {
        steps.span /= 2u;
        continue;
      }
    }
    emit_directed(point, next_point, forward);
    direction = next_direction;
    point = next_point;
    steps = advanced(steps);
  }
}

// How a stretch of stroke ends.
const END_CUT = 0u;
const END_CAP = 1u;
// It meets another segment. The earlier of the two draws the join.
const END_MEETS_PREVIOUS = 2u;
const END_MEETS_NEXT = 3u;

// The vector from a segment's end onward along its neighbour.
fn neighbour_vector(end: u32) -> Vector {
  let is_next = end == END_MEETS_NEXT;
  let address = curve.address + select(0u, segment_degree(curve.tag), is_next);
  let corner = load_point(address);
  var vector = Vector();
  let skips = is_next && has(segment_tag(address), SEGMENT_SHORT_START);
  for (var step = 1u + u32(skips); step <= 3u && is_zero(vector); step++) {
    vector = difference(load_point(select(address - step, address + step, is_next)), corner);
  }
  return in_stroke_space(vector);
}

struct Corners {
  left: Vector,
  right: Vector,
}

// Closes the outline at `center`, where it heads outward along `tangent`, from its left corner to its right.
fn close_end(center: Vector, tangent: Vector, end: u32) -> Corners {
  let is_join = end >= END_MEETS_PREVIOUS;
  // A cap is drawn as a join that turns right round.
  var onward = -tangent;
  var room = 0.0;
  if is_join {
    let vector = neighbour_vector(end);
    onward = tangent_of(vector);
    let neighbour_is_line = has(curve.tag, select(SEGMENT_PREVIOUS_IS_LINE, SEGMENT_NEXT_IS_LINE, end == END_MEETS_NEXT));
    if neighbour_is_line && segment_degree(curve.tag) == SEGMENT_LINE && !has(pen.flags, DRAW_DASHED) {
      room = 0.5 * min(length(to_float(vector)), length(to_float(in_stroke_space(curve.c3))));
    }
  }
  let sine = select(0.0, cross_2d(to_float(tangent), to_float(onward)), is_join);
  let left_is_outer = sine >= 0.0;
  let normal = perpendicular(select(-tangent, tangent, left_is_outer));
  let onward_normal = perpendicular(select(-onward, onward, left_is_outer));
  let offset = pen_offset(normal);
  var outer = add(center, offset);
  var inner = add(center, -offset);

  let bisector = add(normal, onward_normal);
  let squares = multiply(bisector, bisector);
  // 1 + cos(turn), which is 2 / (miter length)².
  let closeness = add(squares, swapped(squares)) * 0.5;
  let sharpness = abs(sine) / max(to_float(closeness).x, 1e-12);
  let join = select(join_of(pen.flags), JOIN_ROUND, end == END_MEETS_NEXT && has(curve.tag, SEGMENT_ENDS_IN_CUSP));
  let is_gentle = to_float(closeness).x > 1.0 && pen.radius * sharpness * sharpness < TOLERANCE_PX;
  let is_mitered = is_join && (is_gentle || (join < JOIN_ROUND && to_float(closeness).x * pen.miter_limit * pen.miter_limit >= 2.0));
  // Two lines that are long enough end where their inner edges cross, and so cover nothing twice.
  let is_trimmed = to_float(closeness).x > 0.01 && pen.half_width * sharpness < room;
  var miter = offset;
  if is_mitered || is_trimmed { miter = pen_offset(divide(bisector, closeness)); }
  if is_trimmed { inner = add(center, -miter); }
  if is_trimmed && is_mitered { outer = add(center, miter); }

  var point = outer;
  let needs_join = !(is_trimmed && is_mitered);
  let draws_join = end == END_MEETS_NEXT && needs_join && pen.radius * distance(to_float(normal), to_float(onward_normal)) > 0.002;
  let cap = select(CAP_BUTT, cap_of(pen.flags), end == END_CAP);
  if draws_join || cap != CAP_BUTT {
    let far_side = select(inner, add(center, pen_offset(onward_normal)), is_join);
    if cap == CAP_ROUND || (draws_join && join == JOIN_ROUND && !is_mitered) {
      emit_arc(center, normal, unit(add(tangent, -onward)), onward_normal, outer, far_side, left_is_outer);
    } else {
      if is_mitered {
        point = add(center, miter);
        emit_directed(outer, point, left_is_outer);
      } else if cap == CAP_SQUARE || join == JOIN_MITER_CLIP {
        let half_cosine = sqrt(0.5 * to_float(closeness).x);
        let extension = select(1.0, (pen.miter_limit - half_cosine) * inverseSqrt(1.0 - half_cosine * half_cosine), is_join);
        let corner = add(outer, pen_offset(scaled(tangent, extension)));
        point = add(far_side, pen_offset(scaled(onward, -extension)));
        emit_directed(outer, corner, left_is_outer);
        emit_directed(corner, point, left_is_outer);
      }
      emit_directed(point, far_side, left_is_outer);
    }
    point = far_side;
  }
  // Going through the centre, as the neighbour does, makes the edges inside a thick stroke cancel exactly.
  if is_join && !is_trimmed && (draws_join || pen.radius > 1.0) {
    emit_directed(point, center, left_is_outer);
    point = center;
  }
  emit_directed(point, inner, left_is_outer);
  return Corners(select(inner, outer, left_is_outer), select(outer, inner, left_is_outer));
}
