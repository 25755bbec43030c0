// Gives a finished picture straight alpha, for reading back.

@group(0) @binding(0) var premultiplied: texture_2d<f32>;
@group(0) @binding(1) var straight: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(premultiplied)) { return; }
  let color = textureLoad(premultiplied, id.xy, 0);
  textureStore(straight, id.xy, vec4f(select(color.rgb / color.a, vec3f(), color.a == 0.0), color.a));
}
