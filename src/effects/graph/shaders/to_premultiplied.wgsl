// Premultiplies input0, which has the output's size. Done here and not in 8 bits, it loses no faint colour.

// It is compiled as an effect's shader, so the graph declares these.
#requires input0, output, resolution

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= vec2u(resolution)) { return; }
  let color = textureLoad(input0, id.xy, 0);
  textureStore(output, id.xy, vec4f(color.rgb * color.a, color.a));
}
