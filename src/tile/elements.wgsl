// What the stages hand to one another. Most are stored packed in vectors, which move in one access each,
// where NVIDIA's driver moves and bounds-checks a structure member by member.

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
const PLACEMENT_WIDE = 0x10000u;
// These save shading from walks up the tree: no layer is around the draw's own, and none of them is a mask.
const PLACEMENT_IN_ONE_LAYER = 0x40000u;
const PLACEMENT_IN_NO_MASK = 0x80000u;
// The top byte of the flags: for a hairline, the most of a pixel that it covers without crossing itself.
const HAIRLINE_SHIFT = 24u;

alias PackedPlacement = array<vec4u, 3>;

fn pack_placement(it: Placement) -> PackedPlacement {
  return PackedPlacement(vec4u(it.tiles, it.first_path_tile, it.flags), vec4u(it.layer, it.key, it.surface),
                         vec4u(it.points, bitcast<vec2u>(vec2f(it.reach, it.pixel_ratio)), 0u));
}

fn unpack_placement(it: PackedPlacement) -> Placement {
  return Placement(it[0].xy, it[0].z, it[0].w, it[1].x, it[1].y, it[1].zw, it[2].x, bitcast<f32>(it[2].y), bitcast<f32>(it[2].z));
}

struct Mapping {
  // From the geometry's origin to pixels.
  to_pixels: Affine,
  // From pixels to the paint's space.
  to_paint: mat3x2f,
  paint: u32,
}

// One segment, or the part of it from the low half of `range` to the high. With `chord_end`, a line to that point.
struct Item {
  draw: u32,
  point: u32,
  range: u32,
  chord_end: u32,
}

fn pack_item(it: Item) -> vec4u { return vec4u(it.draw, it.point, it.range, it.chord_end); }
fn unpack_item(it: vec4u) -> Item { return Item(it.x, it.y, it.z, it.w); }

// At most LONGEST_LINE pixels each way, so that no thread walks far and products of coordinates fit 32 bits.
struct Line {
  start: vec2i,
  delta: vec2i,
  draw: u32,
}

const LONGEST_LINE = 48.0;

fn pack_line(it: Line) -> vec4i { return vec4i(it.start, (it.delta.x & 0xffff) | (it.delta.y << 16u), i32(it.draw)); }
fn unpack_line(it: vec4i) -> Line { return Line(it.xy, vec2i(it.z << 16u, it.z) >> vec2u(16u), u32(it.w)); }

struct LongLine {
  start: vec4f,
  end: vec4f,
  draw: u32,
}

// A draw's part in one tile, as it is listed for that tile.
struct Entry {
  draw: u32,
  // Its index in the window, or NONE once the entry is dropped.
  tile: u32,
  slot: u32,
  layer: u32,
  path_tile: u32,
  slice_count: u32,
  backdrop: i32,
  coverage: u32,
}

alias PackedEntry = array<vec4u, 2>;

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

const COMMAND_PAINTED = 0x20000u;

alias PackedCommand = array<vec4u, 2>;

fn pack_command(it: Command) -> PackedCommand {
  return PackedCommand(vec4u(it.slice_count, it.coverage, u32(it.backdrop), it.flags), vec4u(it.color, it.layer, it.draw));
}

fn unpack_command(it: PackedCommand) -> Command {
  return Command(it[0].x, it[0].y, i32(it[0].z), it[0].w, it[1].xy, it[1].z, it[1].w);
}
