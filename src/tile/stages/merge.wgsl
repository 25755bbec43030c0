// For each entry: merges the sorted runs of its tile's list, by a binary search of each for its own key, and
// writes its command. One thread also adds up the pass's peaks and work, since no later stage allocates.
// In: entries, tiles, keys, draws, placements.
// Out: commands, peaks.
// Invariant: each tile's commands are in paint order.

#import "../elements.layout"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/threads.wgsl"
#import "../modules/tile.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(BINDING_DRAWS) var<storage, read> draws: array<DrawRecord>;
@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_ENTRIES) var<storage, read> entries: array<PackedEntry>;
@group(0) @binding(BINDING_TILES) var<storage, read> tiles: array<Tile>;
@group(0) @binding(BINDING_KEYS) var<storage, read> keys: array<SortKey>;
@group(0) @binding(BINDING_COMMANDS) var<storage, read_write> commands: array<PackedCommand>;

fn merge(entry: Entry) {
  let tile = tiles[entry.tile];
  let run = run_length(tile.command_count);
  var slot = entry.slot;
  if tile.command_count > run {
    let sorted = pool_capacity(POOL_ENTRIES) + tile.first_slot;
    let key = keys[sorted + entry.slot];
    slot = 0u;
    for (var start = 0u; start < tile.command_count; start += run) {
      var low = start;
      var high = min(start + run, tile.command_count);
      while low < high {
        let middle = (low + high) / 2u;
        if keys[sorted + middle] < key { low = middle + 1u; } else { high = middle; }
      }
      slot += low - start;
    }
  }
  let draw = draws[entry.draw];
  let placement = unpack_placement(placements[entry.draw]);
  let rows = rows_in_tile(placement, window_position(entry.tile).y);
  let flags = placement.flags | select(0u, COMMAND_PAINTED, draw.paint != 0u);
  commands[tile.first_slot + slot] =
      pack_command(Command(entry.slice_count, entry.first_slice, rows, flags, draw.color, entry.layer, entry.draw));
}

// Adds this pass to the frame's work. Past the limit nothing is shaded.
fn total_work() {
  var work = config.fixed_work + WORK_UNIT * f32(atomicLoad(&counters.open[COUNT_WORK - FIRST_OPEN_POOL]));
  if !has(config.flags, PASS_STARTS_FRAME) { work += counters.peaks.work; }
  for (var pool = 0u; pool < POOL_COUNT; pool++) {
    work += f32(counters.settled[1u + pool]) * pool_element_work(pool);
  }
  counters.peaks.work = work;
  if work > config.max_work { counters.peaks.past_limit = 1u; }
  if work > config.max_work || is_halted() { counters.peaks.overflowed = 1u; }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if thread.id.x < POOL_COUNT {
    counters.peaks.sizes[thread.id.x] = max(counters.peaks.sizes[thread.id.x], counters.settled[1u + thread.id.x]);
  }
  if thread.id.x == 0u { total_work(); }
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    let entry = unpack_entry(entries[index]);
    if entry.tile != NONE { merge(entry); }
  }
}
