// Part of the stages that shade: runs a command on four pixels in a row.
// They are compiled twice. With IS_PLAIN, for scenes of plain colours and no layers, they need fewer registers.

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(2) var<storage, read> records: array<vec4u>;
@group(0) @binding(7) var<storage, read> mappings: array<Mapping>;
@group(0) @binding(14) var<storage, read> tiles: array<Tile>;
@group(0) @binding(16) var<storage, read> commands: array<Command>;
@group(0) @binding(17) var<storage, read> pieces: array<vec2u>;
@group(0) @binding(18) var<storage, read> cells: array<vec4i>;
@group(0) @binding(19) var<storage, read_write> spill: array<SavedLayer>;

// The premultiplied colours of the four pixels, a column each.
var<private> colors: mat4x4f;

fn first_pixel(tile: vec2u, thread: u32) -> vec2u { return tile * TILE + vec2u(thread % 4u * 4u, thread / 4u); }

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

fn saved_colors(layer: u32, masks_applied: u32) -> SavedLayer {
  return SavedLayer(pack_pairs(colors[0].rg, colors[1].rg, colors[2].rg, colors[3].rg),
                    pack_pairs(colors[0].ba, colors[1].ba, colors[2].ba, colors[3].ba), layer, masks_applied, 0u);
}

fn colors_of(saved: SavedLayer) -> mat4x4f {
  let rg = saved.red_green;
  let ba = saved.blue_alpha;
  return mat4x4f(unpack_color(vec2u(rg.x, ba.x)), unpack_color(vec2u(rg.y, ba.y)),
                 unpack_color(vec2u(rg.z, ba.z)), unpack_color(vec2u(rg.w, ba.w)));
}

fn coverage_of(command: Command, pixel: vec2u) -> vec4f {
  var area = vec4i(command.backdrop * FULL_AREA);
  if command.piece_count >= config.cell_threshold {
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
  let sum = vec4f(area) / f32(FULL_AREA);
  let single = f32(command.flags >> HAIRLINE_SHIFT) / 256.0;
  // More than one line's worth means that a hairline is tangled there, and its strands overlap by chance.
  if single != 0.0 { return min(sum, 1.0 - (1.0 - single) * exp(min(single - sum, vec4f()) / (1.0 - single))); }
  let coverage = min(sum, vec4f(1.0));
  return select(coverage, step(vec4f(0.5), coverage), has(command.flags, DRAW_CRISP));
}

fn run(command: Command, pixel: vec2u) {
  var coverage = vec4f(1.0);
  if command.piece_count != 0u { coverage = coverage_of(command, pixel % TILE); }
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
