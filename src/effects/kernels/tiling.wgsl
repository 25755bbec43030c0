// https://www.w3.org/TR/filter-effects-1/#feTileElement
// In: TilingParameters.

#import "modules/filter_step.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = false;

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let cell = tiling_cell(step.parameters);
  let input = Picture(tiling_input_address(step.parameters), tiling_input_rect(step.parameters));
  return load(input, vec2i(apply_edge_mode(pixel.x, cell.x, cell.z, EDGE_WRAP),
                           apply_edge_mode(pixel.y, cell.y, cell.w, EDGE_WRAP)));
}
