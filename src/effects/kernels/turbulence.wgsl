// Perlin noise, for all four channels at once: https://www.w3.org/TR/filter-effects-1/#feTurbulenceElement
// In: TurbulenceParameters, and the lattice that they name.

#import "modules/filter_step.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = false;

const LATTICE_MASK = LATTICE_SIZE - 1u;

fn lattice_selector(lattice: u32, index: u32) -> u32 { return list_word(lattice, index); }
fn lattice_gradients(lattice: u32, index: u32) -> vec4u { return plan_quad(lattice + LATTICE_SIZE / 4u + index); }

// For each channel, the gradient at a lattice point times the offset from it.
fn corner(lattice: u32, cell: vec2i, offset: vec2f) -> vec4f {
  let row = lattice_selector(lattice, u32(cell.x) & LATTICE_MASK) + (u32(cell.y) & LATTICE_MASK);
  let gradients = lattice_gradients(lattice, row & LATTICE_MASK);
  return vec4f(dot(unpack2x16snorm(gradients.x), offset), dot(unpack2x16snorm(gradients.y), offset),
               dot(unpack2x16snorm(gradients.z), offset), dot(unpack2x16snorm(gradients.w), offset));
}

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let options = turbulence_options(step.parameters);
  let placement = turbulence_placement(step.parameters);
  let lattice = options.lattice;
  let fractal_noise = options.fractal_noise;
  var stitch = select(vec4i(0), turbulence_stitch(step.parameters), options.stitch_tiles);
  var position = placement.origin + vec2f(pixel - step.origin) * placement.pixel_size;

  var sum = vec4f(0.0);
  var weight = 1.0;
  for (var octave = 0u; octave < options.octaves; octave++) {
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
