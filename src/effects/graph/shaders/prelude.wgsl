// What every effect's shader can use. It follows the shader's own text, so that line numbers stand, and is
// followed by `parameters`, `output` and the inputs, which differ from shader to shader.

#import "clock.layout"

@group(0) @binding(0) var<uniform> clock: DruseClock;
@group(0) @binding(1) var<uniform> resolution: vec2f;
@group(0) @binding(2) var clamp_sampler: sampler;
@group(0) @binding(3) var repeat_sampler: sampler;

struct DruseCorner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

// One triangle over the whole target.
@vertex
fn druse_corner(@builtin(vertex_index) index: u32) -> DruseCorner {
  let uv = 2.0 * vec2f(f32(index & 1u), f32(index >> 1u));
  return DruseCorner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}
