// For each long line: clips it to its surface and cuts it into short ones.
// In: long_lines, placements. Out: lines.
// What lies left of the surface is pressed against its edge, where it still changes the winding.

@group(0) @binding(6) var<storage, read> placements: array<Placement>;
@group(0) @binding(10) var<storage, read_write> lines: array<Line>;
@group(0) @binding(11) var<storage, read> long_lines: array<LongLine>;

// Slides each end along the line until its x lies between `limits`.
fn clamp_x(a: vec4f, b: vec4f, limits: vec2f) -> mat2x4f {
  // Both ends are worked on at once, as the two halves of wide pairs.
  var x = vec4f(a.x, b.x, a.z, b.z);
  var y = vec4f(a.y, b.y, a.w, b.w);
  let clamped = vec4f(clamp(x.xy, limits.xx, limits.yy), 0.0, 0.0);
  let moves = (clamped.xy != x.xy).xyxy;
  if any(moves) && clamped.x != clamped.y {
    let delta = wide_add(b, -a);
    let near = select(a, b, abs(b.x) + abs(b.y) < abs(a.x) + abs(a.y));
    let slid = wide_add(near.yyww, wide_multiply(wide_add(clamped, -near.xxzz), wide_divide(delta.yyww, delta.xxzz)));
    y = select(y, slid, moves);
  }
  x = select(x, clamped, moves);
  return mat2x4f(vec4f(x.x, y.x, x.z, y.z), vec4f(x.y, y.y, x.w, y.w));
}

fn emit_span(start: vec2f, end: vec2f, forward: bool, draw: u32) {
  let origin = vec2i(round(start * SUBPIXELS));
  let delta = vec2i(round(end * SUBPIXELS)) - origin;
  let count = min((max(abs(delta.x), abs(delta.y)) + 16383) / 16384, 1024);
  if count <= 0 { return; }
  let first = allocate(POOL_LINES, u32(count));
  if first == NONE { return; }
  var point = origin;
  for (var i = 1; i <= count; i++) {
    let next = origin + delta / count * i + delta % count * i / count;
    lines[first + u32(i - 1)] = make_line(select(next, point, forward), select(point, next, forward), draw);
    point = next;
  }
}

fn cut(line: LongLine) {
  let box = vec4f(unpack_box(placements[line.draw].surface)) + vec4f(-1.0, -1.0, 1.0, 1.0);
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
  if a.x < box.z { emit_span(vec2f(a.x, heights.x), a, forward, line.draw); }
  if min(a.x, b.x) < box.z { emit_span(a, b, forward, line.draw); }
  if b.x < box.z { emit_span(b, vec2f(b.x, heights.y), forward, line.draw); }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_LONG_LINES, POOL_LINES);
  for (var index = thread.id.x; index < count; index += stride(thread)) { cut(long_lines[index]); }
}
