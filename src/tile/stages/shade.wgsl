// For each four pixels in a row: runs the tile's commands and bundles, and writes the colour. Commands name their
// layer, and layers open and close between them, so a layer costs nothing in tiles where it has no content.
// In: tiles, commands, slices, spill, records, mappings, images, results.
// Out: the texture, and cleared counts.
// Invariant: from an overflow until the CPU has seen it, no pixel is written.

#import "../elements.layout"
#import "../modules/command.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/pass.wgsl"
#import "../modules/plain.wgsl"
#import "../modules/sheet.wgsl"
#import "../modules/tile.wgsl"
#import "../pass.layout"
#import "shaders/blend.layout"
#import "shaders/blend.wgsl"
#import "shaders/mask.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_COUNT;

@group(1) @binding(0) var output: texture_storage_2d<rgba8unorm, write>;

// A layer that waits for those inside it to finish.
struct SavedLayer {
  colors: SavedColors,
  layer: u32,
  masks_applied: u32,
}

// Its sheet. `state` has each pixel's mask, and above that its coverage.
struct SavedSheet {
  backdrop: SavedColors,
  state: vec4u,
}
const SAVED_FULL_COVERAGE = 8192.0;

var<private> layer: u32;
// The last key inside the layer. Of two nested layers, the inner ends first.
var<private> layer_end: u32;
// True only if no layer is around the present one, which saves a walk up the tree to close it. False means unknown.
var<private> is_known_outermost: bool;
var<private> masks_applied: u32;
var<private> stack: array<SavedLayer, STACK_DEPTH>;
var<private> sheet_stack: array<SavedSheet, STACK_DEPTH>;
var<private> stack_depth: u32;
var<private> first_spill: u32;
var<private> own_thread: u32;

fn end_of(node: u32) -> u32 { return select(NONE, node_last_key(node), node != 0u); }

fn spill_block(depth: u32) -> u32 { return first_spill + (depth - STACK_DEPTH) * BLOCKS_PER_LAYER; }

// The rest of a spilled layer takes the place of colours, in the block after its own.
fn write_layer_state(block: u32, state: SavedLayer) {
  spill[block + 1u].red_green[own_thread] = vec4u(state.layer, state.masks_applied, 0u, 0u);
}

fn read_layer(block: u32) -> SavedLayer {
  let state = spill[block + 1u].red_green[own_thread];
  return SavedLayer(read_block(block, own_thread), state.x, state.y);
}

fn save_layer(depth: u32, saved: SavedLayer) {
  if depth < STACK_DEPTH {
    stack[depth] = saved;
    return;
  }
  write_block(spill_block(depth), own_thread, saved.colors);
  write_layer_state(spill_block(depth), saved);
}

fn saved_layer(depth: u32) -> SavedLayer {
  if depth < STACK_DEPTH { return stack[depth]; }
  return read_layer(spill_block(depth));
}

fn save_sheet(depth: u32) {
  let coverage = vec4u(sheet.coverage * SAVED_FULL_COVERAGE + 0.5);
  let saved = SavedSheet(saved_colors(sheet.backdrop), sheet.masks | (coverage << vec4u(SHEET_MASK_BITS)));
  if depth < STACK_DEPTH {
    sheet_stack[depth] = saved;
    return;
  }
  spill[spill_block(depth) + 1u].blue_alpha[own_thread] = saved.state;
  write_block(spill_block(depth) + 2u, own_thread, saved.backdrop);
}

fn saved_sheet(depth: u32) -> Sheet {
  var saved = sheet_stack[min(depth, STACK_DEPTH - 1u)];
  if depth >= STACK_DEPTH {
    saved = SavedSheet(read_block(spill_block(depth) + 2u, own_thread), spill[spill_block(depth) + 1u].blue_alpha[own_thread]);
  }
  return Sheet(colors_of(saved.backdrop), vec4f(saved.state >> vec4u(SHEET_MASK_BITS)) / SAVED_FULL_COVERAGE,
               saved.state & vec4u((1u << SHEET_MASK_BITS) - 1u));
}

// Layers between the present one and the command's are still empty, so they take no place on the stack.
fn open_layer(command: Command) {
  save_layer(stack_depth, SavedLayer(saved_colors(colors), layer, masks_applied));
  if HAS_SHEETS {
    save_sheet(stack_depth);
    sheet = Sheet();
  }
  stack_depth++;
  colors = mat4x4f();
  masks_applied = 0u;
  layer = command.layer;
  layer_end = end_of(layer);
  is_known_outermost = has(command.flags, PLACEMENT_IN_ONE_LAYER);
}

