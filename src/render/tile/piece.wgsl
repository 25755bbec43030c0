// A piece is the part of a line in one tile. This is its form, and the area that it covers.

// Coordinates run from 0 to 4096 across the tile, and `top.y` is never below `bottom.y`.
struct Piece {
  top: vec2i,
  bottom: vec2i,
  // +1 if the line runs from top to bottom, else -1.
  sign: i32,
  // -1 if `top` came through the tile's left edge, +1 if `bottom` leaves through it, else 0.
  left_edge: i32,
}

// Area is summed in integers, so that the order of pieces cannot change a pixel.
const FULL_AREA = 16384;

fn pack_piece(piece: Piece) -> vec2u {
  let flags = u32(piece.sign + 1) / 2u + 2u * u32(piece.left_edge + 1);
  return vec2u(u32(piece.top.x) | (flags << 13u) | (u32(piece.top.y) << 16u),
               u32(piece.bottom.x) | (u32(piece.bottom.y) << 16u));
}

fn unpack_piece(words: vec2u) -> Piece {
  let bits = bitcast<vec2i>(words);
  return Piece(vec2i(bits.x & 0x1fff, bits.x >> 16u), vec2i(bits.y & 0x1fff, bits.y >> 16u),
               ((bits.x >> 12u) & 2) - 1, ((bits.x >> 14u) & 3) - 1);
}

// A piece through the left edge changes the winding of the whole width of the tile below that point.
fn left_edge_area(piece: Piece, row: i32) -> i32 {
  let y = select(piece.bottom.y, piece.top.y, piece.left_edge < 0);
  return piece.left_edge * piece.sign * clamp((row + 1) * 256 - y, 0, 256) * (FULL_AREA / 256);
}

// The piece within one row of pixels: its least and greatest x, in pixels, and its signed height as an area.
fn row_crossing(piece: Piece, row: i32) -> vec3f {
  let y = clamp(vec2i(piece.top.y, piece.bottom.y), vec2i(row * 256), vec2i(row * 256 + 256));
  let delta = vec2f(piece.bottom - piece.top);
  // On a grid of 1/4096 px the differences below are exact, even for a line that is nearly upright.
  let x = round((f32(piece.top.x) + vec2f(y - piece.top.y) * (delta.x / max(delta.y, 1.0))) * 16.0) / 4096.0;
  let least = min(x.x, x.y);
  return vec3f(least, max(max(x.x, x.y), least + 1.0 / 4096.0), f32(piece.sign * (y.y - y.x) * (FULL_AREA / 256)));
}

// The area right of the crossing in each of four pixels.
fn area_right_of(crossing: vec3f, pixels: vec4f) -> vec4i {
  let width = crossing.y - crossing.x;
  let near = saturate(pixels + 1.0 - crossing.y);
  let far = saturate(pixels + 1.0 - crossing.x);
  let swept = 0.5 * (far - near) * (far + near) + clamp(pixels - crossing.x, vec4f(), vec4f(width));
  return vec4i(round(swept * (crossing.z / width)));
}
