// What the stages of the tile pipeline share. layout.h is the other side of Pass and the pools.
// wgpu's compiler runs both sides of && and ||, so neither may have an effect.

// One run of the pipeline, which fills a window of tiles of one texture.
struct Pass {
  // From the scene to the target, when this pass draws the target.
  view: Affine,
  // Left, top, right and bottom, in tiles.
  window: vec4u,
  background: vec4f,
  size: vec2u,
  // 0 for the target. Any other number draws the off-screen surfaces that carry it.
  id: u32,
  draw_count: u32,
  job_count: u32,
  flags: u32,
  // Always 0, which the compiler cannot know: see keep().
  zero: u32,
  pixel_ratio: f32,
  capacity: array<vec4u, 3>,
  // How many threads it takes to keep this GPU busy.
  busy_threads: u32,
  // How many to flatten fills with. Strokes take half, since their shader needs twice the registers.
  flatten_threads: u32,
  // The work of this pass whatever it finds, the most that its frame may do, and that of an element of each pool.
  fixed_work: f32,
  max_work: f32,
  element_work: array<vec4f, 3>,
}

const PASS_HAS_WIDE_STAGE = 1u;
const PASS_HAS_BLEND_MODES = 2u;
const PASS_STARTS_FRAME = 16u;
const PASS_FLATTENS_TOGETHER = 64u;

// Each stage defines FIRST_OPEN_POOL, the first that it or a later stage fills. The counts before that are
// plain numbers to it, which the GPU can cache: every thread reads them.
struct Counters {
  // The most that any pass has needed, and whether one overflowed, since the CPU last cleared them.
  peaks: array<u32, 16>,
  // For each pool, whether one before it overflowed.
  halted: array<u32, 16>,
  // The counts of this pass, after an unused word.
  settled: array<u32, 1u + FIRST_OPEN_POOL>,
  open: array<atomic<u32>, 15u - FIRST_OPEN_POOL>,
}

@group(0) @binding(0) var<uniform> config: Pass;
@group(0) @binding(1) var<storage, read_write> counters: Counters;

const THREADS = 128u;
const TILE = 16u;
// Lines have coordinates in 1/256 of a pixel.
const SUBPIXELS = 256.0;
const TILE_SHIFT = 12u;

// The scratch pools, in the order of the stages that fill them.
const POOL_PATH_TILES = 0u;
const POOL_ROWS = 1u;
// Of narrow fills, which a light shader flattens, and then all the others.
const POOL_FILL_ITEMS = 2u;
const POOL_ITEMS = 3u;
const POOL_LONG_LINES = 4u;
const POOL_LINES = 5u;
const POOL_ENTRIES = 6u;
const POOL_SPILL = 7u;
const POOL_SLICES = 8u;
const POOL_CELLS = 9u;
const POOL_COUNT = 10u;
// Not a pool, since it cannot run out: the slots of all tiles' lists.
const COUNT_SLOTS = 10u;
// Nor is this: the work that no pool's count shows, in units of WORK_UNIT.
const COUNT_WORK = 11u;
const WORK_UNIT = 4096.0;
// The frame's work so far, as a float, and whether it has passed the limit.
const PEAK_WORK = 13u;
const PEAK_PAST_LIMIT = 14u;
const PEAK_OVERFLOWED = 15u;

// With this many slices in a tile, a draw's area there is summed into cells, which then take less room.
// The pixels are the same either way.
const SLICES_FOR_CELLS = 256u;

const NONE = 0xffffffffu;

// The first of `count` new elements, or NONE. Counting goes on past the end, to learn the size needed.
// Drivers join the additions of neighbouring threads into one where `count` is a constant or all take part.
// Otherwise they queue up, at under two a nanosecond on an H200.
fn allocate(pool: u32, count: u32) -> u32 {
  let first = atomicAdd(&counters.open[pool - FIRST_OPEN_POOL], count);
  let capacity = config.capacity[pool / 4u][pool % 4u];
  if first > capacity || count > capacity - first {
    for (var later = pool + 1u; later <= POOL_COUNT; later++) { counters.halted[later] = 1u; }
    // The count may wrap round, but the peak must not come out too low.
    if first >= 0x80000000u { counters.peaks[pool] = 0x80000000u; }
    return NONE;
  }
  return first;
}

