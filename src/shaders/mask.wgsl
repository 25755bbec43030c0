// How much of the layer below a pixel of a finished mask lets through: https://www.w3.org/TR/css-masking-1/#MaskValues

#import "shaders/color.wgsl"
#import "shaders/records.layout"

fn mask_value(mask: vec4f, operation: u32) -> f32 {
  let weights = vec3f(0.2125, 0.7154, 0.0721);
  if operation == LAYER_MASK_BY_LUMINANCE { return dot(mask.rgb, weights); }
  if operation != LAYER_MASK_BY_LINEAR_LUMINANCE { return mask.a; }
  return mask.a * dot(srgb_to_linear(straight(mask)), weights);
}
