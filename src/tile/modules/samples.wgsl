// The points of a pixel at which winding numbers are sampled, and where a slice passes them.
// They are an n-rooks pattern that reaches the pixel's borders, so that no sliver along one goes unseen. Sample j
// lies on scan line j of its row of pixels.

#import "piece.wgsl"

const SAMPLE_COUNT = 15u;
const ALL_SAMPLES = (1u << SAMPLE_COUNT) - 1u;
// In 1/256 of a pixel, as all positions here.
const SAMPLE_SPACING = 255.0 / f32(SAMPLE_COUNT - 1u);
// Four bits for each sample. A search found them, for small errors on straight edges at every angle.
const SAMPLE_COLUMNS = vec2u(0xc937a40du, 0x0e16b825u);

// It lies half way between the positions that a vertex can have, so that it is never level with one.
fn sample_position(index: u32) -> vec2f {
  let column = (select(SAMPLE_COLUMNS.x, SAMPLE_COLUMNS.y, index >= 8u) >> (4u * (index % 8u))) & 0xfu;
  return 0.5 + floor(0.25 + SAMPLE_SPACING * vec2f(vec2u(column, index)));
}

// The first sample of the row whose scan line the piece crosses, and one past the last.
fn samples_crossed(piece: Piece, row: u32) -> vec2u {
  let y = vec2f(vec2i(piece.top.y, piece.bottom.y) - i32(row) * 256);
  return vec2u(clamp(ceil((y - 0.25) / SAMPLE_SPACING), vec2f(), vec2f(f32(SAMPLE_COUNT))));
}

// A draw without anti-aliasing has three samples, close round the pixel's centre. They lie a little off that, and off
// the diagonals, since drawings put their edges exactly there. The middle one is the pixel's sample point, and the
// others bridge the gap that rounding can leave between two shapes.
const CRISP_SAMPLE_COUNT = 3u;

fn crisp_sample_position(index: u32) -> vec2f { return vec2f(121.5 + f32(2u * index % 3u), 118.5 + f32(index)); }

// A piece as seen from the top left corner of a row of pixels.
struct RowLine {
  // Its x at the row's top, and how that grows with y, both in tiles.
  x: f32,
  slope: f32,
  middle_y: f32,
  half_height: f32,
}

fn row_line(piece: Piece, row: u32) -> RowLine {
  let delta = vec2f(piece.bottom - piece.top);
  let top = f32(piece.top.y - i32(row) * 256);
  let slope = delta.x / delta.y;
  return RowLine((f32(piece.top.x) - top * slope) / 4096.0, slope / 4096.0, top + 0.5 * delta.y, 0.5 * delta.y);
}

fn crosses_scan_line(line: RowLine, position: vec2f) -> bool { return abs(position.y - line.middle_y) < line.half_height; }

// The first pixel of the row in which that sample is right of the line, or TILE_SIZE.
fn first_pixel_right_of(line: RowLine, position: vec2f) -> u32 {
  // Floats of this size are whole numbers, so the sum rounds, and quicker than a conversion does.
  let whole = 0x1.8p23f;
  let share = saturate(line.x + position.y * line.slope + (128.0 - position.x) / 4096.0);
  return bitcast<u32>(share * 16.0 + whole) - bitcast<u32>(whole);
}
