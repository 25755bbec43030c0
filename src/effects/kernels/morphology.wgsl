// Erosion or dilation along one axis: the least or greatest of some evenly spaced pixels.
// https://www.w3.org/TR/filter-effects-1/#feMorphologyElement
// In: MorphologyParameters.

#import "modules/filter_step.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = false;

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let options = morphology_options(step.parameters);
  let input = Picture(options.input_address, morphology_input_rect(step.parameters));
  let taps = morphology_taps(step.parameters);
  let axis = select(vec2i(1, 0), vec2i(0, 1), options.vertical);

  var extreme = load(input, pixel + axis * (taps.first + taps.span));
  for (var offset = 0; offset < taps.span; offset += taps.stride) {
    let color = load(input, pixel + axis * (taps.first + offset));
    extreme = select(min(extreme, color), max(extreme, color), options.dilate);
  }
  return extreme;
}
