// The entry point of every filter kernel. A dispatch runs a table of steps, each a rectangle of some job that is
// cut into tiles. A workgroup finds the step that its tile belongs to by a binary search.
// In: header, upload, and what the kernel reads of scratch and the sources.
// Out: scratch, or results.
// Invariant: no step reads what another step of the same dispatch writes.

#import "shaders/filter_steps.layout"

// The kernel's `shade(pixel, step)` returns a premultiplied colour.
#requires shade, WRITES_RESULTS

#variants rgba8 rgba16_float

#if rgba8
alias Results = texture_storage_2d_array<rgba8unorm, write>;
#else
alias Results = texture_storage_2d_array<rgba16float, write>;
#end

@group(0) @binding(0) @dynamic_offset var<uniform> header: DispatchHeader;
@group(0) @binding(1) var<storage, read> upload: array<vec4u>;
// Intermediate pictures, row by row.
@group(0) @binding(2) var<storage, read_write> scratch: array<ScratchPixel>;
@group(0) @binding(3) var results: Results;

const ROWS_AT_ONCE = 4;

struct Step {
  // The position of its kernel's parameters.
  parameters: u32,
  // Its top left pixel.
  origin: vec2i,
}

// A stored picture, which is transparent outside `rect`.
struct Picture {
  address: u32,
  rect: vec4i,
}

fn plan_quad(at: u32) -> vec4u { return upload[header.base + at]; }
// An element of a list that has four to a quad.
fn list_word(start: u32, index: u32) -> u32 { return upload[header.base + start + index / 4u][index % 4u]; }

fn inside(pixel: vec2i, rect: vec4i) -> bool { return all(pixel >= rect.xy) && all(pixel < rect.zw); }

fn fetch(address: u32) -> vec4f {
  let halves = scratch[address];
  return vec4f(unpack2x16float(halves.x), unpack2x16float(halves.y));
}

fn load(picture: Picture, pixel: vec2i) -> vec4f {
  if !inside(pixel, picture.rect) { return vec4f(0.0); }
  let local = pixel - picture.rect.xy;
  return fetch(picture.address + u32(local.y * (picture.rect.z - picture.rect.x) + local.x));
}

// The position between `begin` and `end` that an edge mode shows at `position`.
fn apply_edge_mode(position: i32, begin: i32, end: i32, mode: u32) -> i32 {
  if mode == EDGE_DUPLICATE { return clamp(position, begin, end - 1); }
  if mode == EDGE_WRAP {
    // Drivers disagree on the remainder of a negative number.
    let period = u32(end - begin);
    if position < begin { return end - 1 - i32(u32(begin - 1 - position) % period); }
    return begin + i32(u32(position - begin) % period);
  }
  return position;
}

fn unpremultiplied(color: vec4f) -> vec4f {
  return vec4f(select(vec3f(0.0), color.rgb / color.a, color.a > 0.0), color.a);
}

// Clamps a straight colour and premultiplies it.
fn premultiplied(color: vec4f) -> vec4f {
  let clamped = saturate(color);
  return vec4f(clamped.rgb * clamped.a, clamped.a);
}

// Clamps a premultiplied colour to a valid one.
fn clamp_premultiplied(color: vec4f) -> vec4f {
  let clamped = saturate(color);
  return min(clamped, clamped.aaaa);
}

// pow(), but defined where the base is 0.
fn power(base: f32, exponent: f32) -> f32 { return pow(max(base, 1e-30), exponent); }

@compute @workgroup_size(TILE_SIZE, ROWS_AT_ONCE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_id) thread: vec3u) {
  let tile = group.y * groups.x + group.x;
  if tile >= header.tile_count { return; }
  var low = 0u;
  var high = header.step_count;
  while high - low > 1u {
    let middle = (low + high) / 2u;
    if step_first_tile(header.table + STEP_ENTRY_WORDS * middle) <= tile { low = middle; } else { high = middle; }
  }
  let task = step_task(header.table + STEP_ENTRY_WORDS * low);
  let area = step_area(header.table + STEP_ENTRY_WORDS * low);
  let size = vec2u(area.zw - area.xy);
  let columns = (size.x + TILE_SIZE - 1u) / TILE_SIZE;
  let corner = vec2u((tile - task.first_tile) % columns, (tile - task.first_tile) / columns) * TILE_SIZE;

  let x = corner.x + thread.x;
  if x >= size.x { return; }
  for (var y = corner.y + thread.y; y < min(corner.y + TILE_SIZE, size.y); y += ROWS_AT_ONCE) {
    let color = shade(area.xy + vec2i(vec2u(x, y)), Step(task.parameters, area.xy));
    if !WRITES_RESULTS || task.layer == TO_SCRATCH {
      scratch[task.destination + y * size.x + x] = vec2u(pack2x16float(color.rg), pack2x16float(color.ba));
    } else {
      textureStore(results, vec2u(x + (task.destination & 0xffffu), y + (task.destination >> 16u)), task.layer, color);
    }
  }
}
