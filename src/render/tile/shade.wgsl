// For each four pixels in a row: runs the tile's commands and writes the colour.
// In: tiles, commands, pieces, cells, records, mappings. Out: the texture, and cleared counts.
// From an overflow until the CPU has seen it, it writes no pixel. Commands name their layer, and layers open and close
// between them, so a layer costs nothing in tiles where it has no content.

// A layer that waits for those inside it to finish.
struct SavedLayer {
  red_green: vec4u,
  blue_alpha: vec4u,
  layer: u32,
  masks_applied: u32,
}

@group(0) @binding(2) var<storage, read> records: array<vec4u>;
@group(0) @binding(7) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(14) var<storage, read> tiles: array<Tile>;
@group(0) @binding(16) var<storage, read> commands: array<Command>;
@group(0) @binding(17) var<storage, read> pieces: array<vec2u>;
@group(0) @binding(18) var<storage, read> cells: array<vec4i>;
@group(0) @binding(19) var<storage, read_write> spill: array<SavedLayer>;
@group(1) @binding(0) var output: texture_storage_2d<rgba8unorm, write>;

const THREADS_PER_TILE = 64u;

// The premultiplied colours of the four pixels, a column each.
var<private> colors: mat4x4f;
var<private> layer: u32;
// The last key inside the layer. Of two nested layers, the inner ends first.
var<private> layer_end: u32;
var<private> masks_applied: u32;
var<private> stack: array<SavedLayer, STACK_DEPTH>;
var<private> stack_depth: u32;
var<private> first_spill: u32;

fn end_of(node: u32) -> u32 { return select(NONE, records[node + 1u].z, node != 0u); }

fn spill_index(depth: u32) -> u32 { return first_spill + (depth - STACK_DEPTH) * THREADS_PER_TILE; }

fn weighted(values: mat4x4f, weights: vec4f) -> mat4x4f {
  return mat4x4f(values[0] * weights.x, values[1] * weights.y, values[2] * weights.z, values[3] * weights.w);
}

fn over(source: mat4x4f, backdrop: mat4x4f) -> mat4x4f {
  return source + weighted(backdrop, 1.0 - vec4f(source[0].a, source[1].a, source[2].a, source[3].a));
}

// Loops over the four pixels shift each result in, since indexing would move the colours out of registers.
fn shifted(values: mat4x4f, last: vec4f) -> mat4x4f { return mat4x4f(values[1], values[2], values[3], last); }

fn pack_pairs(a: vec2f, b: vec2f, c: vec2f, d: vec2f) -> vec4u {
  return vec4u(pack2x16unorm(a), pack2x16unorm(b), pack2x16unorm(c), pack2x16unorm(d));
}

// Layers between the present one and `inner` are still empty, so they take no place on the stack.
fn open_layer(inner: u32) {
  let saved = SavedLayer(pack_pairs(colors[0].rg, colors[1].rg, colors[2].rg, colors[3].rg),
                         pack_pairs(colors[0].ba, colors[1].ba, colors[2].ba, colors[3].ba), layer, masks_applied);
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
  let rg = saved.red_green;
  let ba = saved.blue_alpha;
  colors = mat4x4f(unpack_color(vec2u(rg.x, ba.x)), unpack_color(vec2u(rg.y, ba.y)),
                   unpack_color(vec2u(rg.z, ba.z)), unpack_color(vec2u(rg.w, ba.w)));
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

fn coverage_of(command: Command, pixel: vec2u) -> vec4f {
  var area = vec4i(command.backdrop * FULL_AREA);
  if command.piece_count >= CELL_THRESHOLD {
    let row = command.coverage * 64u + pixel.y * 4u;
    for (var word = 0u; word < pixel.x / 4u; word++) { area += dot(cells[row + word], vec4i(1)); }
    let own = cells[row + pixel.x / 4u];
    area += own.x + vec4i(0, own.yyy) + vec4i(0, 0, own.zz) + vec4i(0, 0, 0, own.w);
  } else {
    let row = i32(pixel.y);
    for (var index = 0u; index < command.piece_count; index++) {
      let piece = unpack_piece(pieces[command.coverage + index]);
      area += left_edge_area(piece, row);
      if piece.bottom.y > row * 256 && piece.top.y < row * 256 + 256 {
        area += area_right_of(row_crossing(piece, row), f32(pixel.x) + vec4f(0.0, 1.0, 2.0, 3.0));
      }
    }
  }
  area = abs(area);
  if has(command.flags, DRAW_EVEN_ODD) { area = FULL_AREA - abs((area & vec4i(2 * FULL_AREA - 1)) - FULL_AREA); }
  let coverage = min(vec4f(area) / f32(FULL_AREA), vec4f(1.0));
  return select(coverage, step(vec4f(0.5), coverage), has(command.flags, DRAW_CRISP));
}

fn run(command: Command, pixel: vec2u) {
  var coverage = vec4f(1.0);
  if command.piece_count != 0u { coverage = coverage_of(command, pixel % TILE); }
  if has(command.flags, DRAW_CLIP) {
    colors = weighted(colors, coverage);
    return;
  }
  let color = unpack_color(command.color);
  var source = mat4x4f(color, color, color, color);
  if has(command.flags, COMMAND_PAINTED) && any(coverage > vec4f()) {
    let paint = load_paint(mappings[command.draw].paint, mappings[command.draw].to_paint);
    for (var i = 0u; i < 4u; i++) {
      source = shifted(source, color * paint_at(paint, vec2f(vec2u(pixel.x + i, pixel.y)) + 0.5));
    }
  }
  colors = over(weighted(source, coverage), colors);
}

@compute @workgroup_size(THREADS_PER_TILE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  if all(workgroup.xy == vec2u()) && thread < PASS_COUNTS { atomicStore(&counters[PASS_COUNTS + thread], 0u); }
  if atomicLoad(&counters[COUNT_OVERFLOW]) != 0u { return; }

  let position = config.window.xy + workgroup.xy;
  let tile = tiles[window_index(position)];
  let pixel = position * TILE + vec2u(thread % 4u * 4u, thread / 4u);
  first_spill = tile.first_spill * THREADS_PER_TILE + thread;
  layer_end = NONE;

  // One round more than there are commands closes the last layers.
  for (var index = 0u; index <= tile.command_count; index++) {
    var command = Command();
    if index < tile.command_count { command = commands[tile.first_slot + index]; }
    if command.layer != layer {
      let end = end_of(command.layer);
      while layer_end < end { close_layer(); }
      if command.layer != layer {
        // There is nothing here to clip.
        if has(command.flags, DRAW_CLIP) { continue; }
        open_layer(command.layer);
      }
    }
    if index < tile.command_count { run(command, pixel); }
  }

  colors = over(colors, mat4x4f(config.background, config.background, config.background, config.background));
  if pixel.y >= config.size.y { return; }
  if pixel.x < config.size.x { textureStore(output, pixel, colors[0]); }
  if pixel.x + 1u < config.size.x { textureStore(output, pixel + vec2u(1u, 0u), colors[1]); }
  if pixel.x + 2u < config.size.x { textureStore(output, pixel + vec2u(2u, 0u), colors[2]); }
  if pixel.x + 3u < config.size.x { textureStore(output, pixel + vec2u(3u, 0u), colors[3]); }
}
