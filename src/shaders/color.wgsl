// Conversions between forms of a colour.

// From 16 bits a channel.
fn unpack_color(color: vec2u) -> vec4f {
  return vec4f(unpack2x16unorm(color.x), unpack2x16unorm(color.y));
}

// The channels of a premultiplied colour with its alpha divided out.
fn straight(color: vec4f) -> vec3f { return saturate(color.rgb / max(color.a, 1e-6)); }

// The sRGB transfer function and its inverse: https://www.w3.org/TR/css-color-4/#predefined-sRGB
fn srgb_to_linear(color: vec3f) -> vec3f {
  return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn linear_to_srgb(color: vec3f) -> vec3f {
  return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}
