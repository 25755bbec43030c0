// For each tile: counts what the last pass gave it to shade.
// In: tiles, commands.
// Out: loads.
// Invariant: it is no part of a frame, and only reads what one has left behind.

#import "../elements.layout"
#import "../modules/elements.wgsl"
#import "../modules/threads.wgsl"
#import "../pass.layout"
#import "../survey.layout"
#import "shaders/records.wgsl"

@group(0) @binding(BINDING_TILES) var<storage, read> tiles: array<Tile>;
@group(0) @binding(BINDING_COMMANDS) var<storage, read> commands: array<PackedCommand>;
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
