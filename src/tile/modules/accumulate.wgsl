// Sums the slices of one draw in one tile, in the workgroup's memory: for each pixel the signed area, and the winding
// number at each sample. A slice touches few pixels, so a thread takes a slice, and then reads four pixels in a row.
// All is in integers, so the order of the slices cannot change a pixel. Whoever reads a sum last clears it.
// The size of this memory sets how many workgroups a GPU runs at once, and so the stage's speed.

#import "../elements.layout"
#import "../pass.layout"
#import "piece.wgsl"
#import "samples.wgsl"

// Five planes with a word for each thread: one for each of its pixels, and one that counts for all four. Once a thread
// has read its words, they hold the sums of its steps instead.
var<workgroup> areas: array<array<atomic<i32>, THREADS_PER_TILE>, 5>;

// What lines through the tile's left edge add to the winding number of each row, and then of each four rows.
const ROW_WINDING_WORDS = TILE_SIZE + TILE_SIZE / 4u;
var<workgroup> row_windings: array<atomic<i32>, ROW_WINDING_WORDS>;

// A word has the winding numbers of a group of three samples, in lanes of 10 bits that borrow from one another.
const GROUP_COUNT = SAMPLE_COUNT / 3u;
const LANE_BITS = 10u;
const LANE_SHIFTS = vec3u(0u, LANE_BITS, 2u * LANE_BITS);
const ONE_IN_EACH_LANE = 1i + (1i << LANE_BITS) + (1i << (2u * LANE_BITS));
const LANE_BIAS = 1i << (LANE_BITS - 1u);

fn unpack_lanes(word: i32) -> vec3i {
  return ((vec3i(word + LANE_BIAS * ONE_IN_EACH_LANE) >> LANE_SHIFTS) & vec3i(2 * LANE_BIAS - 1)) - LANE_BIAS;
}

// A plane for each group, with the change from the pixel on the left. A last column, which nobody reads, takes what
// falls right of the tile, and puts the rows in different banks.
const ROW_WORDS = TILE_SIZE + 1u;
const PLANE_WORDS = TILE_SIZE * ROW_WORDS;
var<workgroup> steps: array<atomic<i32>, GROUP_COUNT * PLANE_WORDS>;

fn step_of(pixel: u32) -> u32 { return pixel + pixel / TILE_SIZE; }

fn take_step(word: u32) -> i32 {
  let value = atomicLoad(&steps[word]);
  atomicStore(&steps[word], 0);
  return value;
}

fn add_area(crossing: vec3f, first_thread: u32) {
  var quarter = u32(max(crossing.x * 0.25, 0.0));
  for (; quarter < 4u && f32(4u * quarter) < crossing.y; quarter++) {
    let area = area_right_of(crossing, f32(4u * quarter) + vec4f(0.0, 1.0, 2.0, 3.0));
    atomicAdd(&areas[0][first_thread + quarter], area.x);
    atomicAdd(&areas[1][first_thread + quarter], area.y);
    atomicAdd(&areas[2][first_thread + quarter], area.z);
    atomicAdd(&areas[3][first_thread + quarter], area.w);
  }
  let height = i32(crossing.z);
  if quarter <= 0u { atomicAdd(&areas[4][first_thread], height); }
  if quarter <= 1u { atomicAdd(&areas[4][first_thread + 1u], height); }
  if quarter <= 2u { atomicAdd(&areas[4][first_thread + 2u], height); }
  if quarter <= 3u { atomicAdd(&areas[4][first_thread + 3u], height); }
}

fn add_step(line: RowLine, position: vec2f, first_word: u32, change: i32) {
  let word = first_word + first_pixel_right_of(line, position);
  if crosses_scan_line(line, position) { atomicAdd(&steps[word], change); }
}

fn add_steps(line: RowLine, group: u32, row_word: u32, sign: i32) {
  let first_word = row_word + group * PLANE_WORDS;
  add_step(line, sample_position(3u * group), first_word, sign);
  add_step(line, sample_position(3u * group + 1u), first_word, sign << LANE_SHIFTS.y);
  add_step(line, sample_position(3u * group + 2u), first_word, sign << LANE_SHIFTS.z);
}

