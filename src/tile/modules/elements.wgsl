// What the stages hand to one another, and how each is packed into the vectors of elements.layout.

#import "../elements.layout"
#import "../pass.layout"
#import "piece.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

// Where a draw lands in this pass.
struct Placement {
  // Its tiles, within the window. All is zero for a draw that is not seen.
  tiles: vec2u,
  first_path_tile: u32,
  flags: u32,
  // The nearest isolated node around it.
  layer: u32,
  key: u32,
  // The pixels of its surface.
  surface: vec2u,
  points: u32,
  // How many pixels its stroke reaches beyond the centre line.
  reach: f32,
  pixel_ratio: f32,
  // The first row of pixels that it can touch in the low half, and one past the last in the high.
  pixel_rows: u32,
}

// Joins a draw's flags when it is too large on screen for 32-bit floats.
const PLACEMENT_DOUBLE_FLOAT = 0x10000u;
// No other layer is around the draw's own. This and the next save shading from walks up the tree.
const PLACEMENT_IN_ONE_LAYER = 0x40000u;
// None of the layers around the draw is a mask.
const PLACEMENT_IN_NO_MASK = 0x80000u;
// The top byte of the flags: how much fainter a crisp hairline is for being widened to a pixel, in 1/256.
const FAINTNESS_SHIFT = 24u;

fn pack_placement(it: Placement) -> PackedPlacement {
  return PackedPlacement(vec4u(it.tiles, it.first_path_tile, it.flags), vec4u(it.layer, it.key, it.surface),
                         vec4u(it.points, bitcast<vec2u>(vec2f(it.reach, it.pixel_ratio)), it.pixel_rows));
}

fn unpack_placement(it: PackedPlacement) -> Placement {
  return Placement(it[0].xy, it[0].z, it[0].w, it[1].x, it[1].y, it[1].zw, it[2].x, bitcast<f32>(it[2].y),
                   bitcast<f32>(it[2].z), it[2].w);
}

// One row of a draw's tiles.
struct Row {
  draw: u32,
  y: u32,
}

fn pack_row(it: Row) -> PackedRow { return PackedRow(it.draw, it.y); }
fn unpack_row(it: PackedRow) -> Row { return Row(it.x, it.y); }

// A segment to flatten, named by the address of its first point.
struct Segment {
  draw: u32,
  point: u32,
  // The part of it to take: the start in the low half and the end in the high, where RANGE_END is 1.
  range: u32,
  // Unless 0, the segment is a straight line to this point instead.
  chord_end: u32,
}

const RANGE_END = 0x8000u;

fn pack_segment(it: Segment) -> PackedSegment { return PackedSegment(it.draw, it.point, it.range, it.chord_end); }
fn unpack_segment(it: PackedSegment) -> Segment { return Segment(it.x, it.y, it.z, it.w); }

// Lines have fixed-point coordinates, in 1/256 of a pixel. A tile is 1 << TILE_SHIFT of those.
const SUBPIXELS = 256.0;
const TILE_SHIFT = 12u;

// Whatever a driver makes of a NaN, the result is too small for a walk from it to wrap round.
fn to_subpixels(pixels: vec4f) -> vec4i {
  return clamp(vec4i(round(pixels * SUBPIXELS)), vec4i(-0x1000000), vec4i(0x1000000));
}

// At most LONGEST_LINE_PX each way.
struct Line {
  start: vec2i,
  delta: vec2i,
  draw: u32,
}

fn pack_line(it: Line) -> PackedLine {
  return PackedLine(it.start, (it.delta.x & 0xffff) | (it.delta.y << 16u), i32(it.draw));
}

fn unpack_line(it: PackedLine) -> Line { return Line(it.xy, vec2i(it.z << 16u, it.z) >> vec2u(16u), u32(it.w)); }

// The rows of pixels in a tile that a draw's coverage is kept for. It is 0 in the others.
struct RowRange {
  first: u32,
  count: u32,
}

fn pack_row_range(it: RowRange) -> u32 { return it.first | (it.count << 4u); }
fn unpack_row_range(it: u32) -> RowRange { return RowRange(it & 0xfu, (it >> 4u) & 0x1fu); }

fn rows_in_tile(placement: Placement, tile_y: u32) -> RowRange {
  let top = tile_y * TILE_SIZE;
  let rows = clamp(vec2u(placement.pixel_rows & 0xffffu, placement.pixel_rows >> 16u), vec2u(top), vec2u(top + TILE_SIZE)) - top;
  return RowRange(rows.x, rows.y - rows.x);
}

// Coverage is stored four pixels to a slice's room, in these units. A seamless draw's masks of samples follow it.
const FULL_COVERAGE = f32(FULL_AREA);
const MASKS_OFFSET = THREADS_PER_TILE;

fn room_for_coverage(rows: RowRange, flags: u32) -> u32 { return 4u * rows.count + select(0u, MASKS_OFFSET, has(flags, DRAW_SEAMLESS)); }

fn pack_halves(it: vec4u) -> vec2u { return it.xz | (it.yw << vec2u(16u)); }
fn unpack_halves(it: vec2u) -> vec4u { return (it.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu); }

// A draw's part in one tile, as it is listed for that tile.
struct Entry {
  draw: u32,
  // Its index in the window, or NONE once the entry is dropped.
  tile: u32,
  slot: u32,
  layer: u32,
  path_tile: u32,
  slice_count: u32,
  // The winding number at the tile's top left corner.
  backdrop: i32,
  first_slice: u32,
}

fn pack_entry(it: Entry) -> PackedEntry {
  return PackedEntry(vec4u(it.draw, it.tile, it.slot, it.layer), vec4u(it.path_tile, it.slice_count, u32(it.backdrop), it.first_slice));
}

fn unpack_entry(it: PackedEntry) -> Entry {
  return Entry(it[0].x, it[0].y, it[0].z, it[0].w, it[1].x, it[1].y, i32(it[1].z), it[1].w);
}

// An Entry that has slices, with all that the rasterize stage needs.
struct RasterJob {
  first_slice: u32,
  // From SLICES_FOR_CELLS on, it has a block of cells in place of slices.
  slice_count: u32,
  block: u32,
  rows: RowRange,
  backdrop: i32,
  flags: u32,
}

// The count of slices, or that for cells plus the block, takes the bits above the rows.
fn pack_raster_job(it: RasterJob) -> PackedRasterJob {
  let source = select(it.slice_count, SLICES_FOR_CELLS + it.block, it.slice_count >= SLICES_FOR_CELLS);
  return PackedRasterJob(it.first_slice, pack_row_range(it.rows) | (source << 9u), u32(it.backdrop), it.flags);
}

fn unpack_raster_job(it: PackedRasterJob) -> RasterJob {
  return RasterJob(it.x, it.y >> 9u, (it.y >> 9u) - SLICES_FOR_CELLS, unpack_row_range(it.y), i32(it.z), it.w);
}

// An Entry with all that shading needs.
struct Command {
  slice_count: u32,
  first_slice: u32,
  rows: RowRange,
  flags: u32,
  color: vec2u,
  layer: u32,
  draw: u32,
}

// Joins a command's flags when its draw has a gradient or a picture.
const COMMAND_PAINTED = 0x20000u;

fn pack_command(it: Command) -> PackedCommand {
  return PackedCommand(vec4u(it.slice_count, it.first_slice, pack_row_range(it.rows), it.flags),
                       vec4u(it.color, it.layer, it.draw));
}

fn unpack_command(it: PackedCommand) -> Command {
  return Command(it[0].x, it[0].y, unpack_row_range(it[0].z), it[0].w, it[1].xy, it[1].z, it[1].w);
}
