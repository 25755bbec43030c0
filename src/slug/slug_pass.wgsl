// What every shader of the slug back end knows of its pass. projection.h is the other side of the layout.

struct Pass {
  // From (x, y, 1), measured from the anchor, to the viewport's pixels and the depth, all times w, and w.
  camera: mat3x4f,
  // A point of the scene near the eye, as two high parts and then two low parts.
  anchor: vec4f,
  // The depth of the scene's plane at the pixel (x, y, 1).
  depth: vec3f,
  // 0 for the view, or else the pass that draws a batch of filters and patterns.
  id: u32,
  // The viewport, in the attachment.
  corner: vec2f,
  size: vec2f,
  // The attachment holds linear light.
  linear: u32,
  zero: u32,
}

@group(0) @binding(0) var<uniform> config: Pass;
@group(0) @binding(1) var<storage, read> records: array<vec4u>;

fn to_clip_space(point: vec4f) -> vec4f {
  return vec4f((2.0 * point.xy / config.size - point.w) * vec2f(1.0, -1.0), point.zw);
}

fn for_attachment(color: vec4f) -> vec4f {
  if config.linear == 0u { return color; }
  let encoded = straight(color);
  let light = select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
  return vec4f(light * color.a, color.a);
}