// Adds to those of four words from `first` that come after number `index`.
fn add_after(first: u32, index: u32, sign: i32) {
  if index < 1u { atomicAdd(&row_windings[first + 1u], sign); }
  if index < 2u { atomicAdd(&row_windings[first + 2u], sign); }
  if index < 3u { atomicAdd(&row_windings[first + 3u], sign); }
}

// Rows are kept from `first_row` on.
fn add_slice(slice: PackedSlice, first_row: u32, row_count: u32, is_crisp: bool) {
  let piece = piece_of(slice);
  let row = row_of(slice);
  if is_left_edge(piece) {
    add_after(row & ~3u, row % 4u, piece.sign);
    add_after(TILE_SIZE, row / 4u, piece.sign);
  }
  let place = row - first_row;
  if place >= row_count { return; }
  let line = row_line(piece, row);
  let row_word = place * ROW_WORDS;
  if is_crisp {
    add_step(line, crisp_sample_position(0u), row_word, piece.sign);
    add_step(line, crisp_sample_position(1u), row_word, piece.sign << LANE_SHIFTS.y);
    add_step(line, crisp_sample_position(2u), row_word, piece.sign << LANE_SHIFTS.z);
    return;
  }
  add_area(row_crossing(piece, row), 4u * place);
  add_steps(line, 0u, row_word, piece.sign);
  add_steps(line, 1u, row_word, piece.sign);
  add_steps(line, 2u, row_word, piece.sign);
  add_steps(line, 3u, row_word, piece.sign);
  add_steps(line, 4u, row_word, piece.sign);
}

fn row_winding(row: u32) -> i32 { return atomicLoad(&row_windings[row]) + atomicLoad(&row_windings[TILE_SIZE + row / 4u]); }

fn clear_row_windings(thread: u32) {
  if thread < ROW_WINDING_WORDS { atomicStore(&row_windings[thread], 0); }
}

fn areas_of(thread: u32) -> vec4i {
  return vec4i(atomicLoad(&areas[0][thread]), atomicLoad(&areas[1][thread]), atomicLoad(&areas[2][thread]),
               atomicLoad(&areas[3][thread])) + atomicLoad(&areas[4][thread]);
}

fn clear_areas(thread: u32) {
  atomicStore(&areas[0][thread], 0);
  atomicStore(&areas[1][thread], 0);
  atomicStore(&areas[2][thread], 0);
  atomicStore(&areas[3][thread], 0);
  atomicStore(&areas[4][thread], 0);
}

// For each group, the words of a thread's four pixels.
alias PackedWindings = array<vec4i, GROUP_COUNT>;

fn scan_group(group: u32, thread: u32) -> vec4i {
  let first = group * PLANE_WORDS + step_of(4u * thread);
  let a = take_step(first);
  let b = take_step(first + 1u) + a;
  let c = take_step(first + 2u) + b;
  let d = take_step(first + 3u) + c;
  atomicStore(&areas[group][thread], d);
  return vec4i(a, b, c, d);
}

// The first half of a prefix sum along each row: within the thread's pixels.
fn scan_steps(thread: u32) -> PackedWindings {
  return PackedWindings(scan_group(0u, thread), scan_group(1u, thread), scan_group(2u, thread), scan_group(3u, thread),
                        scan_group(4u, thread));
}

fn carry_of(group: u32, thread: u32) -> i32 {
  let first = thread & 0x3cu;
  let totals = vec3i(atomicLoad(&areas[group][first]), atomicLoad(&areas[group][first + 1u]), atomicLoad(&areas[group][first + 2u]));
  return dot(totals, vec3i(vec3u(0u, 1u, 2u) < vec3u(thread % 4u)));
}

// The second half, after a barrier. It also adds `offsets` to each pixel's winding numbers.
fn carry_steps(own: PackedWindings, offsets: vec4i, thread: u32) -> PackedWindings {
  let words = offsets * ONE_IN_EACH_LANE;
  return PackedWindings(own[0] + words + carry_of(0u, thread), own[1] + words + carry_of(1u, thread),
                        own[2] + words + carry_of(2u, thread), own[3] + words + carry_of(3u, thread),
                        own[4] + words + carry_of(4u, thread));
}

// Lavapipe does not clear a workgroup's memory, though WebGPU promises it.
fn clear_sums(thread: u32) {
  _ = scan_steps(thread);
  clear_areas(thread);
  clear_row_windings(thread);
}
