// For each entry: finds its place within its run of the tile's list by counting smaller keys, which is an
// enumeration sort. Also clears the cells.
// In: entries, tiles, the first half of keys.
// Out: entries, cleared cells, and the sorted runs in the second half of keys.
// Invariant: a tile's keys all differ, so no two entries get the same place.

#import "../elements.layout"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/threads.wgsl"
#import "../modules/tile.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(BINDING_ENTRIES) var<storage, read_write> entries: array<PackedEntry>;
@group(0) @binding(BINDING_TILES) var<storage, read> tiles: array<Tile>;
@group(0) @binding(BINDING_KEYS) var<storage, read_write> keys: array<SortKey>;
@group(0) @binding(BINDING_CELLS) var<storage, read_write> cells: array<vec4i>;

fn count_below(key: u32, first: u32, end: u32) -> u32 {
  var count = 0u;
  for (var at = first; at < end; at += 4u) {
    let places = at + vec4u(0u, 1u, 2u, 3u);
    let held = min(places, vec4u(end - 1u));
    let others = vec4u(keys[held.x], keys[held.y], keys[held.z], keys[held.w]);
    count += dot(vec4u((others < vec4u(key)) & (held == places)), vec4u(1u));
  }
  return count;
}

fn rank(index: u32) {
  var entry = unpack_entry(entries[index]);
  if entry.tile == NONE { return; }
  let tile = tiles[entry.tile];
  let run = run_length(tile.command_count);
  let start = entry.slot - entry.slot % run;
  let key = keys[tile.first_slot + entry.slot];
  entry.slot = start + count_below(key, tile.first_slot + start, tile.first_slot + min(start + run, tile.command_count));
  keys[pool_capacity(POOL_ENTRIES) + tile.first_slot + entry.slot] = key;
  entries[index][0] = pack_entry(entry)[0];
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  let count = input_count(POOL_ENTRIES);
  for (var index = thread.id.x; index < count; index += stride(thread)) { rank(index); }
  let words = WORDS_OF_CELLS / 4u * input_count(POOL_CELLS);
  for (var index = thread.id.x; index < words; index += stride(thread)) { cells[index] = vec4i(); }
}
