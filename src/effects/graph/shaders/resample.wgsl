// Stretches input0 over the output. A pixel that covers several of the input's takes their mean.

// It is compiled as an effect's shader, so the graph declares these.
#requires clamp_sampler, input0, output, resolution

const MOST_TAPS = vec2u(16u);

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = vec2u(resolution);
  if any(id.xy >= size) { return; }
  let input_size = textureDimensions(input0);
  if all(input_size == size) {
    textureStore(output, id.xy, textureLoad(input0, id.xy, 0));
    return;
  }
  let taps = min((input_size + size - 1u) / size, MOST_TAPS);
  var sum = vec4f(0.0);
  for (var tap = 0u; tap < taps.x * taps.y; tap++) {
    let within = (vec2f(vec2u(tap % taps.x, tap / taps.x)) + 0.5) / vec2f(taps);
    sum += textureSampleLevel(input0, clamp_sampler, (vec2f(id.xy) + within) / resolution, 0.0);
  }
  textureStore(output, id.xy, sum / f32(taps.x * taps.y));
}
