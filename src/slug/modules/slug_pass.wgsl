// What every shader of the slug back end knows of its pass.

#import "../pass.layout"
#import "shaders/color.wgsl"

@group(0) @binding(0) @dynamic_offset var<uniform> config: PassUniform;
@group(0) @binding(1) var<storage, read> records: array<vec4u>;

fn to_clip_space(point: vec4f) -> vec4f {
  return vec4f((2.0 * point.xy / config.size - point.w) * vec2f(1.0, -1.0), point.zw);
}

fn for_attachment(color: vec4f) -> vec4f {
  if config.linear == 0u { return color; }
  return vec4f(srgb_to_linear(straight(color)) * color.a, color.a);
}
