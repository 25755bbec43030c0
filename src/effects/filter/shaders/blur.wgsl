// A Gaussian along one axis. Output pixel i along that axis is centred on input pixel i * spacing.
// Parameters: (address, vertical, spacing, reach), rectangle, (log2 of the weight one pixel from the
// centre, 1 / sum of weights, distances of the two drains outside the edges), (edge mode, first edge, last edge).

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let input = picture_at(step.parameters);
  let geometry = integers(step.parameters);
  let weights = reals(step.parameters + 2u);
  let edges = integers(step.parameters + 3u);
  let edge_mode = u32(edges.x);

  // From here on x is the blur's axis.
  let vertical = geometry.y != 0;
  let position = select(pixel, pixel.yx, vertical);
  let rect = select(input.rect, input.rect.yxwz, vertical);
  if position.y < rect.y || position.y >= rect.w { return vec4f(0.0); }
  let width = input.rect.z - input.rect.x;
  let strides = select(vec2i(1, width), vec2i(width, 1), vertical);
  let line = i32(input.address) + (position.y - rect.y) * strides.y;
  let center = position.x * geometry.z;

  var first = center - geometry.w;
  var last = center + geometry.w;
  if edge_mode == EDGE_NONE {
    first = max(first, rect.x);
    last = min(last, rect.z - 1);
  }
  // A tap keeps the share of its random walks to the centre that touch neither drain.
  let to_drains = vec2f(f32(center - edges.y), f32(edges.z - center)) + weights.zw;
  let drains = any(weights.zw != vec2f(0.0)) && min(to_drains.x, to_drains.y) < f32(geometry.w);
  var sum = vec4f(0.0);
  for (var tap = first; tap <= last; tap++) {
    let shown = extended(tap, edges.y, edges.z, edge_mode);
    if shown >= rect.x && shown < rect.z {
      let distance = f32(tap - center);
      var weight = exp2(distance * distance * weights.x);
      if drains {
        let kept = 1.0 - exp2(4.0 * weights.x * to_drains * (to_drains + vec2f(distance, -distance)));
        weight *= kept.x * kept.y;
      }
      sum += weight * fetch(u32(line + (shown - rect.x) * strides.x));
    }
  }
  return sum * weights.y;
}
