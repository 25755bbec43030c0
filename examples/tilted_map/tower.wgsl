// A box that stands on the map, in the map's units.

@group(0) @binding(0) var<uniform> camera: mat4x4f;

const LOW = vec3f(630.0, 510.0, 0.0);
const HIGH = vec3f(730.0, 590.0, 220.0);

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) light: f32,
}

// Each instance is a face.
@vertex
fn corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) face: u32) -> Corner {
  let axis = face / 2u;
  var share = vec3f();
  share[axis] = f32(face % 2u);
  share[(axis + 1u) % 3u] = f32(vertex % 2u);
  share[(axis + 2u) % 3u] = f32(vertex / 2u);
  return Corner(camera * vec4f(mix(LOW, HIGH, share), 1.0), 0.6 + 0.2 * f32(axis));
}

@fragment
fn brick(corner: Corner) -> @location(0) vec4f { return vec4f(vec3f(0.8, 0.3, 0.25) * corner.light, 1.0); }
