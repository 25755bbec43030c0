// Rings that spread from a point and bend the picture under them.

struct Parameters {
  center: vec2f,    // = 0.25, 0.25
  height: f32,      // = 6 pixels
  wavelength: f32,  // = 48 pixels
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  let away = (uv - parameters.center) * resolution;
  let distance = max(length(away), 1.0);
  let wave = sin(6.2832 * (distance / parameters.wavelength - clock.time));
  let shift = away / distance * wave * parameters.height;
  return textureSample(input0, clamp_sampler, uv + shift / resolution);
}
