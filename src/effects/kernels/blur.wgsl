// One axis of a separable Gaussian blur: https://www.w3.org/TR/filter-effects-1/#feGaussianBlurElement
// In: BlurParameters.

#import "modules/filter_step.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = false;

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let options = blur_options(step.parameters);
  let input = Picture(options.input_address, blur_input_rect(step.parameters));
  let weights = blur_weights(step.parameters);
  let edges = blur_edges(step.parameters);

  // From here on x is the blur's axis.
  let vertical = options.vertical;
  let position = select(pixel, pixel.yx, vertical);
  let rect = select(input.rect, input.rect.yxwz, vertical);
  if position.y < rect.y || position.y >= rect.w { return vec4f(0.0); }
  let width = input.rect.z - input.rect.x;
  let strides = select(vec2i(1, width), vec2i(width, 1), vertical);
  let line = i32(input.address) + (position.y - rect.y) * strides.y;
  let center = position.x * options.spacing;

  var first = center - options.reach;
  var last = center + options.reach;
  if edges.edge_mode == EDGE_NONE {
    first = max(first, rect.x);
    last = min(last, rect.z - 1);
  }
  // A drain is an absorbing boundary. Taking the blur as diffusion, a tap keeps the share of its random walks to
  // the centre that touch neither.
  let to_drains = vec2f(f32(center - edges.begin), f32(edges.end - center)) + weights.drains;
  let drains = any(weights.drains != vec2f(0.0)) && min(to_drains.x, to_drains.y) < f32(options.reach);
  var sum = vec4f(0.0);
  for (var tap = first; tap <= last; tap++) {
    let shown = apply_edge_mode(tap, edges.begin, edges.end, edges.edge_mode);
    if shown >= rect.x && shown < rect.z {
      let distance = f32(tap - center);
      var weight = exp2(distance * distance * weights.log_weight);
      if drains {
        let kept = 1.0 - exp2(4.0 * weights.log_weight * to_drains * (to_drains + vec2f(distance, -distance)));
        weight *= kept.x * kept.y;
      }
      sum += weight * fetch(u32(line + (shown - rect.x) * strides.x));
    }
  }
  return sum * weights.scale;
}
