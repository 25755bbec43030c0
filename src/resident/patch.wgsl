// Carries a frame's edits from its one buffer write to their places in the resident arrays.

@group(0) @binding(0) var<storage, read> upload: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> records: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> draws: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> geometry: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> jobs: array<vec2u>;

// The upload begins with the address of the patches and their number. A patch is its array (2 bits)
// and its place there, and then its length less one (6 bits) and the address of its data.
// Addresses and lengths count 8 bytes.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
  let table = upload[0];
  for (var index = id.x; index < table.y; index += workgroups.x * 64u) {
    let edit = upload[table.x + index];
    let first = edit.x & 0x3fffffffu;
    let data = edit.y & 0x3ffffffu;
    for (var i = 0u; i <= edit.y >> 26u; i++) {
      let value = upload[data + i];
      switch edit.x >> 30u {
        case 0u: { records[first + i] = value; }
        case 1u: { draws[first + i] = value; }
        case 2u: { geometry[first + i] = value; }
        default: { jobs[first + i] = value; }
      }
    }
  }
}
