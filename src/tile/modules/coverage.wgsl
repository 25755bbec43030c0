// How much of four pixels in a row a command covers, for the stages that shade.
// A slice touches few of a tile's pixels, so the threads take a slice each, and add up the areas of
// several commands at a time in the workgroup's memory.

#import "../elements.layout"
#import "../pass.layout"
#import "elements.wgsl"
#import "piece.wgsl"
#import "plain.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

@group(0) @binding(BINDING_COMMANDS) var<storage, read> commands: array<PackedCommand>;
@group(0) @binding(BINDING_SLICES) var<storage, read> slices: array<PackedSlice>;
@group(0) @binding(BINDING_CELLS) var<storage, read> cells: array<vec4i>;

// At most 4. More would leave room for fewer workgroups at a time.
const BATCH = select(4u, 3u, IS_PLAIN);
// For each command of the batch, five planes with a word for each thread: one for each of its pixels, and
// one that counts for all four.
var<workgroup> areas: array<array<array<atomic<i32>, THREADS_PER_TILE>, 5>, BATCH>;
var<workgroup> first_threads_value: u32;

// The first thread's value, in all threads. A barrier needs uniform control flow, so what decides whether one
// is reached must come from here or from a read-only buffer: https://www.w3.org/TR/WGSL/#uniformity
fn broadcast(value: u32, thread: u32) -> u32 {
  if thread == 0u { first_threads_value = value; }
  return workgroupUniformLoad(&first_threads_value);
}

fn add_slice(place: u32, slice: PackedSlice) {
  let crossing = row_crossing(piece_of(slice), row_of(slice));
  let row = 4u * row_of(slice);
  var quarter = u32(max(crossing.x * 0.25, 0.0));
  for (; quarter < 4u && f32(4u * quarter) < crossing.y; quarter++) {
    let area = area_right_of(crossing, f32(4u * quarter) + vec4f(0.0, 1.0, 2.0, 3.0));
    atomicAdd(&areas[place][0][row + quarter], area.x);
    atomicAdd(&areas[place][1][row + quarter], area.y);
    atomicAdd(&areas[place][2][row + quarter], area.z);
    atomicAdd(&areas[place][3][row + quarter], area.w);
  }
  let height = i32(crossing.z);
  if quarter <= 0u { atomicAdd(&areas[place][4][row], height); }
  if quarter <= 1u { atomicAdd(&areas[place][4][row + 1u], height); }
  if quarter <= 2u { atomicAdd(&areas[place][4][row + 2u], height); }
  if quarter <= 3u { atomicAdd(&areas[place][4][row + 3u], height); }
}

// Clears the areas of a command that has slices, and returns the first and their number.
fn clear_areas(start: u32, place: u32, end: u32, thread: u32) -> vec2u {
  if place >= BATCH { return vec2u(); }
  let command = unpack_command(commands[min(start + place, end - 1u)]);
  let count = select(command.slice_count, 0u, (start + place >= end) | (command.slice_count >= SLICES_FOR_CELLS));
  if count != 0u {
    atomicStore(&areas[place][0][thread], 0);
    atomicStore(&areas[place][1][thread], 0);
    atomicStore(&areas[place][2][thread], 0);
    atomicStore(&areas[place][3][thread], 0);
    atomicStore(&areas[place][4][thread], 0);
  }
  return vec2u(command.coverage, count);
}

// Sums the slices of the commands from `start` to `end`, which are at most BATCH.
fn sum_batch(start: u32, end: u32, thread: u32) {
  let a = clear_areas(start, 0u, end, thread);
  let b = clear_areas(start, 1u, end, thread);
  let c = clear_areas(start, 2u, end, thread);
  let d = clear_areas(start, 3u, end, thread);
  let ends = a.y + vec4u(0u, b.yyy) + vec4u(0u, 0u, c.yy) + vec4u(0u, 0u, 0u, d.y);
  if ends.w == 0u { return; }
  workgroupBarrier();
  for (var index = thread; index < ends.w; index += THREADS_PER_TILE) {
    let past = vec3u(index) >= ends.xyz;
    let offset = select(select(select(a.x, b.x - ends.x, past.x), c.x - ends.y, past.y), d.x - ends.z, past.z);
    add_slice(u32(past.x) + u32(past.y) + u32(past.z), slices[offset + index]);
  }
  workgroupBarrier();
}

fn area_of(command: Command, place: u32, thread: u32) -> vec4i {
  if command.slice_count >= SLICES_FOR_CELLS {
    let own = command.coverage * THREADS_PER_TILE + thread;
    var before = 0;
    if thread % 4u >= 1u { before += dot(cells[own - 1u], vec4i(1)); }
    if thread % 4u >= 2u { before += dot(cells[own - 2u], vec4i(1)); }
    if thread % 4u >= 3u { before += dot(cells[own - 3u], vec4i(1)); }
    let steps = cells[own];
    return before + steps.x + vec4i(0, steps.yyy) + vec4i(0, 0, steps.zz) + vec4i(0, 0, 0, steps.w);
  }
  return vec4i(atomicLoad(&areas[place][0][thread]), atomicLoad(&areas[place][1][thread]),
               atomicLoad(&areas[place][2][thread]), atomicLoad(&areas[place][3][thread])) +
         atomicLoad(&areas[place][4][thread]);
}

// `place` is the command's in the batch that was last summed.
fn coverage_of(command: Command, place: u32, thread: u32) -> vec4f {
  if command.slice_count == 0u { return vec4f(1.0); }
  var area = abs(command.backdrop * FULL_AREA + area_of(command, place, thread));
  if has(command.flags, DRAW_EVEN_ODD) { area = FULL_AREA - abs((area & vec4i(2 * FULL_AREA - 1)) - FULL_AREA); }
  let sum = vec4f(area) / f32(FULL_AREA);
  let single = f32(command.flags >> HAIRLINE_SHIFT) / 256.0;
  // More area than one strand of a hairline can give means that several cross the pixel. The excess is eased as
  // if they overlapped at random.
  if single != 0.0 { return min(sum, 1.0 - (1.0 - single) * exp(min(single - sum, vec4f()) / (1.0 - single))); }
  let coverage = min(sum, vec4f(1.0));
  return select(coverage, step(vec4f(0.5), coverage), has(command.flags, DRAW_CRISP));
}
