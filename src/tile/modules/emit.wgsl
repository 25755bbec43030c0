// Writes the lines that the flatten stage makes.

#import "../elements.layout"
#import "../pass.layout"
#import "counters.wgsl"
#import "elements.wgsl"
#import "pass.wgsl"
#import "shaders/records.layout"
#import "vector.wgsl"

#requires SEGMENT_POOL, lines, long_lines

var<private> draw_index: u32;
// The draw's tiles in pixels, and a pixel more.
var<private> window: vec4f;
// The whole pixel that the draw's points count from, so that moving the view by whole pixels cannot round them differently.
var<private> origin: vec2f;
var<private> next_line: u32;
var<private> reserved_end: u32;

// Lines wait here, so that a workgroup finds room for all of them at once.
const MOST_STAGED = select(256u, 512u, SEGMENT_POOL == POOL_SEGMENTS);
var<workgroup> staged: array<PackedLine, MOST_STAGED>;
var<workgroup> staged_count: atomic<u32>;
var<workgroup> first_staged: u32;

// Once that is full, a thread reserves this many lines at a time for itself.
const LINE_BLOCK = 4u;

// Lavapipe does not clear a workgroup's memory, though WebGPU promises it.
fn begin_lines(thread: u32) {
  if thread == 0u { atomicStore(&staged_count, 0u); }
  workgroupBarrier();
}

fn store_line(line: PackedLine) {
  if next_line == reserved_end {
    let index = atomicAdd(&staged_count, 1u);
    if index < MOST_STAGED {
      staged[index] = line;
      return;
    }
    // Without room it goes on counting, in a range that is never written.
    next_line = min(allocate(POOL_LINES, LINE_BLOCK), 0x80000000u);
    reserved_end = next_line + LINE_BLOCK;
  }
  if next_line < 0x80000000u { lines[next_line] = line; }
  next_line++;
}

fn on_surface(point: Vector) -> Vector {
  if IS_DOUBLE_FLOAT { return point; }
  return from_float(round(to_float(point) * SUBPIXELS) / SUBPIXELS + origin);
}

fn emit(own_start: Vector, own_end: Vector) {
  let start = on_surface(own_start);
  let end = on_surface(own_end);
  let low = min(to_float(start), to_float(end));
  let high = max(to_float(start), to_float(end));
  if high.y < window.y || low.y > window.w || low.x > window.z { return; }
  if any(high - low > vec2f(LONGEST_LINE_PX)) {
    let index = allocate(POOL_LONG_LINES, 1u);
    if index != NONE { long_lines[index] = LongLine(to_double_float(start), to_double_float(end), draw_index); }
    // Two stages will walk it through each tile of the surface that it crosses.
    let size = vec2f(config.size);
    let extent = clamp(high, vec2f(), size) - clamp(low, vec2f(), size);
    count_work(4.0 * (extent.x + extent.y));
    return;
  }

  // Left of the window, a line matters only if it changes the backdrop by crossing into another row of tiles.
  let ends = to_subpixels(vec4f(to_float(start), to_float(end)));
  let crosses_row = ends.y >> TILE_SHIFT != ends.w >> TILE_SHIFT;
  if all(ends.xy == ends.zw) || (high.x < window.x && !crosses_row) { return; }
  store_line(pack_line(Line(ends.xy, ends.zw - ends.xy, draw_index)));
}

// Fills the rest of the thread's block with empty lines, and writes the workgroup's staged ones.
fn finish_lines(thread: u32) {
  for (; next_line < reserved_end && next_line < 0x80000000u; next_line++) { lines[next_line] = PackedLine(); }
  workgroupBarrier();
  let count = min(atomicLoad(&staged_count), MOST_STAGED);
  if thread == 0u && count != 0u { first_staged = allocate(POOL_LINES, count); }
  workgroupBarrier();
  if first_staged == NONE { return; }
  for (var index = thread; index < count; index += THREADS) { lines[first_staged + index] = staged[index]; }
}
