// For each entry: searches the other runs of its tile's list, and writes its command in paint order.
// In: entries, tiles, keys, draws, placements. Out: commands, and the peaks and work, since no later stage allocates.

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(3) var<storage, read> draws: array<Draw>;
@group(0) @binding(6) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(13) var<storage, read> entries: array<PackedEntry>;
@group(0) @binding(14) var<storage, read> tiles: array<Tile>;
@group(0) @binding(15) var<storage, read> keys: array<u32>;
@group(0) @binding(16) var<storage, read_write> commands: array<PackedCommand>;

fn merge(entry: Entry) {
  let tile = tiles[entry.tile];
  let run = run_length(tile.command_count);
  var slot = entry.slot;
  if tile.command_count > run {
    let sorted = config.capacity[POOL_ENTRIES / 4u][POOL_ENTRIES % 4u] + tile.first_slot;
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
  let flags = unpack_placement(placements[entry.draw]).flags | select(0u, COMMAND_PAINTED, draw.paint != 0u);
  commands[tile.first_slot + slot] =
      pack_command(Command(entry.slice_count, entry.coverage, entry.backdrop, flags, draw.color, entry.layer, entry.draw));
}

// Adds this pass to the frame's work. Past the limit nothing is shaded.
fn settle() {
  var work = config.fixed_work + WORK_UNIT * f32(atomicLoad(&counters.open[COUNT_WORK - FIRST_OPEN_POOL]));
  if !has(config.flags, PASS_STARTS_FRAME) { work += bitcast<f32>(counters.peaks[PEAK_WORK]); }
  for (var pool = 0u; pool < POOL_COUNT; pool++) {
    work += f32(counters.settled[1u + pool]) * config.element_work[pool / 4u][pool % 4u];
  }
  counters.peaks[PEAK_WORK] = bitcast<u32>(work);
  if work > config.max_work { counters.peaks[PEAK_PAST_LIMIT] = 1u; }
  if work > config.max_work || is_halted() { counters.peaks[PEAK_OVERFLOWED] = 1u; }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if thread.id.x < POOL_COUNT { counters.peaks[thread.id.x] = max(counters.peaks[thread.id.x], counters.settled[1u + thread.id.x]); }
  if thread.id.x == 0u { settle(); }
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    let entry = unpack_entry(entries[index]);
    if entry.tile != NONE { merge(entry); }
  }
}
