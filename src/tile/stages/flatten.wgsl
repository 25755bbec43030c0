// For each segment: the lines of its fill, or of the outline of its stroke or dashes, in pixels.
// In: fill_segments or segments, draws, geometry, placements, mappings.
// Out: lines, long_lines.
// Invariant: the lines depend on the view but not on the window, so a picture drawn in strips equals one drawn whole.

#import "../elements.layout"
#import "../modules/boxes.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/curve.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/emit.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/stroke.wgsl"
#import "../modules/threads.wgsl"
#import "../modules/vector.wgsl"
#import "../pass.layout"
#import "shaders/encoding.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

// `fills` needs the fewest registers. `strokes` takes any draw of ordinary size, and `double_float` the rest.
#variants fills strokes double_float

#if fills
const SEGMENT_POOL = POOL_FILL_SEGMENTS;
@group(0) @binding(BINDING_FILL_SEGMENTS) var<storage, read> segments: array<PackedSegment>;
#else
const SEGMENT_POOL = POOL_SEGMENTS;
@group(0) @binding(BINDING_SEGMENTS) var<storage, read> segments: array<PackedSegment>;
#end

const FIRST_OPEN_POOL = POOL_LONG_LINES;

@group(0) @binding(BINDING_DRAWS) var<storage, read> draws: array<DrawRecord>;
@group(0) @binding(BINDING_GEOMETRY) var<storage, read> geometry: array<vec4u>;
@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_MAPPINGS) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(BINDING_LINES) var<storage, read_write> lines: array<PackedLine>;
@group(0) @binding(BINDING_LONG_LINES) var<storage, read_write> long_lines: array<LongLine>;

var<private> lanes: Lanes;

// A stretch of the segment, and how it ends on each side.
struct Part {
  range: vec2f,
  ends: vec2u,
}

// A cut across the stroke. For a fill, all three points are the same.
struct Section {
  center: Vector,
  left: Vector,
  right: Vector,
  tangent: Vector,
}

fn section_at(at: f32, is_stroke: bool) -> Section {
  let sample = sample_curve(at);
  if !is_stroke { return Section(sample.point, sample.point, sample.point, Vector()); }
  let tangent = tangent_of(in_stroke_space(sample.direction));
  let offset = pen_offset(perpendicular(tangent));
  return Section(sample.point, add(sample.point, offset), add(sample.point, -offset), tangent);
}

// Where a curve turns tighter than the pen, two sections cross, and the triangle beyond the
// crossing is wound backward. Going twice round it the other way turns it over.
fn emit_sides(a: Section, b: Section, can_fold: bool) {
  var sides = Corners(a.left, b.right);
  var targets = Corners(b.left, a.right);
  if can_fold {
    let offset = add(a.left, -a.center);
    let next_offset = add(b.left, -b.center);
    let along = cross_2d(to_float(add(b.center, -a.center)), to_float(next_offset));
    let across = cross_2d(to_float(offset), to_float(add(next_offset, -offset)));
    if abs(along) < abs(across) {
      let crossing = add(a.center, scaled(offset, along / across));
      // The turn tells the side. `along` cannot, where the centre moves by less than its rounding.
      let on_left = across * cross_2d(to_float(pen.x_axis), to_float(pen.y_axis)) < 0.0;
      let start = select(b.right, a.left, on_left);
      let end = select(a.right, b.left, on_left);
      for (var i = 0u; i < 4u; i++) { emit(select(start, crossing, i >= 2u), select(crossing, end, i >= 2u)); }
      if on_left {
        sides.left = end;
        targets.left = start;
      } else {
        sides.right = end;
        targets.right = start;
      }
    }
  }
  emit(sides.left, targets.left);
  emit(sides.right, targets.right);
}

