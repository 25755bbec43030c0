// The least or greatest of some evenly spaced pixels along one axis.
// Parameters: (address, vertical, dilate), rectangle, (first offset, stride, span).

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let input = picture_at(step.parameters);
  let flags = words(step.parameters);
  let taps = integers(step.parameters + 2u);
  let axis = select(vec2i(1, 0), vec2i(0, 1), flags.y != 0u);

  var extreme = load(input, pixel + axis * (taps.x + taps.z));
  for (var offset = 0; offset < taps.z; offset += taps.y) {
    let color = load(input, pixel + axis * (taps.x + offset));
    extreme = select(min(extreme, color), max(extreme, color), flags.z != 0u);
  }
  return extreme;
}
