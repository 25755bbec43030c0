// Seamless compositing. Source-over treats coverage as alpha, as if the shapes in a pixel had nothing to do with one
// another, so two halves that abut let a quarter of the backdrop through. Here a pixel remembers its *sheet*: the part
// that the latest shapes have covered, and the colour of the rest. As in Carpenter's A-buffer, masks of samples tell how
// much of a new shape lands on each part. When the sheet has no room left, the next shape starts a new one.

#import "samples.wgsl"

// Of four pixels.
struct Sheet {
  // The premultiplied colour of the part that it does not cover.
  backdrop: mat4x4f,
  coverage: vec4f,
  // The samples that it covers, SHEET_WAS_FULL, and above those its count of collisions.
  masks: vec4u,
}

// An earlier sheet of this layer covered the pixel.
const SHEET_WAS_FULL = ALL_SAMPLES + 1u;
// A collision is a sample that two shapes took. Rounding causes a few between shapes that abut, so only this many show
// that a sheet's shapes overlap.
const TELLING_COLLISIONS = 3u;
const COLLISIONS_SHIFT = SAMPLE_COUNT + 1u;
const SHEET_MASK_BITS = COLLISIONS_SHIFT + 2u;

// What a draw or a layer covers, whatever its alpha is there.
struct Shape {
  coverage: vec4f,
  masks: vec4u,
}

// All that the layer's shapes have covered.
fn shape_of(sheet: Sheet) -> Shape {
  let was_full = (sheet.masks & vec4u(SHEET_WAS_FULL)) != vec4u();
  return Shape(select(sheet.coverage, vec4f(1.0), was_full), select(sheet.masks & vec4u(ALL_SAMPLES), vec4u(ALL_SAMPLES), was_full));
}

// Nothing more is drawn in a layer after its clip, so only the shape counts.
fn clipped(sheet: Sheet, clip: Shape) -> Sheet {
  let shape = shape_of(sheet);
  return Sheet(sheet.backdrop, shape.coverage * clip.coverage, shape.masks & clip.masks);
}

// The area of a shape that lands on the sheet.
fn overlap_of(sheet: Shape, shape: Shape, has_overlaps: vec4<bool>) -> vec4f {
  // Where a shape has too few samples to tell, it is taken to lie anywhere, as source-over takes it.
  let count = vec4f(countOneBits(shape.masks));
  let lacking = max(3.0 - count, vec4f());
  var share = (vec4f(countOneBits(sheet.masks & shape.masks)) + lacking * sheet.coverage) / (count + lacking);
  let is_same = sheet.masks == shape.masks;
  // A shape that takes the last samples takes the last of the area.
  share = select(vec4f(), share, has_overlaps & (((sheet.masks | shape.masks) != vec4u(ALL_SAMPLES)) | is_same));
  let is_repeat = is_same & (count > vec4f()) & (abs(sheet.coverage - shape.coverage) < vec4f(1.0 / 256.0));
  share = select(share, vec4f(1.0), is_repeat);
  return max(min(share * shape.coverage, sheet.coverage), sheet.coverage + shape.coverage - 1.0);
}

fn either(kept: mat4x4f, taken: mat4x4f, takes: vec4<bool>) -> mat4x4f {
  return mat4x4f(select(kept[0], taken[0], takes.x), select(kept[1], taken[1], takes.y),
                 select(kept[2], taken[2], takes.z), select(kept[3], taken[3], takes.w));
}

// The pixels' new colours are source + colors * of_colors + sheet.backdrop * of_backdrop.
struct SheetWeights {
  of_colors: vec4f,
  of_backdrop: vec4f,
}

// `alphas` are the source's, with its coverage in them. A stroke is expected to cross what is there.
fn add_to_sheet(sheet: ptr<function, Sheet>, colors: mat4x4f, alphas: vec4f, drawn: Shape, is_stroke: bool) -> SheetWeights {
  let is_seen = alphas > vec4f();
  let shape = Shape(select(vec4f(), drawn.coverage, is_seen), select(vec4u(), drawn.masks, is_seen));
  // Room that is slight, and far too little for this shape, is left over from rounding.
  let is_full = 1.0 - (*sheet).coverage < min(0.25 * shape.coverage, vec4f(1.0 / 32.0));
  let covered = select((*sheet).coverage, vec4f(), is_full);
  let masks = select((*sheet).masks, vec4u(SHEET_WAS_FULL), is_full);
  let collisions = min((masks >> vec4u(COLLISIONS_SHIFT)) + countOneBits(masks & shape.masks), vec4u(TELLING_COLLISIONS));
  let overlap = overlap_of(Shape(covered, masks & vec4u(ALL_SAMPLES)), shape, (collisions == vec4u(TELLING_COLLISIONS)) | vec4(is_stroke));
  *sheet = Sheet(either((*sheet).backdrop, colors, is_full), covered + shape.coverage - overlap,
                 ((masks | shape.masks) & vec4u(SHEET_WAS_FULL | ALL_SAMPLES)) | (collisions << vec4u(COLLISIONS_SHIFT)));

  // The colour of the covered part is (colors - backdrop * (1 - covered)) / covered.
  let opacity = saturate(alphas / max(shape.coverage, vec4f(1e-6)));
  let hidden_share = saturate(overlap / max(covered, vec4f(1e-6)));
  return SheetWeights(1.0 - opacity * hidden_share, opacity * (hidden_share * (1.0 - covered) - (shape.coverage - overlap)));
}
