// Follows a line through its draw's tiles, by a grid traversal like Amanatides and Woo's. All is in integers,
// so two stages see the same pieces, and the steps from tile to tile always join up, however the crossings round.

#import "../elements.layout"
#import "../pass.layout"
#import "boxes.wgsl"
#import "elements.wgsl"
#import "piece.wgsl"

#requires visit_pieces, visit_backdrop

@group(0) @binding(BINDING_PLACEMENTS) var<storage, read> placements: array<PackedPlacement>;
@group(0) @binding(BINDING_LINES) var<storage, read> lines: array<PackedLine>;

const TILE_SPAN = 1i << TILE_SHIFT;

fn rounded_ratio(a: i32, b: i32, divisor: i32) -> i32 { return (a * b + divisor / 2) / divisor; }

fn walk(line: Line) {
  // Always walking downward makes a line and its reverse cancel exactly.
  let sign = select(-1, 1, line.delta.y > 0 || (line.delta.y == 0 && line.delta.x > 0));
  let delta = line.delta * sign;
  let start = select(line.start - delta, line.start, sign > 0);
  let end = start + delta;
  let step_x = select(-1, 1, delta.x > 0);
  let placement = unpack_placement(placements[line.draw]);
  let first_path_tile = placement.first_path_tile;
  let box = unpack_box(placement.tiles);
  let limits = vec4i(box);

  var tile = start >> vec2u(TILE_SHIFT);
  let last_tile = end >> vec2u(TILE_SHIFT);
  var point = start;
  var came_from_left = false;
  loop {
    let corner = tile * TILE_SPAN;
    let more = tile != last_tile;
    let to_side = abs(corner.x + select(0, TILE_SPAN, step_x > 0) - start.x);
    let to_bottom = corner.y + TILE_SPAN - start.y;
    let goes_down = more.y && (!more.x || to_bottom * abs(delta.x) <= to_side * delta.y);
    let goes_across = more.x && !goes_down;
    var next = end;
    if any(more) {
      let other = rounded_ratio(select(to_side, to_bottom, goes_down), select(delta.y, abs(delta.x), goes_down),
                                select(abs(delta.x), delta.y, goes_down));
      next = start + select(vec2i(to_side, other), vec2i(other, to_bottom), goes_down) * vec2i(step_x, 1);
      next = clamp(next, vec2i(corner.x, point.y), corner + TILE_SPAN);
    }

    if all(tile >= limits.xy) && all(tile < limits.zw) {
      let piece = Piece(point - corner, next - corner, sign);
      let side = i32(goes_across && step_x < 0) - i32(came_from_left);
      let y = select(select(TILE_SPAN, piece.bottom.y, side > 0), piece.top.y, side < 0);
      let edge = Piece(vec2i(-1, y), vec2i(-1, TILE_SPAN), side * sign);
      let count = slice_count_of(piece) + u32(y != TILE_SPAN);
      if count != 0u { visit_pieces(path_tile_index(first_path_tile, box, vec2u(tile)), piece, edge, count, placement.flags); }
    }
    if !any(more) { break; }

    tile += select(vec2i(step_x, 0), vec2i(0, 1), goes_down);
    point = next;
    came_from_left = goes_across && step_x > 0;
    // Crossing a tile's top edge changes the winding at the top left corner of every tile to its right.
    let affected = vec2i(max(tile.x + 1, limits.x), tile.y);
    if goes_down && affected.y >= limits.y && all(affected < limits.zw) {
      visit_backdrop(path_tile_index(first_path_tile, box, vec2u(affected)), sign);
    }
  }
}
