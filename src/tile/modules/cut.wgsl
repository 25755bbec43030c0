// Walks all the lines of a pass. A long one is first clipped to its surface and cut into short ones.
// What lies left of the surface is projected onto its edge, where it still changes the winding.

#import "../elements.layout"
#import "../pass.layout"
#import "boxes.wgsl"
#import "counters.wgsl"
#import "elements.wgsl"
#import "pass.wgsl"
#import "shaders/double_float.wgsl"
#import "threads.wgsl"
#import "walk.wgsl"

@group(0) @binding(BINDING_LONG_LINES) var<storage, read> long_lines: array<LongLine>;

// 32 pixels.
const CUT_LENGTH = 8192;

// Slides each end along the line until its x lies between `limits`.
fn clamp_x(a: vec4f, b: vec4f, limits: vec2f) -> mat2x4f {
  // Both ends are worked on at once, as the two numbers of a double-float vector.
  var x = vec4f(a.x, b.x, a.z, b.z);
  var y = vec4f(a.y, b.y, a.w, b.w);
  let clamped = vec4f(clamp(x.xy, limits.xx, limits.yy), 0.0, 0.0);
  let moves = (clamped.xy != x.xy).xyxy;
  if any(moves) && clamped.x != clamped.y {
    let delta = double_float_add(b, -a);
    let near = select(a, b, abs(b.x) + abs(b.y) < abs(a.x) + abs(a.y));
    let run = double_float_add(clamped, -near.xxzz);
    let slid = double_float_add(near.yyww, double_float_multiply(run, double_float_divide(delta.yyww, delta.xxzz)));
    y = select(y, slid, moves);
  }
  x = select(x, clamped, moves);
  return mat2x4f(vec4f(x.x, y.x, x.z, y.z), vec4f(x.y, y.y, x.w, y.w));
}

fn walk_span(ends: vec4f, forward: bool, draw: u32, lanes: Lanes) {
  let fixed_ends = to_subpixels(ends);
  let origin = fixed_ends.xy;
  let delta = fixed_ends.zw - origin;
  let count = min((max(abs(delta.x), abs(delta.y)) + CUT_LENGTH - 1) / CUT_LENGTH, 512);
  for (var i = i32(lanes.lane); i < count; i += 1 << lanes.shift) {
    let points = origin.xyxy + delta.xyxy * vec4i(i, i, i + 1, i + 1) / count;
    let directed = select(points.zwxy, points, forward);
    walk(Line(directed.xy, directed.zw - directed.xy, draw));
  }
}

fn cut(line: LongLine, lanes: Lanes) {
  let box = vec4f(unpack_box(unpack_placement(placements[line.draw]).surface)) + vec4f(-1.0, -1.0, 1.0, 1.0);
  // Always working downward gives a line and its reverse the same cuts.
  let forward = line.start.y < line.end.y || (line.start.y == line.end.y && line.start.x < line.end.x);
  let top = select(line.end, line.start, forward);
  let bottom = select(line.start, line.end, forward);
  if bottom.y <= box.y || top.y >= box.w { return; }

  let in_height = clamp_x(top.yxwz, bottom.yxwz, box.yw);
  let inside = clamp_x(in_height[0].yxwz, in_height[1].yxwz, box.xz);
  let heights = vec2f(in_height[0].x, in_height[1].x);
  let a = vec2f(inside[0].x, clamp(inside[0].y, heights.x, heights.y));
  let b = vec2f(inside[1].x, clamp(inside[1].y, heights.x, heights.y));
  // Down the edge, across the surface, and down the edge again.
  for (var part = 0u; part < 3u; part++) {
    let ends = select(select(vec4f(b, b.x, heights.y), vec4f(a, b), part == 1u), vec4f(a.x, heights.x, a), part == 0u);
    if min(ends.x, ends.z) < box.z { walk_span(ends, forward, line.draw, lanes); }
  }
}

fn walk_lines(thread: Thread) {
  let count = input_count(POOL_LINES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    let line = unpack_line(lines[index]);
    if any(line.delta != vec2i()) { walk(line); }
  }
  // Long lines start from the other end of the grid, where threads are idle.
  let long_count = input_count(POOL_LONG_LINES);
  let lanes = assign_lanes(stride(thread) - 1u - thread.id.x, thread, long_count, config.busy_threads);
  for (var index = lanes.first_element; index < long_count; index += lanes.stride) { cut(long_lines[index], lanes); }
}
