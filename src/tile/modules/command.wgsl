// Runs a command on four pixels in a row, for the stages that shade.

#import "../elements.layout"
#import "../pass.layout"
#import "elements.wgsl"
#import "plain.wgsl"
#import "shaders/color.wgsl"
#import "shaders/paint.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

@group(0) @binding(BINDING_RECORDS) var<storage, read> records: array<vec4u>;
@group(0) @binding(BINDING_MAPPINGS) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(BINDING_TILES) var<storage, read> tiles: array<Tile>;
@group(0) @binding(BINDING_SPILL) var<storage, read_write> spill: array<SpillBlock>;
@group(0) @binding(BINDING_IMAGES) var images: texture_2d_array<f32>;
@group(0) @binding(BINDING_RESULTS) var results: texture_2d_array<f32>;

// The premultiplied colours of the four pixels, a column each.
var<private> colors: mat4x4f;

fn first_pixel(tile: vec2u, thread: u32) -> vec2u { return tile * TILE_SIZE + vec2u(thread % 4u * 4u, thread / 4u); }

fn weighted(values: mat4x4f, weights: vec4f) -> mat4x4f {
  return mat4x4f(values[0] * weights.x, values[1] * weights.y, values[2] * weights.z, values[3] * weights.w);
}

// Porter and Duff's source-over.
fn over(source: mat4x4f, backdrop: mat4x4f) -> mat4x4f {
  return source + weighted(backdrop, 1.0 - vec4f(source[0].a, source[1].a, source[2].a, source[3].a));
}

// Loops over the four pixels shift each result in, since indexing would move the colours out of registers.
fn shifted(values: mat4x4f, last: vec4f) -> mat4x4f { return mat4x4f(values[1], values[2], values[3], last); }

fn pack_pairs(a: vec2f, b: vec2f, c: vec2f, d: vec2f) -> vec4u {
  return vec4u(pack2x16unorm(a), pack2x16unorm(b), pack2x16unorm(c), pack2x16unorm(d));
}

struct SavedColors {
  red_green: vec4u,
  blue_alpha: vec4u,
}

fn saved_colors() -> SavedColors {
  return SavedColors(pack_pairs(colors[0].rg, colors[1].rg, colors[2].rg, colors[3].rg),
                     pack_pairs(colors[0].ba, colors[1].ba, colors[2].ba, colors[3].ba));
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

fn run(command: Command, coverage: vec4f, pixel: vec2u) {
  if !IS_PLAIN && has(command.flags, DRAW_CLIP) {
    colors = weighted(colors, coverage);
    return;
  }
  let color = unpack_color(command.color);
  var source = mat4x4f(color, color, color, color);
  if !IS_PLAIN && has(command.flags, COMMAND_PAINTED) && any(coverage > vec4f()) {
    let paint = load_paint(mappings[command.draw].paint, mappings[command.draw].to_paint);
    for (var i = 0u; i < 4u; i++) {
      source = shifted(source, color * paint_at(paint, vec2f(vec2u(pixel.x + i, pixel.y)) + 0.5));
    }
  }
  colors = over(weighted(source, coverage), colors);
}
