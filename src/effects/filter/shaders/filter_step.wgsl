// The frame around every filter kernel. A dispatch runs a table of steps, each a rectangle of some
// job that is cut into tiles; a workgroup finds the step that its tile belongs to. The kernel supplies
// `shade(pixel, step)`, which returns a premultiplied colour, and the runner `Results` and `WRITES_RESULTS`.
//
// A step is two quads: (first tile, parameters, destination, layer) and its rectangle.
// No step reads what another step of the same dispatch writes.

struct Header {
  base: u32,  // Where the plan starts in `upload`. Every other position counts from there.
  table: u32,
  step_count: u32,
  tile_count: u32,
}

@group(0) @binding(0) var<uniform> header: Header;
@group(0) @binding(1) var<storage, read> upload: array<vec4u>;
// Intermediate pictures, row by row, as four f16 a pixel.
@group(0) @binding(2) var<storage, read_write> scratch: array<vec2u>;
@group(0) @binding(3) var results: Results;

const TILE_SIZE = 16;
const ROWS_AT_ONCE = 4;
const TO_SCRATCH = 0xffffffffu;

const EDGE_NONE = 0u;
const EDGE_DUPLICATE = 1u;
const EDGE_WRAP = 2u;

struct Step {
  parameters: u32,
  origin: vec2i,
}

// A stored picture, which is transparent outside `rect`.
struct Picture {
  address: u32,
  rect: vec4i,
}

fn words(at: u32) -> vec4u { return upload[header.base + at]; }
fn integers(at: u32) -> vec4i { return bitcast<vec4i>(words(at)); }
fn reals(at: u32) -> vec4f { return bitcast<vec4f>(words(at)); }
fn list_word(start: u32, index: u32) -> u32 { return upload[header.base + start + index / 4u][index % 4u]; }
fn picture_at(at: u32) -> Picture { return Picture(words(at).x, integers(at + 1u)); }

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
fn extended(position: i32, begin: i32, end: i32, mode: u32) -> i32 {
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
fn legal(color: vec4f) -> vec4f {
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
    if words(header.table + 2u * middle).x <= tile { low = middle; } else { high = middle; }
  }
  let entry = words(header.table + 2u * low);
  let area = integers(header.table + 2u * low + 1u);
  let size = vec2u(area.zw - area.xy);
  let columns = (size.x + TILE_SIZE - 1u) / TILE_SIZE;
  let corner = vec2u((tile - entry.x) % columns, (tile - entry.x) / columns) * TILE_SIZE;

  let x = corner.x + thread.x;
  if x >= size.x { return; }
  for (var y = corner.y + thread.y; y < min(corner.y + TILE_SIZE, size.y); y += ROWS_AT_ONCE) {
    let color = shade(area.xy + vec2i(vec2u(x, y)), Step(entry.y, area.xy));
    if !WRITES_RESULTS || entry.w == TO_SCRATCH {
      scratch[entry.z + y * size.x + x] = vec2u(pack2x16float(color.rg), pack2x16float(color.ba));
    } else {
      textureStore(results, vec2u(x + (entry.z & 0xffffu), y + (entry.z >> 16u)), entry.w, color);
    }
  }
}
