// What the stages hand to one another, and how each is packed into the vectors of elements.layout.

#import "../elements.layout"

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
}

// Joins a draw's flags when it is too large on screen for 32-bit floats.
const PLACEMENT_DOUBLE_FLOAT = 0x10000u;
// No other layer is around the draw's own. This and the next save shading from walks up the tree.
const PLACEMENT_IN_ONE_LAYER = 0x40000u;
// None of the layers around the draw is a mask.
const PLACEMENT_IN_NO_MASK = 0x80000u;
// The top byte of the flags: for a hairline, the most of a pixel that it covers without crossing itself.
const HAIRLINE_SHIFT = 24u;

fn pack_placement(it: Placement) -> PackedPlacement {
  return PackedPlacement(vec4u(it.tiles, it.first_path_tile, it.flags), vec4u(it.layer, it.key, it.surface),
                         vec4u(it.points, bitcast<vec2u>(vec2f(it.reach, it.pixel_ratio)), 0u));
}

fn unpack_placement(it: PackedPlacement) -> Placement {
  return Placement(it[0].xy, it[0].z, it[0].w, it[1].x, it[1].y, it[1].zw, it[2].x, bitcast<f32>(it[2].y), bitcast<f32>(it[2].z));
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
  // Its first slice, or its block of cells.
  coverage: u32,
}

fn pack_entry(it: Entry) -> PackedEntry {
  return PackedEntry(vec4u(it.draw, it.tile, it.slot, it.layer), vec4u(it.path_tile, it.slice_count, u32(it.backdrop), it.coverage));
}

fn unpack_entry(it: PackedEntry) -> Entry {
  return Entry(it[0].x, it[0].y, it[0].z, it[0].w, it[1].x, it[1].y, i32(it[1].z), it[1].w);
}

// An Entry with all that shading needs.
struct Command {
  slice_count: u32,
  coverage: u32,
  backdrop: i32,
  flags: u32,
  color: vec2u,
  layer: u32,
  draw: u32,
}

// Joins a command's flags when its draw has a gradient or a picture.
const COMMAND_PAINTED = 0x20000u;

fn pack_command(it: Command) -> PackedCommand {
  return PackedCommand(vec4u(it.slice_count, it.coverage, u32(it.backdrop), it.flags), vec4u(it.color, it.layer, it.draw));
}

fn unpack_command(it: PackedCommand) -> Command {
  return Command(it[0].x, it[0].y, i32(it[0].z), it[0].w, it[1].xy, it[1].z, it[1].w);
}
