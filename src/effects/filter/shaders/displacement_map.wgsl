// Parameters: (address, scale in pixels), rectangle; then the map's (address, channels), rectangle.

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let channels = words(step.parameters + 2u).yz;
  let map = saturate(unpremultiplied(load(picture_at(step.parameters + 2u), pixel)));
  let distance = reals(step.parameters).yz * (vec2f(map[channels.x], map[channels.y]) - 0.5);
  return load(picture_at(step.parameters), pixel + vec2i(floor(distance + 0.5)));
}
