// For each patch: carries a frame's edit from its one buffer write to its place in a resident array.
// In: table, upload.
// Out: records, draws, geometry, jobs.
// Invariant: patches that overlap hold the same data there, so their order does not matter.

#import "patch.layout"

@group(0) @binding(0) var<storage, read> upload: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> records: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> draws: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> geometry: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> jobs: array<vec2u>;
@group(0) @binding(5) @dynamic_offset var<uniform> table: PatchTable;

const THREADS = 64u;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
  for (var index = id.x; index < table.count; index += workgroups.x * THREADS) {
    let edit = as_patch(upload[table.address + index]);
    let first = edit.destination & ((1u << PATCH_ARENA_SHIFT) - 1u);
    let data = edit.source & ((1u << PATCH_LENGTH_SHIFT) - 1u);
    for (var i = 0u; i <= edit.source >> PATCH_LENGTH_SHIFT; i++) {
      let value = upload[data + i];
      switch edit.destination >> PATCH_ARENA_SHIFT {
        case ARENA_RECORDS: { records[first + i] = value; }
        case ARENA_DRAWS: { draws[first + i] = value; }
        case ARENA_GEOMETRY: { geometry[first + i] = value; }
        default: { jobs[first + i] = value; }
      }
    }
  }
}
