// Runs a command on four pixels in a row, for the stages that shade.

#import "../elements.layout"
#import "../pass.layout"
#import "coverage.wgsl"
#import "elements.wgsl"
#import "plain.wgsl"
#import "shaders/color.wgsl"
#import "shaders/paint.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"
#import "sheet.wgsl"

@group(0) @binding(BINDING_RECORDS) var<storage, read> records: array<vec4u>;
@group(0) @binding(BINDING_MAPPINGS) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(BINDING_TILES) var<storage, read> tiles: array<Tile>;
@group(0) @binding(BINDING_COMMANDS) var<storage, read> commands: array<PackedCommand>;
@group(0) @binding(BINDING_SPILL) var<storage, read_write> spill: array<SpillBlock>;
@group(0) @binding(BINDING_IMAGES) var images: texture_2d_array<f32>;
@group(0) @binding(BINDING_RESULTS) var results: texture_2d_array<f32>;

// The premultiplied colours of the four pixels, a column each.
var<private> colors: mat4x4f;
var<private> sheet: Sheet;

fn first_pixel(tile: vec2u, thread: u32) -> vec2u { return tile * TILE_SIZE + vec2u(thread % 4u * 4u, thread / 4u); }

fn weighted(values: mat4x4f, weights: vec4f) -> mat4x4f {
  return mat4x4f(values[0] * weights.x, values[1] * weights.y, values[2] * weights.z, values[3] * weights.w);
}

fn alphas_of(values: mat4x4f) -> vec4f { return vec4f(values[0].a, values[1].a, values[2].a, values[3].a); }

// Porter and Duff's source-over.
fn over(source: mat4x4f, backdrop: mat4x4f) -> mat4x4f { return source + weighted(backdrop, 1.0 - alphas_of(source)); }

// Loops over the four pixels shift each result in, since indexing would move the colours out of registers.
fn shifted(values: mat4x4f, last: vec4f) -> mat4x4f { return mat4x4f(values[1], values[2], values[3], last); }

fn pack_pairs(a: vec2f, b: vec2f, c: vec2f, d: vec2f) -> vec4u {
  return vec4u(pack2x16unorm(a), pack2x16unorm(b), pack2x16unorm(c), pack2x16unorm(d));
}

struct SavedColors {
  red_green: vec4u,
  blue_alpha: vec4u,
}

fn saved_colors(it: mat4x4f) -> SavedColors {
  return SavedColors(pack_pairs(it[0].rg, it[1].rg, it[2].rg, it[3].rg), pack_pairs(it[0].ba, it[1].ba, it[2].ba, it[3].ba));
}

fn write_block(block: u32, thread: u32, saved: SavedColors) {
  spill[block].red_green[thread] = saved.red_green;
  spill[block].blue_alpha[thread] = saved.blue_alpha;
}

fn read_block(block: u32, thread: u32) -> SavedColors {
  return SavedColors(spill[block].red_green[thread], spill[block].blue_alpha[thread]);
}

fn colors_of(saved: SavedColors) -> mat4x4f {
  let rg = saved.red_green;
  let ba = saved.blue_alpha;
  return mat4x4f(unpack_color(vec2u(rg.x, ba.x)), unpack_color(vec2u(rg.y, ba.y)),
                 unpack_color(vec2u(rg.z, ba.z)), unpack_color(vec2u(rg.w, ba.w)));
}

// Puts `source`, which has its coverage in it, over the pixels. Without DRAW_SEAMLESS that is plain source-over.
fn composite(source: mat4x4f, shape: Shape, flags: u32) {
  if !HAS_SHEETS || !has(flags, DRAW_SEAMLESS) {
    colors = over(source, colors);
    close_sheet(source);
    return;
  }
  var next = sheet;
  let weights = add_to_sheet(&next, colors, alphas_of(source), shape, has(flags, DRAW_STROKE));
  sheet = next;
  colors = source + weighted(colors, weights.of_colors) + weighted(sheet.backdrop, weights.of_backdrop);
}

// Where something that is not seamless has been drawn, the next shape starts a new sheet.
fn close_sheet(source: mat4x4f) {
  if HAS_SHEETS { sheet.coverage = select(sheet.coverage, vec4f(1.0), alphas_of(source) > vec4f()); }
}

fn run(command: Command, pixel: vec2u, thread: u32) {
  var shape = Shape(coverage_of(command, thread), vec4u());
  if HAS_SHEETS { shape.masks = masks_of(command, thread); }
  if !IS_PLAIN && has(command.flags, DRAW_CLIP) {
    colors = weighted(colors, shape.coverage);
    if HAS_SHEETS { sheet = clipped(sheet, shape); }
    return;
  }
  let color = unpack_color(command.color);
  var source = mat4x4f(color, color, color, color);
  if !IS_PLAIN && has(command.flags, COMMAND_PAINTED) && any(shape.coverage > vec4f()) {
    let paint = load_paint(mappings[command.draw].paint, mappings[command.draw].to_paint);
    for (var i = 0u; i < 4u; i++) {
      source = shifted(source, color * paint_at(paint, vec2f(vec2u(pixel.x + i, pixel.y)) + 0.5));
    }
  }
  composite(weighted(source, shape.coverage), shape, command.flags);
}
