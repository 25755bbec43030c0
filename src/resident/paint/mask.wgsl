// How much of the layer below a pixel of a finished mask lets through.

fn mask_value(mask: vec4f, operation: u32) -> f32 {
  let weights = vec3f(0.2125, 0.7154, 0.0721);
  if operation == LAYER_MASKS_BY_LUMINANCE { return dot(mask.rgb, weights); }
  if operation != LAYER_MASKS_BY_LINEAR_LUMINANCE { return mask.a; }
  let color = straight(mask);
  return mask.a * dot(select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045)), weights);
}
