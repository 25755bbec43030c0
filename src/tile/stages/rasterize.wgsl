// For each entry that has edges, a workgroup: finds how much of each pixel the draw's region covers.
// In: raster_jobs, slices, cells.
// Out: slices, where each entry's coverage takes the place of its slices. A thread overwrites only those that it read.
// Invariant: coverage is a function of the entry's set of slices, and neither their order nor the window changes it.

#import "../elements.layout"
#import "../modules/accumulate.wgsl"
#import "../modules/counters.wgsl"
#import "../modules/elements.wgsl"
#import "../modules/piece.wgsl"
#import "../modules/resolve.wgsl"
#import "../pass.layout"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

const FIRST_OPEN_POOL = POOL_COUNT;

@group(0) @binding(BINDING_RASTER_JOBS) var<storage, read> raster_jobs: array<PackedRasterJob>;
@group(0) @binding(BINDING_SLICES) var<storage, read_write> slices: array<PackedSlice>;
@group(0) @binding(BINDING_CELLS) var<storage, read> cells: array<vec4i>;

var<workgroup> job_count: u32;
var<workgroup> has_tangles: atomic<u32>;

fn store_coverage(job: RasterJob, thread: u32, coverage: vec4u, verdicts: vec4u) {
  slices[job.first_slice + thread] = pack_halves(coverage);
  if has(job.flags, DRAW_SEAMLESS) { slices[job.first_slice + MASKS_OFFSET + thread] = pack_halves(masks_of(verdicts)); }
}

fn store_crisp(job: RasterJob, thread: u32, verdicts: vec4u) {
  store_coverage(job, thread, (verdicts & vec4u(0xffffu)) * (256u - (job.flags >> FAINTNESS_SHIFT)) / 256u, verdicts);
}

fn add_slices(job: RasterJob, thread: u32) {
  if thread >= job.slice_count { return; }
  var slice = slices[job.first_slice + thread];
  for (var index = thread; index < job.slice_count;) {
    let own = slice;
    index += THREADS_PER_TILE;
    slice = slices[job.first_slice + select(thread, index, index < job.slice_count)];
    add_slice(own, job.rows.first, job.rows.count, has(job.flags, DRAW_CRISP));
  }
}

fn picked(values: vec4i, index: u32) -> i32 {
  let pair = select(values.xy, values.zw, index >= 2u);
  return select(pair.x, pair.y, index % 2u == 1u);
}

// Tangled pixels are few and costly, so a thread goes through only those of its own.
fn judge_pixels(thread: u32, words: PackedWindings, areas: vec4i, flags: u32) -> vec4u {
  var verdicts = judge_plain(words, areas, flags);
  for (var left = dot(vec4u(are_tangled(words)), vec4u(1u, 2u, 4u, 8u)); left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let windings = Windings(unpack_lanes(picked(words[0], index)), unpack_lanes(picked(words[1], index)),
                            unpack_lanes(picked(words[2], index)), unpack_lanes(picked(words[3], index)),
                            unpack_lanes(picked(words[4], index)));
    let verdict = judge(4u * thread + index, windings, picked(areas, index), flags);
    verdicts = select(verdicts, vec4u(verdict), vec4u(index) == vec4u(0u, 1u, 2u, 3u));
  }
  return verdicts;
}

fn rasterize_slices(job: RasterJob, thread: u32) {
  let has_pixels = thread < 4u * job.rows.count;
  let is_crisp = has(job.flags, DRAW_CRISP);
  add_slices(job, thread);
  workgroupBarrier();

  var backdrop = job.backdrop;
  var areas = vec4i();
  var words = PackedWindings();
  if has_pixels {
    backdrop += row_winding(job.rows.first + thread / 4u);
    areas = areas_of(thread) + backdrop * FULL_AREA;
    words = scan_steps(thread);
  }
  if thread == 0u { atomicStore(&has_tangles, 0u); }
  clear_tile_slopes(thread);
  workgroupBarrier();

  clear_row_windings(thread);
  if has_pixels {
    words = carry_steps(words, backdrop - (areas >> vec4u(FULL_AREA_SHIFT)), thread);
    if any(are_tangled(words)) { atomicStore(&has_tangles, 1u); }
  }
  workgroupBarrier();

  clear_areas(thread);
  let is_tangled = atomicLoad(&has_tangles) != 0u;
  var verdicts = vec4u();
  if has_pixels && is_crisp {
    verdicts = vec4u(judge_crisp(unpack_lanes(words[0].x) + backdrop, job.flags), judge_crisp(unpack_lanes(words[0].y) + backdrop, job.flags),
                     judge_crisp(unpack_lanes(words[0].z) + backdrop, job.flags), judge_crisp(unpack_lanes(words[0].w) + backdrop, job.flags));
  } else if has_pixels && (is_tangled || has(job.flags, DRAW_SEAMLESS)) {
    verdicts = judge_pixels(thread, words, areas, job.flags);
  }
  workgroupBarrier();

  if !has_pixels { return; }
  if is_crisp {
    store_crisp(job, thread, verdicts);
  } else if is_tangled {
    store_coverage(job, thread, final_coverage(thread, verdicts, areas, job.flags), verdicts);
  } else {
    store_coverage(job, thread, plain_coverage(areas, job.flags), verdicts);
  }
}

