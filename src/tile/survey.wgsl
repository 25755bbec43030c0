// For each tile: counts what the last pass gave it to shade. It is no part of a frame, and only reads
// what one has left behind.
// In: tiles, commands. Out: loads.

// The other side is in druse/renderer.h.
struct TileLoad {
  draws: u32,
  covering_draws: u32,
  painted_draws: u32,
  hidden_draws: u32,
  edges: u32,
}

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(14) var<storage, read> tiles: array<Tile>;
@group(0) @binding(16) var<storage, read> commands: array<PackedCommand>;
@group(1) @binding(0) var<storage, read_write> loads: array<TileLoad>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if thread.id.x >= arrayLength(&loads) { return; }
  let tile = tiles[thread.id.x];
  var load = TileLoad();
  load.draws = tile.command_count;
  load.hidden_draws = tile.entry_count - tile.command_count;
  for (var index = 0u; index < tile.command_count; index++) {
    let command = unpack_command(commands[tile.first_slot + index]);
    load.covering_draws += u32(command.slice_count == 0u);
    load.painted_draws += u32(has(command.flags, COMMAND_PAINTED));
    load.edges += command.slice_count;
  }
  loads[thread.id.x] = load;
}
