// https://www.w3.org/TR/filter-effects-1/#feConvolveMatrixElement
// In: ConvolveParameters.

#import "modules/filter_step.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = false;

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let options = convolve_options(step.parameters);
  let input = Picture(options.input_address, convolve_input_rect(step.parameters));
  let edges = convolve_edges(step.parameters);
  let kernel = convolve_kernel(step.parameters);
  let weights = step.parameters + CONVOLVE_PARAMETERS_WORDS;
  let preserve_alpha = options.preserve_alpha;
  let bias = options.bias;

  var sum = vec4f(0.0);
  for (var row = 0; row < kernel.rows; row++) {
    let y = apply_edge_mode(pixel.y - kernel.target_y + row, edges.y, edges.w, options.edge_mode);
    for (var column = 0; column < kernel.columns; column++) {
      let x = apply_edge_mode(pixel.x - kernel.target_x + column, edges.x, edges.z, options.edge_mode);
      let color = load(input, vec2i(x, y));
      let weight = bitcast<f32>(list_word(weights, u32(row * kernel.columns + column)));
      sum += weight * select(color, unpremultiplied(color), preserve_alpha);
    }
  }
  if preserve_alpha { return premultiplied(vec4f(sum.rgb + bias, load(input, pixel).a)); }
  let alpha = saturate(sum.a + bias);
  return clamp_premultiplied(vec4f(sum.rgb + bias * alpha, alpha));
}
