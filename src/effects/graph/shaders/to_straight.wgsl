// Gives a premultiplied picture straight alpha, in a texture of the same size.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var straight: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(picture)) { return; }
  let color = textureLoad(picture, id.xy, 0);
  let alpha = saturate(color.a);
  textureStore(straight, id.xy, select(vec4f(0.0), vec4f(color.rgb / alpha, alpha), alpha >= 0.5 / 255.0));
}