// Emits this lane's share of a part's lines, with the cap or join at any end that falls to it.
fn trace(part: Part, is_stroke: bool) {
  var a = Section();
  var last = Section();
  for (var side = 0u; side < 2u; side++) {
    a = last;
    last = section_at(select(part.range.y, part.range.x, side == 0u), is_stroke);
  }

  let is_curve = segment_degree(curve.tag) != SEGMENT_LINE;
  let extent = part.range.y - part.range.x;
  let bend = curve.bend * extent * extent / 8.0;
  let radius = select(0.0, pen.radius / 8.0, is_stroke);
  let whole_turn = to_float(last.tangent) - to_float(a.tangent);
  // The tangents at the ends of an S-bend can be equal, so a thick stroke takes at least two steps.
  let least = select(1.0, 2.0, is_curve && radius > 0.125);
  var steps = begin_steps(max(least, sqrt((bend + 1.5 * radius * dot(whole_turn, whole_turn)) / TOLERANCE_PX)));
  let own = (((lanes.lane + vec2u(0u, 1u)) * (steps.total / FULL_SPAN)) >> vec2u(lanes.shift)) * FULL_SPAN;
  if own.x == own.y { return; }

  for (var side = u32(own.x != 0u); is_stroke && side <= u32(own.y == steps.total); side++) {
    let is_start = side == 0u;
    let corners = close_end(select(last.center, a.center, is_start), select(last.tangent, -a.tangent, is_start),
                            select(part.ends.y, part.ends.x, is_start));
    if is_start {
      a.left = corners.right;
      a.right = corners.left;
    } else {
      last.left = corners.left;
      last.right = corners.right;
    }
  }

  // A lane begins by retaking the step before its own, so that the two lanes get their shared section
  // from the same instructions, and it cannot round differently.
  steps.position = max(own.x, FULL_SPAN) - FULL_SPAN;
  while steps.position < own.y {
    let at = step_end(steps);
    var b = last;
    if at < 1.0 { b = section_at(part.range.x + at * extent, is_stroke); }
    if steps.position >= own.x {
      let share = f32(steps.span) / f32(steps.total);
      let turn = to_float(add(b.tangent, -a.tangent));
      let error = bend * share * share + radius * dot(turn, turn);
      if steps.span > 1u && (is_too_coarse(a.left, b.left, error) || is_too_coarse(a.right, b.right, error)) {
        if count_segment_work(HALVING_WORK) {
          steps.span /= 2u;
          continue;
        }
      }
      if is_stroke { emit_sides(a, b, is_curve); } else { emit(a.left, b.left); }
    }
    a = b;
    steps = advanced(steps);
  }
}

// A walk through the dashes of a Part.
struct Dashes {
  // Of the first DashRecord.
  address: u32,
  count: u32,
  period: f32,
  // The pattern's position at the segment's start, and its advance along the segment.
  phase: f32,
  advance: f32,
  cycle: f32,
  index: u32,
}

fn begin_dashes(draw: DrawRecord, pixel_ratio: f32, start: f32) -> Dashes {
  let header = load_dash_header(draw.dashes);
  let period = header.period;
  let encoded = load_encoded_span(curve.address + draw.span_offset);
  var span = vec2f(encoded.start, encoded.length);
  if has(draw.flags, DRAW_NON_SCALING) { span *= sqrt(abs(cross_2d(to_float(x_axis), to_float(y_axis)))) / pixel_ratio; }
  let phase = fract((span.x + header.offset) / period) * period;
  let advance = max(span.y, period * 1e-6);
  let cycle = floor((phase + start * advance) / period);
  return Dashes(draw.dashes + DASH_HEADER_WORDS, header.count, period, phase, advance, cycle, 0u);
}

fn period_in_pixels(dashes: Dashes) -> f32 { return curve.speed * dashes.period / dashes.advance; }

// Moves on by one dash, and returns as much of it as lies in `whole`: a backward range if none does.
fn next_dash(dashes: ptr<function, Dashes>, whole: Part, reach: f32) -> Part {
  let walk = *dashes;
  let cycle_start = (walk.cycle * walk.period - walk.phase) / walk.advance;
  let range = cycle_start + dash_range(walk.address + walk.index) / walk.advance;
  (*dashes).index = (walk.index + 1u) % walk.count;
  if (*dashes).index == 0u {
    // Cycles too far away to be seen are skipped.
    let point = to_float(sample_curve(clamp(range.y, 0.0, 1.0)).point);
    let gap = max(surface.xy - point, point - surface.zw);
    (*dashes).cycle += max(1.0, floor((max(gap.x, gap.y) - reach) / period_in_pixels(walk)) - 1.0);
  }
  let shown = vec2f(max(range.x, whole.range.x), min(range.y, whole.range.y));
  if shown.x == shown.y && range.x != range.y { return Part(vec2f(1.0, 0.0), vec2u()); }
  return Part(shown, select(whole.ends, vec2u(END_CAP), shown == range));
}

