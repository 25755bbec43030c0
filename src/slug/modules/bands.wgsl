// Reads a path's bands, whose layout BandHeader describes. `bands` is the address of that header.

#import "shaders/encoding.layout"

@group(0) @binding(3) var<storage, read> geometry: array<vec4u>;
// The same memory in steps of 4 bytes.
@group(0) @binding(4) var<storage, read> lists: array<u32>;

fn band_rows(bands: u32) -> u32 { return lists[4u * bands + BAND_HEADER_ROWS_INDEX]; }
fn band_columns(bands: u32) -> u32 { return lists[4u * bands + BAND_HEADER_COLUMNS_INDEX]; }

// Corners are numbered clockwise from the top left.
fn corner_cut(bands: u32, corner: u32) -> f32 {
  return unpack2x16unorm(lists[4u * bands + BAND_HEADER_CUTS_INDEX + corner / 2u])[corner % 2u];
}

// A band's first entry, and one past its last. Rows are numbered before columns.
fn band_start(bands: u32, band: u32) -> u32 { return 4u * bands + lists[4u * bands + 4u * BAND_HEADER_WORDS + band]; }
fn band_end(bands: u32, band: u32) -> u32 { return 4u * bands + lists[4u * bands + (4u * BAND_HEADER_WORDS + 1u) + band]; }

// The address of an entry's BandCurve.
fn curve_of_entry(bands: u32, entry: u32) -> u32 { return bands + lists[entry]; }
