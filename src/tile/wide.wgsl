// Pairs of numbers with about 44 bits each: a vec4f of two high parts and then two low parts.

// Hides a value from the optimiser, which would otherwise fuse or cancel the roundings that these
// functions measure.
fn keep(value: vec2f) -> vec2f { return bitcast<vec2f>(bitcast<vec2u>(value) ^ vec2u(config.zero)); }

fn wide_from_parts(large: vec2f, small: vec2f) -> vec4f {
  let high = keep(large + keep(small));
  return vec4f(high, keep(small - keep(high - large)));
}

fn wide_add(a: vec4f, b: vec4f) -> vec4f {
  let sum = keep(a.xy + b.xy);
  let from_b = keep(sum - a.xy);
  let error = keep(a.xy - keep(sum - from_b)) + keep(b.xy - from_b);
  return wide_from_parts(sum, keep(error) + keep(a.zw + b.zw));
}

// The top 12 bits, so that products of halves are exact without a fused multiply-add.
fn upper_half(value: vec2f) -> vec2f { return bitcast<vec2f>(bitcast<vec2u>(value) & vec2u(0xfffff000u)); }

fn wide_multiply(a: vec4f, b: vec4f) -> vec4f {
  let a_upper = upper_half(a.xy);
  let b_upper = upper_half(b.xy);
  let a_lower = keep(a.xy - a_upper);
  let b_lower = keep(b.xy - b_upper);
  let product = keep(a.xy * b.xy);
  let error = keep(keep(keep(a_upper * b_upper - product) + a_upper * b_lower) + a_lower * b_upper);
  let rest = keep(keep(a.xy * b.zw) + keep(a.zw * b.xy));
  return wide_from_parts(product, keep(error + a_lower * b_lower) + rest);
}

fn wide_divide(a: vec4f, b: vec4f) -> vec4f {
  let estimate = keep(a.xy / b.xy);
  let remainder = wide_add(a, -wide_multiply(b, vec4f(estimate, 0.0, 0.0)));
  return wide_from_parts(estimate, remainder.xy / b.xy);
}

fn wide_apply(x_axis: vec4f, y_axis: vec4f, vector: vec4f) -> vec4f {
  return wide_add(wide_multiply(x_axis, vector.xxzz), wide_multiply(y_axis, vector.yyww));
}