fn flatten(segment: Segment, placement: Placement) {
  draw_index = segment.draw;
  window = vec4f(unpack_box(placement.tiles) * TILE_SIZE) + vec4f(-1.0, -1.0, 1.0, 1.0);
  let map = mappings[segment.draw].to_pixels;
  x_axis = from_double_float(map.x_axis);
  y_axis = from_double_float(map.y_axis);
  origin = select(floor(map.translation.xy), vec2f(), IS_DOUBLE_FLOAT);
  translation = difference(map.translation, vec4f(origin, 0.0, 0.0));

  let is_stroke = SEGMENT_POOL == POOL_SEGMENTS && has(placement.flags, DRAW_STROKE);
  let is_line = segment.chord_end != 0u || segment_degree(segment_tag(segment.point)) == SEGMENT_LINE;
  // A line is one step, which falls to the last lane.
  if is_line && (lanes.lane + 1u) >> lanes.shift == 0u { return; }
  if is_line && !is_stroke {
    let end = select(segment.point + 1u, segment.chord_end, segment.chord_end != 0u);
    emit(to_pixels(from_double_float(load_point(segment.point))), to_pixels(from_double_float(load_point(end))));
    return;
  }

  surface = vec4f(unpack_box(placement.surface)) - origin.xyxy;
  load_curve(segment.point);
  var whole = Part(vec2f(f32(segment.range & 0xffffu), f32(segment.range >> 16u)) / f32(RANGE_END), vec2u(END_CUT));
  if whole.range.x == 0.0 { whole.ends.x = select(END_CAP, END_MEETS_PREVIOUS, has(curve.tag, SEGMENT_HAS_PREVIOUS)); }
  if whole.range.y == 1.0 { whole.ends.y = select(END_CAP, END_MEETS_NEXT, has(curve.tag, SEGMENT_HAS_NEXT)); }

  segment_work = 0.0;
  var dashes = Dashes();
  if is_stroke {
    let draw = draws[segment.draw];
    var thinning = 1.0;
    if has(draw.flags, DRAW_DASHED) {
      dashes = begin_dashes(draw, placement.pixel_ratio, whole.range.x);
      // Dashes too fine to see become a thinner solid line with as much ink.
      if period_in_pixels(dashes) < 0.5 && curve.speed > 0.0 {
        dashes.count = 0u;
        thinning = dashes_drawn_share(draw.dashes);
      }
    }
    load_pen(draw, placement.pixel_ratio, thinning);
  }

  // The bound ends the walk where floats can no longer tell one cycle from the next.
  for (var round = 0u; round < 32768u; round++) {
    var part = whole;
    if dashes.count != 0u { part = next_dash(&dashes, whole, placement.reach); }
    if part.range.x <= part.range.y { trace(part, is_stroke); }
    if dashes.count == 0u || dashes.cycle * dashes.period > dashes.phase + whole.range.y * dashes.advance { break; }
    // Round caps take more steps the larger they are. Each lane of a curve goes through all its dashes.
    let caps = select(0.0, min(sqrt(pen.radius), 20.0), cap_of(pen.flags) == CAP_ROUND);
    if !count_segment_work(DASH_WORK * (1.0 + caps) / f32(1u << select(lanes.shift, 0u, is_line))) { break; }
  }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  begin_lines(thread.id.x % THREADS);
  let count = input_count(SEGMENT_POOL);
  lanes = assign_lanes(thread.id.x, thread, count, config.flatten_threads >> u32(SEGMENT_POOL == POOL_SEGMENTS));
  for (var index = lanes.first_element; index < count; index += lanes.stride) {
    let segment = unpack_segment(segments[index]);
    let placement = unpack_placement(placements[segment.draw]);
    if has(placement.flags, PLACEMENT_DOUBLE_FLOAT) == IS_DOUBLE_FLOAT { flatten(segment, placement); }
  }
  finish_lines(thread.id.x % THREADS);
}
