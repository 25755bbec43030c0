// Part of the flatten stage: writes the thread's lines.

var<private> draw_index: u32;
// The draw's tiles in pixels, and a pixel more.
var<private> window: vec4f;
var<private> next_line: u32;
var<private> reserved_end: u32;

// Room is reserved for `block` lines at a time.
fn emit_in_blocks(start: Vector, end: Vector, block: u32) {
  let low = min(to_float(start), to_float(end));
  let high = max(to_float(start), to_float(end));
  if high.y < window.y || low.y > window.w || low.x > window.z { return; }
  if any(high - low > vec2f(LONGEST_LINE)) {
    let index = allocate(POOL_LONG_LINES, 1u);
    if index != NONE { long_lines[index] = LongLine(to_wide(start), to_wide(end), draw_index); }
    // Two stages will walk it through each tile of the surface that it crosses.
    let size = vec2f(config.size);
    let extent = clamp(high, vec2f(), size) - clamp(low, vec2f(), size);
    spend(4.0 * (extent.x + extent.y));
    return;
  }

  // Far to the left only the height matters.
  let ends = to_subpixels(vec4f(to_float(start), to_float(end)));
  let crosses_row = ends.y >> TILE_SHIFT != ends.w >> TILE_SHIFT;
  if all(ends.xy == ends.zw) || (high.x < window.x && !crosses_row) { return; }
  if next_line == reserved_end {
    next_line = allocate(POOL_LINES, block);
    reserved_end = next_line + block;
    if next_line == NONE {
      // Go on counting, in a range that is never written.
      next_line = 0x80000000u;
      reserved_end = next_line + block;
    }
  }
  if next_line < 0x80000000u { lines[next_line] = make_line(ends.xy, ends.zw, draw_index); }
  next_line++;
}

fn emit(start: Vector, end: Vector) { emit_in_blocks(start, end, select(2u, 4u, ITEM_POOL == POOL_ITEMS)); }

fn release_unused_lines() {
  for (; next_line < reserved_end && next_line < 0x80000000u; next_line++) { lines[next_line] = Line(); }
}
