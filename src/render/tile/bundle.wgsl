// For each bundle of a busy tile: composites its commands by themselves, if all lie in one layer.
// In: tiles, commands, pieces, cells, records, mappings. Out: spill.

fn draw_bundle(block: u32, thread: u32) {
  let index = spill[block * THREADS_PER_TILE].tile;
  let tile = tiles[index];
  // For a block that holds a layer, the number wraps round.
  let number = block - tile.first_bundle;
  if number >= bundle_count(tile, tile.command_count) { return; }
  let first = tile.first_slot + (number << bundle_shift(tile));
  let end = min(first + (1u << bundle_shift(tile)), tile.first_slot + tile.command_count);

  var is_uniform = true;
  for (var slot = first; !IS_PLAIN && slot < end; slot++) {
    is_uniform &= commands[slot].layer == commands[first].layer && !has(commands[slot].flags, DRAW_CLIP);
  }
  colors = mat4x4f();
  let pixel = first_pixel(window_position(index), thread);
  for (var slot = first; is_uniform && slot < end; slot++) { run(commands[slot], pixel); }

  let saved = saved_colors(0u, 0u);
  let element = block * THREADS_PER_TILE + thread;
  spill[element].red_green = saved.red_green;
  spill[element].blue_alpha = saved.blue_alpha;
  spill[element].masks_applied = u32(is_uniform);
}

@compute @workgroup_size(THREADS_PER_TILE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u,
        @builtin(local_invocation_index) thread: u32) {
  let count = input_count(POOL_SPILL);
  for (var block = workgroup.x; block < count; block += workgroups.x) { draw_bundle(block, thread); }
}