// Stops the later stages, and all later passes until the CPU has seen it.
fn refuse_frame() {
  counters.peaks[PEAK_PAST_LIMIT] = 1u;
  for (var later = FIRST_OPEN_POOL + 1u; later <= POOL_COUNT; later++) { counters.halted[later] = 1u; }
}

var<private> uncounted_work: f32;

// Counts work that is about to be done. False if the pass is found to be past the limit.
fn spend(work: f32) -> bool {
  uncounted_work += work;
  if uncounted_work < WORK_UNIT { return true; }
  let units = u32(min(uncounted_work / WORK_UNIT, 0x1p26f));
  uncounted_work %= WORK_UNIT;
  let total = atomicAdd(&counters.open[COUNT_WORK - FIRST_OPEN_POOL], units) + units;
  if f32(total) * WORK_UNIT <= config.max_work { return true; }
  refuse_frame();
  return false;
}

// True when an earlier stage ran out of room, so that this one's input is not whole.
fn is_halted() -> bool { return counters.halted[FIRST_OPEN_POOL] != 0u; }

fn input_count(pool: u32) -> u32 { return select(counters.settled[1u + pool], 0u, is_halted()); }

// Stages loop over their input in strides of the whole grid, so any dispatch size gives the same result.
struct Thread {
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
}

fn stride(thread: Thread) -> u32 { return thread.workgroups.x * THREADS; }

// A stage with little input takes as long as its slowest thread, so several lanes share each element.
// How many never changes the result.
struct Lanes {
  first_element: u32,
  stride: u32,
  lane: u32,
  shift: u32,
}

fn lane_shift(elements: u32, wanted_threads: u32) -> u32 { return firstLeadingBit(clamp(wanted_threads / max(elements, 1u), 1u, 32u)); }

fn share_out(id: u32, thread: Thread, elements: u32, wanted_threads: u32) -> Lanes {
  let shift = lane_shift(elements, wanted_threads);
  return Lanes(id >> shift, stride(thread) >> shift, id & ((1u << shift) - 1u), shift);
}

// What the backdrop stage leaves in place of a clip path's slice counts.
const CLIP_OUTSIDE = 0u;
const CLIP_PARTLY = 1u;
const CLIP_INSIDE = 2u;
// Layers that a pixel saves in registers before it spills.
const STACK_DEPTH = 4u;

fn pack_box(box: vec4u) -> vec2u { return box.xz | (box.yw << vec2u(16u)); }
fn unpack_box(box: vec2u) -> vec4u { return vec4u(box.x & 0xffffu, box.x >> 16u, box.y & 0xffffu, box.y >> 16u); }

fn window_tile_count() -> u32 { return (config.window.z - config.window.x) * (config.window.w - config.window.y); }

fn window_index(tile: vec2u) -> u32 {
  return (tile.y - config.window.y) * (config.window.z - config.window.x) + tile.x - config.window.x;
}

fn window_position(index: u32) -> vec2u {
  let width = config.window.z - config.window.x;
  return config.window.xy + vec2u(index % width, index / width);
}

fn path_tile_index(first: u32, box: vec4u, tile: vec2u) -> u32 {
  return first + (tile.y - box.y) * (box.z - box.x) + tile.x - box.x;
}

fn is_inside(winding: i32, flags: u32) -> bool {
  return select(winding, winding & 1, has(flags, DRAW_EVEN_ODD)) != 0;
}

// Whatever a driver makes of a NaN, the result is too small for a walk from it to wrap round.
fn to_subpixels(pixels: vec4f) -> vec4i { return clamp(vec4i(round(pixels * SUBPIXELS)), vec4i(-0x1000000), vec4i(0x1000000)); }

// A box around the mapped `bounds`, with room for `margin` and for the rounding of 32-bit floats.
fn map_bounds(map: Affine, bounds: vec4f, margin: f32) -> vec4f {
  let x = map.x_axis.xyxy * bounds.xxzz;
  let y = map.y_axis.xyxy * bounds.yyww;
  let room = margin + 1e-6 * (max(abs(x.xy), abs(x.zw)) + max(abs(y.xy), abs(y.zw)));
  return vec4f(min(x.xy, x.zw) + min(y.xy, y.zw) - room, max(x.xy, x.zw) + max(y.xy, y.zw) + room) +
         map.translation.xyxy;
}
