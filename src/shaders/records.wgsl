// The flags of nodes, draws and segments. records.layout and encoding.layout define the records that hold them.

#import "shaders/encoding.layout"
#import "shaders/records.layout"

fn has(flags: u32, wanted: u32) -> bool { return (flags & wanted) != 0u; }

fn mask_count_of(flags: u32) -> u32 { return (flags >> NODE_MASK_COUNT_SHIFT) & 3u; }
fn operation_of(flags: u32) -> u32 { return (flags >> NODE_OPERATION_SHIFT) & 3u; }
fn blend_mode_of(flags: u32) -> u32 { return (flags >> NODE_BLEND_MODE_SHIFT) & 31u; }

fn cap_of(flags: u32) -> u32 { return (flags >> DRAW_CAP_SHIFT) & 3u; }
fn join_of(flags: u32) -> u32 { return (flags >> DRAW_JOIN_SHIFT) & 3u; }

// SEGMENT_LINE, SEGMENT_CONIC or SEGMENT_CUBIC, which is also the number of points after the first.
fn segment_degree(tag: u32) -> u32 { return tag & SEGMENT_DEGREE_MASK; }

// The record, in the chain that starts at `first`, that places a surface in the pass `id`. 0 if there is none.
fn surface_in_pass(first: u32, id: u32) -> u32 {
  var surface = first;
  while surface != 0u && surface_pass_id(surface) != id { surface = surface_next(surface); }
  return surface;
}

// Whether the paint is a picture that the anchor of its ResultRecord places.
fn is_anchored(paint: u32) -> bool {
  if paint == 0u || paint_style(paint).kind != PAINT_RESULT { return false; }
  return result_extent(paint + PAINT_HEADER_WORDS).is_anchored;
}

fn anchor_of(paint: u32) -> vec4f { return result_anchor(paint + PAINT_HEADER_WORDS); }
