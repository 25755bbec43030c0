// For each four pixels in a row: runs the tile's commands and bundles, and writes the colour.
// In: tiles, commands, pieces, cells, spill, records, mappings. Out: the texture, and cleared counts.
// From an overflow until the CPU has seen it, it writes no pixel. Commands name their layer, and layers
// open and close between them, so a layer costs nothing in tiles where it has no content.

@group(1) @binding(0) var output: texture_storage_2d<rgba8unorm, write>;

var<private> layer: u32;
// The last key inside the layer. Of two nested layers, the inner ends first.
var<private> layer_end: u32;
var<private> masks_applied: u32;
var<private> stack: array<SavedLayer, STACK_DEPTH>;
var<private> stack_depth: u32;
var<private> first_spill: u32;

fn end_of(node: u32) -> u32 { return select(NONE, records[node + 1u].z, node != 0u); }

fn spill_index(depth: u32) -> u32 { return first_spill + (depth - STACK_DEPTH) * THREADS_PER_TILE; }

// Layers between the present one and `inner` are still empty, so they take no place on the stack.
fn open_layer(inner: u32) {
  let saved = saved_colors(layer, masks_applied);
  if stack_depth < STACK_DEPTH { stack[stack_depth] = saved; } else { spill[spill_index(stack_depth)] = saved; }
  stack_depth++;
  colors = mat4x4f();
  masks_applied = 0u;
  layer = inner;
  layer_end = end_of(inner);
}

fn close_layer() {
  let header = records[layer];
  // A mask with no content in this tile never arrived, and hides everything.
  var source = colors * select(0.0, bitcast<f32>(header.z), masks_applied >= node_mask_count(header.y));
  layer = header.x;
  while layer != 0u && !has(records[layer].y, NODE_ISOLATED) { layer = records[layer].x; }
  layer_end = end_of(layer);

  var saved: SavedLayer;
  let top = stack_depth - 1u;
  if top < STACK_DEPTH { saved = stack[top]; } else { saved = spill[spill_index(top)]; }
  if saved.layer == layer { stack_depth = top; } else { saved = SavedLayer(); }
  colors = colors_of(saved);
  masks_applied = saved.masks_applied;

  let operation = node_operation(header.y);
  let blend_mode = node_blend_mode(header.y);
  if operation == LAYER_BLENDS && blend_mode == 0u {
    colors = over(source, colors);
    return;
  }
  masks_applied += u32(operation != LAYER_BLENDS);
  for (var i = 0u; i < 4u; i++) {
    var color: vec4f;
    if operation == LAYER_BLENDS {
      color = blend(source[0], colors[0], blend_mode);
    } else {
      color = colors[0] * mask_value(source[0], operation);
    }
    colors = shifted(colors, color);
    source = shifted(source, vec4f());
  }
}

// Whether `inner` is part of a mask whose owner has drawn nothing in this tile.
fn is_in_idle_mask(inner: u32) -> bool {
  for (var node = inner; node != layer && node != 0u; node = records[node].x) {
    if node_operation(records[node].y) != LAYER_BLENDS && records[node].x != layer { return true; }
  }
  return false;
}

// False, and nothing is opened, if the command has nothing to clip or mask. Opening a layer rounds
// the colours below it, which would change pixels outside the owner's bounds.
fn enter_layer(command: Command) -> bool {
  if IS_PLAIN || command.layer == layer { return true; }
  let end = end_of(command.layer);
  while layer_end < end { close_layer(); }
  if command.layer == layer { return true; }
  if has(command.flags, DRAW_CLIP) || is_in_idle_mask(command.layer) { return false; }
  open_layer(command.layer);
  return true;
}

fn clear_counts(index: u32) {
  counters.halted[index] = 0u;
  if index <= FIRST_OPEN_POOL { counters.settled[index] = 0u; } else { atomicStore(&counters.open[index - FIRST_OPEN_POOL - 1u], 0u); }
}

@compute @workgroup_size(THREADS_PER_TILE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  if all(workgroup.xy == vec2u()) && thread < 16u { clear_counts(thread); }
  let position = config.window.xy + workgroup.xy;
  let tile = tiles[window_index(position)];
  if counters.peaks[PEAK_OVERFLOWED] != 0u { return; }

  let pixel = first_pixel(position, thread);
  first_spill = tile.first_spill * THREADS_PER_TILE + thread;
  layer_end = NONE;
  let shift = bundle_shift(tile);
  var next_bundle = select(NONE, 0u, bundle_count(tile, tile.command_count) != 0u);

  // One round past the last command closes the last layers.
  for (var index = 0u; index < tile.command_count + u32(!IS_PLAIN); index++) {
    var command = Command();
    if index < tile.command_count { command = commands[tile.first_slot + index]; }
    if !enter_layer(command) { continue; }
    if index >= tile.command_count { break; }
    if index >= next_bundle {
      let number = index >> shift;
      next_bundle = (number + 1u) << shift;
      let bundle = spill[(tile.first_bundle + number) * THREADS_PER_TILE + thread];
      if bundle.masks_applied != 0u {
        colors = over(colors_of(bundle), colors);
        index = min(next_bundle, tile.command_count) - 1u;
        continue;
      }
    }
    run(command, pixel);
  }

  colors = over(colors, mat4x4f(config.background, config.background, config.background, config.background));
  if pixel.y >= config.size.y { return; }
  if pixel.x < config.size.x { textureStore(output, pixel, colors[0]); }
  if pixel.x + 1u < config.size.x { textureStore(output, pixel + vec2u(1u, 0u), colors[1]); }
  if pixel.x + 2u < config.size.x { textureStore(output, pixel + vec2u(2u, 0u), colors[2]); }
  if pixel.x + 3u < config.size.x { textureStore(output, pixel + vec2u(3u, 0u), colors[3]); }
}
