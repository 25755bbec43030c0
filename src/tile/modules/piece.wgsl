// A piece is the part of a line in one tile, and a slice is the part of a piece in one row of pixels.
// A pixel's mean winding number is the exact signed area in it right of each slice, summed over the slices.

#import "../elements.layout"

// Coordinates run from 0 to 4096 across the tile, and `top.y` is never below `bottom.y`.
struct Piece {
  top: vec2i,
  bottom: vec2i,
  // +1 if the line runs from top to bottom, else -1.
  sign: i32,
}

// Area is summed in integers, so that the order of slices cannot change a pixel.
const FULL_AREA_SHIFT = 14u;
const FULL_AREA = 1i << FULL_AREA_SHIFT;

// The first row of pixels that the piece has height in, and one past the last.
fn rows_of(piece: Piece) -> vec2u {
  return select(vec2u(), vec2u(vec2i(piece.top.y, piece.bottom.y + 255)) >> vec2u(8u), piece.top.y != piece.bottom.y);
}

fn slice_count_of(piece: Piece) -> u32 { return rows_of(piece).y - rows_of(piece).x; }

// A line through the tile's left edge changes the winding number of the tile's whole width below that point. It has a
// second piece, down that edge, whose first slice stands for all.
fn is_left_edge(piece: Piece) -> bool { return piece.top.x < 0; }

// A slice is stored as its whole piece and its row. An x may be -1.
fn pack_slice(piece: Piece, row: u32) -> PackedSlice {
  let ends = vec2i(piece.top.x, piece.bottom.x) + 1 + (vec2i(piece.top.y, piece.bottom.y) << vec2u(13u));
  return vec2u(ends) | (vec2u(u32(piece.sign + 1), row) << vec2u(28u));
}

// The slice of the same piece that is `rows` further down.
fn lowered(slice: PackedSlice, rows: u32) -> PackedSlice { return vec2u(slice.x, slice.y + (rows << 28u)); }

fn piece_of(slice: PackedSlice) -> Piece {
  let x = vec2i(slice & vec2u(0x1fffu)) - 1;
  let y = vec2i((slice >> vec2u(13u)) & vec2u(0x1fffu));
  return Piece(vec2i(x.x, y.x), vec2i(x.y, y.y), i32(slice.x >> 28u) - 1);
}

fn row_of(slice: PackedSlice) -> u32 { return slice.y >> 28u; }

// The piece within one row of pixels: its least and greatest x, in pixels, and its signed height as an area.
fn row_crossing(piece: Piece, row: u32) -> vec3f {
  let y = clamp(vec2i(piece.top.y, piece.bottom.y), vec2i(i32(row) * 256), vec2i(i32(row) * 256 + 256));
  let delta = vec2f(piece.bottom - piece.top);
  // On a grid of 1/4096 px the differences below are exact, even for a line that is nearly upright.
  let x = round((f32(piece.top.x) + vec2f(y - piece.top.y) * (delta.x / delta.y)) * 16.0) / 4096.0;
  let least = min(x.x, x.y);
  // An upright one needs a width to divide by. With this one they stay exact, and the area that it takes rounds to 0.
  return vec3f(least, max(max(x.x, x.y), least + 0x1p-18f), f32(piece.sign * (y.y - y.x) * (FULL_AREA / 256)));
}

// The area right of the crossing in each of four pixels.
fn area_right_of(crossing: vec3f, pixels: vec4f) -> vec4i {
  let width = crossing.y - crossing.x;
  let near = saturate(pixels + 1.0 - crossing.y);
  let far = saturate(pixels + 1.0 - crossing.x);
  let swept = 0.5 * (far - near) * (far + near) + clamp(pixels - crossing.x, vec4f(), vec4f(width));
  // Floats of this size are whole numbers, so the sum rounds, and quicker than a conversion does.
  let whole = 0x1.8p23f;
  return bitcast<vec4i>(swept * (crossing.z / width) + whole) - bitcast<i32>(whole);
}