fn close_layer() {
  let header = node_header(layer);
  // A mask with no content in this tile has had no commands, and so was never applied. It hides everything.
  var source = colors * select(0.0, header.opacity, masks_applied >= mask_count_of(header.flags));
  layer = select(header.parent, 0u, is_known_outermost);
  is_known_outermost = false;
  while layer != 0u && !has(node_flags(layer), NODE_ISOLATED) { layer = node_parent(layer); }
  layer_end = end_of(layer);

  let top = stack_depth - 1u;
  var saved = saved_layer(top);
  let shape = shape_of(sheet);
  if HAS_SHEETS {
    sheet = Sheet();
    if saved.layer == layer { sheet = saved_sheet(top); }
  }
  if saved.layer == layer { stack_depth = top; } else { saved = SavedLayer(); }
  colors = colors_of(saved.colors);
  masks_applied = saved.masks_applied;

  let operation = operation_of(header.flags);
  let blend_mode = blend_mode_of(header.flags);
  if operation == LAYER_BLEND && blend_mode == BLEND_NORMAL {
    composite(source, shape, select(0u, DRAW_SEAMLESS, has(header.flags, NODE_SEAMLESS)));
    return;
  }
  if operation == LAYER_BLEND { close_sheet(source); }
  masks_applied += u32(operation != LAYER_BLEND);
  for (var i = 0u; i < 4u; i++) {
    var color: vec4f;
    if operation == LAYER_BLEND {
      color = blend(source[0], colors[0], blend_mode);
    } else {
      color = colors[0] * mask_value(source[0], operation);
    }
    colors = shifted(colors, color);
    source = shifted(source, vec4f());
  }
}

// Whether the command is part of a mask whose owner has drawn nothing in this tile.
fn is_in_idle_mask(command: Command) -> bool {
  if has(command.flags, PLACEMENT_IN_NO_MASK) { return false; }
  for (var node = command.layer; node != layer && node != 0u; node = node_parent(node)) {
    if operation_of(node_flags(node)) != LAYER_BLEND && node_parent(node) != layer { return true; }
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
  if has(command.flags, DRAW_CLIP) || is_in_idle_mask(command) { return false; }
  open_layer(command);
  return true;
}

fn clear_counts(index: u32) {
  counters.halted[index] = 0u;
  if index <= FIRST_OPEN_POOL {
    counters.settled[index] = 0u;
  } else {
    atomicStore(&counters.open[index - FIRST_OPEN_POOL - 1u], 0u);
  }
}

@compute @workgroup_size(THREADS_PER_TILE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  if all(workgroup.xy == vec2u()) && thread < COUNTER_SLOTS { clear_counts(thread); }
  let position = config.window.xy + workgroup.xy;
  let tile = tiles[window_index(position)];

  let pixel = first_pixel(position, thread);
  first_spill = tile.first_spill;
  own_thread = thread;
  layer_end = NONE;
  let shift = bundle_shift(tile);
  let has_bundles = bundle_count(tile, tile.command_count) != 0u;
  let count = tile.command_count;
  if counters.peaks.overflowed != 0u { return; }

  // One round past the last command closes the last layers.
  for (var index = 0u; index < count + u32(!IS_PLAIN);) {
    var command = Command();
    if IS_PLAIN || index < count { command = unpack_command(commands[tile.first_slot + index]); }
    let bundle = tile.first_bundle + (index >> shift);
    var is_drawn = has_bundles && index % (1u << shift) == 0u && index < count;
    if !IS_PLAIN && is_drawn { is_drawn = spill[bundle].is_drawn != 0u; }
    let has_entered = enter_layer(command);
    if has_entered && is_drawn {
      composite(colors_of(read_block(bundle, thread)), Shape(), 0u);
    } else if has_entered && index < count {
      run(command, pixel, thread);
    }
    index = select(index + 1u, min(index + (1u << shift), count), is_drawn);
  }

  colors = over(colors, mat4x4f(config.background, config.background, config.background, config.background));
  if pixel.y >= config.size.y { return; }
  if pixel.x < config.size.x { textureStore(output, pixel, colors[0]); }
  if pixel.x + 1u < config.size.x { textureStore(output, pixel + vec2u(1u, 0u), colors[1]); }
  if pixel.x + 2u < config.size.x { textureStore(output, pixel + vec2u(2u, 0u), colors[2]); }
  if pixel.x + 3u < config.size.x { textureStore(output, pixel + vec2u(3u, 0u), colors[3]); }
}
