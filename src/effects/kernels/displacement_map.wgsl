// https://www.w3.org/TR/filter-effects-1/#feDisplacementMapElement
// In: DisplacementParameters.

#import "modules/filter_step.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = false;

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let at = step.parameters;
  let channels = displacement_channels(at);
  let map = saturate(unpremultiplied(load(Picture(displacement_map_address(at), displacement_map_rect(at)), pixel)));
  let distance = displacement_scale_px(at) * (vec2f(map[channels.x], map[channels.y]) - 0.5);
  let input = Picture(displacement_input_address(at), displacement_input_rect(at));
  return load(input, pixel + vec2i(floor(distance + 0.5)));
}
