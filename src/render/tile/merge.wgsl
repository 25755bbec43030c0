// For each entry: searches the other runs of its tile's list, and writes its command in paint order.
// In: entries, tiles, keys, draws. Out: commands, and the peaks, since no later stage allocates.

@group(0) @binding(3) var<storage, read> draws: array<Draw>;
@group(0) @binding(13) var<storage, read> entries: array<Entry>;
@group(0) @binding(14) var<storage, read> tiles: array<Tile>;
@group(0) @binding(15) var<storage, read> keys: array<u32>;
@group(0) @binding(16) var<storage, read_write> commands: array<Command>;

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
  let flags = draw.flags | select(0u, COMMAND_PAINTED, draw.paint != 0u);
  commands[tile.first_slot + slot] =
      Command(entry.layer, entry.draw, flags, entry.backdrop, entry.piece_count, entry.coverage, draw.color);
}

fn raise_peak(index: u32) {
  let count = atomicLoad(&counters[PASS_COUNTS + index]);
  if index == COUNT_OVERFLOW { atomicOr(&counters[index], count); } else { atomicMax(&counters[index], count); }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if thread.id.x < PASS_COUNTS { raise_peak(thread.id.x); }
  let count = input_count(POOL_ENTRIES, POOL_COUNT);
  for (var index = thread.id.x; index < count; index += stride(thread)) {
    let entry = entries[index];
    if entry.tile != NONE { merge(entry); }
  }
}
