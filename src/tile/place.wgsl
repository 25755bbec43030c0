// For each draw: composes its transform up the tree, culls it, and reserves its tiles.
// In: records, draws, geometry. Out: placements, mappings, rows, and cleared tiles.
// Nothing about a node is copied into its descendants, so editing a group rewrites one record.

const FIRST_OPEN_POOL = POOL_PATH_TILES;

@group(0) @binding(2) var<storage, read> records: array<vec4u>;
@group(0) @binding(3) var<storage, read> draws: array<Draw>;
@group(0) @binding(4) var<storage, read> geometry: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> placements: array<PackedPlacement>;
@group(0) @binding(7) var<storage, read_write> mappings: array<Mapping>;
@group(0) @binding(8) var<storage, read_write> rows: array<vec2u>;
@group(0) @binding(14) var<storage, read_write> tiles: array<vec4u>;

// Up to this many pixels from its origin, 32-bit floats place a path within 1/100 of a pixel.
const NARROW_RADIUS = 32768.0;

fn load_affine(address: u32) -> Affine {
  return Affine(bitcast<vec4f>(records[address]), bitcast<vec4f>(records[address + 1u]),
                bitcast<vec4f>(records[address + 2u]));
}

fn compose(outer: Affine, inner: Affine) -> Affine {
  return Affine(wide_apply(outer.x_axis, outer.y_axis, inner.x_axis),
                wide_apply(outer.x_axis, outer.y_axis, inner.y_axis),
                wide_add(wide_apply(outer.x_axis, outer.y_axis, inner.translation), outer.translation));
}

fn pixels_to_paint(to_pixels: Affine, paint: u32) -> mat3x2f {
  let x = to_pixels.x_axis.xy;
  let y = to_pixels.y_axis.xy;
  let inverse = mat2x2f(y.y, -x.y, -y.x, x.x) * (1.0 / (x.x * y.y - x.y * y.x));
  let axes = bitcast<vec4f>(records[paint + 1u]);
  let to_paint = mat2x2f(axes.xy, axes.zw) * inverse;
  return mat3x2f(to_paint[0], to_paint[1], bitcast<vec2f>(records[paint + 2u].xy) - to_paint * to_pixels.translation.xy);
}

fn stroke_reach(draw: Draw, scale: f32, pixel_ratio: f32) -> f32 {
  if !has(draw.flags, DRAW_STROKE) { return 0.0; }
  var radius = draw.half_width.x * select(scale, pixel_ratio, has(draw.flags, DRAW_NON_SCALING));
  if has(draw.flags, DRAW_CRISP) { radius = max(radius, 0.6); }
  let cap = select(1.0, 1.42, draw_cap(draw.flags) == CAP_SQUARE);
  let join = select(1.0, length(vec2f(draw.miter_limit, 1.0)), draw_join(draw.flags) < JOIN_ROUND);
  return radius * max(cap, join);
}

fn place(index: u32) -> Placement {
  let unseen = Placement();
  let draw = draws[index];
  if draw.node == 0u { return unseen; }

  var to_surface = config.view;
  var surface_box = vec4u(0u, 0u, config.size);
  var pixel_ratio = config.pixel_ratio;
  var surface = records[draw.node].w;
  if surface != 0u {
    // A surface is a chain of records, one for each pass that draws it.
    while surface != 0u && records[surface].x != config.id { surface = records[surface].z; }
    if surface == 0u { return unseen; }
    pixel_ratio = bitcast<f32>(records[surface].y);
    surface_box = records[surface + 1u];
    to_surface = load_affine(surface + 2u);
  } else if config.id != 0u {
    return unseen;
  }

  var map = Affine(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), bitcast<vec4f>(geometry[draw.geometry]));
  var layer = 0u;
  var flags = draw.flags | PLACEMENT_IN_ONE_LAYER | PLACEMENT_IN_NO_MASK;
  for (var node = draw.node; node != 0u;) {
    let header = records[node];
    if has(header.y, NODE_HIDDEN) { return unseen; }
    if has(header.y, NODE_ISOLATED) {
      if layer == 0u { layer = node; } else { flags &= ~PLACEMENT_IN_ONE_LAYER; }
      if node_operation(header.y) != LAYER_BLENDS { flags &= ~PLACEMENT_IN_NO_MASK; }
    }
    if !has(header.y, NODE_IDENTITY) { map = compose(load_affine(node + 2u), map); }
    node = header.x;
  }
  map = compose(to_surface, map);
  if has(draw.flags, DRAW_CRISP) {
    // An edge through the middle of a pixel must not leave both sides at exactly one half.
    map.translation = wide_add(map.translation, vec4f(0.02, 0.02, 0.0, 0.0));
  }

  let bounds = bitcast<vec4f>(geometry[draw.geometry + 1u]);
  let scale = length(vec4f(map.x_axis.xy, map.y_axis.xy));
  let reach = stroke_reach(draw, scale, pixel_ratio);
  let box = map_bounds(map, bounds, reach * 1.001 + 0.06);
  let limit = vec4f(vec4u(max(surface_box.xy / TILE, config.window.xy),
                          min((surface_box.zw + TILE - 1u) / TILE, config.window.zw)));
  let low = max(floor(box.xy / f32(TILE)), limit.xy);
  let high = min(ceil(box.zw / f32(TILE)), limit.zw);
  // The second test fails for NaN, which max() and min() would hide.
  if !all(low < high) || !all(box.xy <= box.zw) { return unseen; }

  let touched = vec4u(vec4f(low, high));
  let size = touched.zw - touched.xy;
  let first_path_tile = allocate(POOL_PATH_TILES, size.x * size.y);
  let first_row = allocate(POOL_ROWS, size.y);
  if first_row == NONE { return unseen; }
  for (var row = 0u; row < size.y; row++) { rows[first_row + row] = vec2u(index, touched.y + row); }

  var mapping = Mapping(map, mat3x2f(), draw.paint);
  if draw.paint != 0u { mapping.to_paint = pixels_to_paint(map, draw.paint); }
  mappings[index] = mapping;

  let radius = length(max(-bounds.xy, bounds.zw)) * scale + reach;
  if radius > NARROW_RADIUS && has(config.flags, PASS_HAS_WIDE_STAGE) { flags |= PLACEMENT_WIDE; }
  // `scale` is √2 for the identity, which allows for a line along a pixel's diagonal.
  let width = 2.0 * draw.half_width.x * select(scale, 1.42 * pixel_ratio, has(flags, DRAW_NON_SCALING));
  if (flags & (DRAW_STROKE | DRAW_CRISP)) == DRAW_STROKE && width < 0.99 { flags |= u32(width * 256.0 + 1.0) << HAIRLINE_SHIFT; }
  let keys = records[draw.node + 1u];
  let key = select(keys.x, keys.y, has(flags, DRAW_SECOND));
  return Placement(pack_box(touched), first_path_tile, flags, layer, key, pack_box(surface_box), draw.points, reach, pixel_ratio);
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
  if counters.peaks[PEAK_PAST_LIMIT] != 0u {
    refuse_frame();
    return;
  }
  for (var index = thread.id.x; index < config.draw_count; index += stride(thread)) {
    placements[index] = pack_placement(place(index));
  }
  for (var index = thread.id.x; index < 2u * window_tile_count(); index += stride(thread)) { tiles[index] = vec4u(); }
}
