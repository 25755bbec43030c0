// Parameters: (address, edge mode, preserve alpha, bias), rectangle, edges, (columns, rows, target),
// and the weights, already turned half a turn and divided.

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let input = picture_at(step.parameters);
  let options = words(step.parameters);
  let edges = integers(step.parameters + 2u);
  let kernel = integers(step.parameters + 3u);
  let preserve_alpha = options.z != 0u;
  let bias = bitcast<f32>(options.w);

  var sum = vec4f(0.0);
  for (var row = 0; row < kernel.y; row++) {
    let y = extended(pixel.y - kernel.w + row, edges.y, edges.w, options.y);
    for (var column = 0; column < kernel.x; column++) {
      let color = load(input, vec2i(extended(pixel.x - kernel.z + column, edges.x, edges.z, options.y), y));
      let weight = bitcast<f32>(list_word(step.parameters + 4u, u32(row * kernel.x + column)));
      sum += weight * select(color, unpremultiplied(color), preserve_alpha);
    }
  }
  if preserve_alpha { return premultiplied(vec4f(sum.rgb + bias, load(input, pixel).a)); }
  let alpha = saturate(sum.a + bias);
  return legal(vec4f(sum.rgb + bias * alpha, alpha));
}