struct Cell {
  a: vec4i,
  b: vec4i,
  c: vec4i,
  d: vec4i,
}

fn with_cell(sum: Cell, first: u32) -> Cell {
  return Cell(sum.a + cells[first], sum.b + cells[first + 1u], sum.c + cells[first + 2u], sum.d + cells[first + 3u]);
}

fn rasterize_cells(job: RasterJob, thread: u32) {
  workgroupBarrier();
  clear_tile_slopes(thread);
  workgroupBarrier();

  let has_pixels = thread < 4u * job.rows.count;
  var areas = vec4i();
  var verdicts = vec4u();
  if has_pixels {
    let block = job.block * (WORDS_OF_CELLS / 4u);
    let row = job.rows.first + thread / 4u;
    var backdrop = job.backdrop;
    for (var index = 0u; index < 4u; index++) {
      let is_above = 4u * index + vec4u(0u, 1u, 2u, 3u) < vec4u(row);
      backdrop += dot(cells[block + FIRST_ROW_CELL / 4u + index], vec4i(is_above));
    }
    let size = CELL_WORDS / 4u;
    var sum = Cell();
    var next = block + row * TILE_SIZE * size;
    for (var quarter = 0u; quarter < thread % 4u; quarter++) {
      sum = with_cell(with_cell(with_cell(with_cell(sum, next), next + size), next + 2u * size), next + 3u * size);
      next += 4u * size;
    }
    for (var index = 0u; index < 4u; index++) {
      sum = with_cell(sum, next + index * size);
      let area = sum.a.x + backdrop * FULL_AREA;
      let offset = backdrop - (area >> FULL_AREA_SHIFT);
      let windings = Windings(sum.a.yzw + offset, sum.b.xyz + offset, vec3i(sum.b.w, sum.c.xy) + offset,
                              vec3i(sum.c.zw, sum.d.x) + offset, sum.d.yzw + offset);
      var verdict = judge_crisp(sum.a.yzw + backdrop, job.flags);
      if !has(job.flags, DRAW_CRISP) { verdict = judge(4u * thread + index, windings, area, job.flags); }
      areas = vec4i(areas.yzw, area);
      verdicts = vec4u(verdicts.yzw, verdict);
    }
  }
  workgroupBarrier();

  if !has_pixels { return; }
  if has(job.flags, DRAW_CRISP) {
    store_crisp(job, thread, verdicts);
  } else {
    store_coverage(job, thread, final_coverage(thread, verdicts, areas, job.flags), verdicts);
  }
}

@compute @workgroup_size(THREADS_PER_TILE)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(num_workgroups) workgroups: vec3u,
        @builtin(local_invocation_index) local_index: u32) {
  // The remainder tells the compiler that indices need no checks.
  let thread = local_index % THREADS_PER_TILE;
  clear_sums(thread);
  // A barrier needs uniform control flow, so what decides whether one is reached must come from here or from a
  // read-only buffer: https://www.w3.org/TR/WGSL/#uniformity
  if thread == 0u { job_count = input_count(POOL_RASTER_JOBS); }
  var next = raster_jobs[workgroup.x];
  let count = workgroupUniformLoad(&job_count);
  for (var index = workgroup.x; index < count;) {
    let job = unpack_raster_job(next);
    index += workgroups.x;
    next = raster_jobs[min(index, count - 1u)];
    if job.slice_count < SLICES_FOR_CELLS { rasterize_slices(job, thread); } else { rasterize_cells(job, thread); }
  }
}
