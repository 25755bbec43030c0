// Perlin noise as Filter Effects defines it, for all four channels at once.
// Parameters: (lattice, octaves, fractal noise, stitch), (lattice position of the step's origin, and
// of one pixel), (the cell at which stitching wraps, and by how many).
// A lattice is a list of 256 selectors, and then 256 quads of one packed gradient for each channel.

fn corner(lattice: u32, cell: vec2i, offset: vec2f) -> vec4f {
  let row = list_word(lattice, u32(cell.x & 255)) + u32(cell.y & 255);
  let gradients = words(lattice + 64u + (row & 255u));
  return vec4f(dot(unpack2x16snorm(gradients.x), offset), dot(unpack2x16snorm(gradients.y), offset),
               dot(unpack2x16snorm(gradients.z), offset), dot(unpack2x16snorm(gradients.w), offset));
}

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let options = words(step.parameters);
  let placement = reals(step.parameters + 1u);
  let lattice = options.x;
  let fractal_noise = options.z != 0u;
  var stitch = select(vec4i(0), integers(step.parameters + 2u), options.w != 0u);
  var position = placement.xy + vec2f(pixel - step.origin) * placement.zw;

  var sum = vec4f(0.0);
  var weight = 1.0;
  for (var octave = 0u; octave < options.y; octave++) {
    let cell = vec2i(floor(position));
    let low = select(cell, cell - stitch.zw, cell >= stitch.xy);
    let high = select(cell + 1, cell + 1 - stitch.zw, cell + 1 >= stitch.xy);
    let offset = fract(position);
    let ease = offset * offset * (3.0 - 2.0 * offset);
    let upper = mix(corner(lattice, low, offset),
                    corner(lattice, vec2i(high.x, low.y), offset - vec2f(1.0, 0.0)), ease.x);
    let lower = mix(corner(lattice, vec2i(low.x, high.y), offset - vec2f(0.0, 1.0)),
                    corner(lattice, high, offset - 1.0), ease.x);
    let noise = mix(upper, lower, ease.y);
    sum += weight * select(abs(noise), noise, fractal_noise);
    weight *= 0.5;
    position *= 2.0;
    stitch *= 2;
  }
  return premultiplied(select(sum, 0.5 * sum + 0.5, fractal_noise));
}
