// Parameters: (address), rectangle, the cell that repeats.

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let cell = integers(step.parameters + 2u);
  return load(picture_at(step.parameters),
              vec2i(extended(pixel.x, cell.x, cell.z, EDGE_WRAP), extended(pixel.y, cell.y, cell.w, EDGE_WRAP)));
}
