// For each entry: finds its place within its run of the tile's list, by counting smaller keys.
// Also clears the cells.
// In: tiles. Out: entries, cells, and the sorted runs in the second half of keys.

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(13) var<storage, read_write> entries: array<Entry>;
@group(0) @binding(14) var<storage, read> tiles: array<Tile>;
@group(0) @binding(15) var<storage, read_write> keys: array<u32>;
@group(0) @binding(18) var<storage, read_write> cells: array<vec4i>;

fn rank(index: u32) {
  let entry = entries[index];
  if entry.tile == NONE { return; }
  let tile = tiles[entry.tile];
  let run = run_length(tile.command_count);
  let start = entry.slot - entry.slot % run;
  let key = keys[tile.first_slot + entry.slot];
  var slot = start;
  for (var other = start; other < min(start + run, tile.command_count); other++) {
    slot += u32(keys[tile.first_slot + other] < key);
  }
  keys[config.capacity[POOL_ENTRIES / 4u][POOL_ENTRIES % 4u] + tile.first_slot + slot] = key;
  entries[index].slot = slot;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) { rank(index); }
  let words = 64u * input_count(POOL_CELLS);
  for (var index = thread.id.x; index < words; index += stride(thread)) { cells[index] = vec4i(); }
}
