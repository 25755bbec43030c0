// For each bundle of a busy tile: composites its commands by themselves, if all lie in one layer and none is a clip or
// seamless.
// In: tiles, commands, slices, records, mappings, images, results.
// Out: spill.
// Invariant: source-over is associative, so a bundle that is drawn stands for its commands. The shade stage
// runs those of the others itself.

#import "../elements.layout"
#import "../modules/command.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/plain.wgsl"
#import "../modules/tile.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_COUNT;

fn draw_bundle(block: u32, thread: u32) {
  let index = spill[block].tile;
  let tile = tiles[index];
  // For a block that holds a layer, the number wraps round.
  let number = block - tile.first_bundle;
  if number >= bundle_count(tile, tile.command_count) { return; }
  let first = tile.first_slot + (number << bundle_shift(tile));
  let end = min(first + (1u << bundle_shift(tile)), tile.first_slot + tile.command_count);

  var is_uniform = true;
  for (var slot = first; !IS_PLAIN && slot < end; slot++) {
    let command = unpack_command(commands[slot]);
    is_uniform &= command.layer == unpack_command(commands[first]).layer && !has(command.flags, DRAW_CLIP | DRAW_SEAMLESS);
  }
  colors = mat4x4f();
  let pixel = first_pixel(window_position(index), thread);
  for (var slot = first; is_uniform && slot < end; slot++) { run(unpack_command(commands[slot]), pixel, thread); }

  write_block(block, thread, saved_colors(colors));
  if thread == 0u { spill[block].is_drawn = u32(is_uniform); }
}

@compute @workgroup_size(THREADS_PER_TILE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u,
        @builtin(local_invocation_index) thread: u32) {
  let count = input_count(POOL_SPILL);
  for (var block = workgroup.x; block < count; block += workgroups.x) { draw_bundle(block, thread); }
}
