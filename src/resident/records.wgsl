// The resident scene as shaders see it. records.h is the other side of each layout.
// `records` and `geometry` are heaps of 16-byte words; an address counts words, and 0 means none.

// A node is five words: (parent, flags, opacity, surface), (three paint-order keys, clip draw),
// and its transform as an Affine.
const NODE_HIDDEN = 1u;
const NODE_IDENTITY = 2u;
// Its content is drawn into a layer of its own.
const NODE_ISOLATED = 4u;
// It is isolated for a one-path clip and nothing else, so tiles inside the clip need no layer.
const NODE_ONLY_CLIPPED = 8u;

// How many layers must mask this one: a mask, and a clip of several paths.
fn node_mask_count(flags: u32) -> u32 { return (flags >> 4u) & 3u; }

// What a finished layer does to the one below.
const LAYER_BLENDS = 0u;
const LAYER_MASKS_BY_LUMINANCE = 1u;
const LAYER_MASKS_BY_LINEAR_LUMINANCE = 2u;
fn node_operation(flags: u32) -> u32 { return (flags >> 6u) & 3u; }
fn node_blend_mode(flags: u32) -> u32 { return (flags >> 8u) & 15u; }

// A fill, a stroke or a clip path.
struct Draw {
  node: u32,
  geometry: u32,
  paint: u32,
  flags: u32,
  // Premultiplied, 16 bits a channel. It multiplies the paint, if there is one.
  color: vec2u,
  // As a high and a low part.
  half_width: vec2f,
  miter_limit: f32,
  // For strokes that are dashed on the GPU: the pattern's address in `geometry`.
  dashes: u32,
  // The address of the first point, and how far after each point its span lies.
  points: u32,
  span_offset: u32,
}

const DRAW_STROKE = 1u;
const DRAW_EVEN_ODD = 2u;
// It takes its node's second key.
const DRAW_SECOND = 4u;
const DRAW_CLIP = 8u;
const DRAW_NON_SCALING = 16u;
const DRAW_CRISP = 32u;
const DRAW_OPAQUE = 64u;
const DRAW_DASHED = 128u;

const CAP_BUTT = 0u;
const CAP_ROUND = 1u;
const CAP_SQUARE = 2u;
fn draw_cap(flags: u32) -> u32 { return (flags >> 8u) & 3u; }

const JOIN_MITER = 0u;
const JOIN_MITER_CLIP = 1u;
const JOIN_ROUND = 2u;
fn draw_join(flags: u32) -> u32 { return (flags >> 10u) & 3u; }

// The tag of a segment's first point: see EncodedPoint.
const SEGMENT_LINE = 1u;
const SEGMENT_CONIC = 2u;
const SEGMENT_HAS_PREVIOUS = 4u;
const SEGMENT_PREVIOUS_IS_LINE = 8u;
const SEGMENT_HAS_NEXT = 16u;
const SEGMENT_NEXT_IS_LINE = 32u;
const SEGMENT_ENDS_IN_CUSP = 64u;
const SEGMENT_SHORT_START = 128u;
const SEGMENT_SHORT_END = 256u;

// Each member is a vector as two high parts and then two low parts.
struct Affine {
  x_axis: vec4f,
  y_axis: vec4f,
  translation: vec4f,
}

fn has(flags: u32, wanted: u32) -> bool { return (flags & wanted) != 0u; }

fn unpack_color(color: vec2u) -> vec4f {
  return vec4f(unpack2x16unorm(color.x), unpack2x16unorm(color.y));
}
