// Bump allocation from the scratch pools, and the count of the frame's work.
// A stage that overflows a pool halts the later ones, so that none reads an element that was not written.

#import "../pass.layout"
#import "pass.wgsl"
#import "shaders/records.layout"

// The first pool that the stage or a later one fills. The counts before that are plain numbers to it, which
// the GPU can cache: every thread reads them.
#requires FIRST_OPEN_POOL

struct Counters {
  peaks: Peaks,
  // For each pool, whether one before it overflowed.
  halted: array<u32, COUNTER_SLOTS>,
  // The counts of this pass, after an unused word: those of the pools, and then the two below.
  settled: array<u32, 1u + FIRST_OPEN_POOL>,
  open: array<atomic<u32>, COUNTER_SLOTS - 1u - FIRST_OPEN_POOL>,
}

@group(0) @binding(BINDING_COUNTERS) var<storage, read_write> counters: Counters;

// The slots of all tiles' lists. They cannot run out, so they are not a pool.
const COUNT_SLOTS = POOL_COUNT;
// The work that no pool's count shows, in units of WORK_UNIT.
const COUNT_WORK = POOL_COUNT + 1u;
const WORK_UNIT = 4096.0;

// The first of `count` new elements, or NONE. Counting goes on past the end, to learn the size needed.
// Drivers merge the atomic additions of neighbouring threads into one where `count` is a constant or all take part.
// Otherwise they queue up, at under two a nanosecond on an H200.
fn allocate(pool: u32, count: u32) -> u32 {
  let first = atomicAdd(&counters.open[pool - FIRST_OPEN_POOL], count);
  let capacity = pool_capacity(pool);
  if first > capacity || count > capacity - first {
    for (var later = pool + 1u; later <= POOL_COUNT; later++) { counters.halted[later] = 1u; }
    // The count may wrap round, but the peak must not come out too low.
    if first >= 0x80000000u { counters.peaks.sizes[pool] = 0x80000000u; }
    return NONE;
  }
  return first;
}

// Stops the later stages, and all later passes until the CPU has seen it.
fn refuse_frame() {
  counters.peaks.past_limit = 1u;
  for (var later = FIRST_OPEN_POOL + 1u; later <= POOL_COUNT; later++) { counters.halted[later] = 1u; }
}

var<private> uncounted_work: f32;

// Counts work that is about to be done. False if the pass is found to be past the limit.
fn count_work(work: f32) -> bool {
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
