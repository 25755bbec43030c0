// Draws a target into a host's texture, pixel for pixel. The scissor is the part that it covers.
// The vertices' numbers carry where it goes, so no buffer is written and any number of blits can share a submit.

#import "blit.layout"
#import "shaders/color.wgsl"

// What the host's texture holds.
#variants srgb linear
#variants premultiplied straight

#if linear
const LINEAR = true;
#else
const LINEAR = false;
#end

#if straight
const STRAIGHT = true;
#else
const STRAIGHT = false;
#end

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) origin: vec2i,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
  let corner = vertex % 3u;
  return Corner(vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0),
                vec2i(vec2u(vertex / 3u, instance)) - BLIT_ORIGIN_BIAS);
}

@fragment
fn fragment_main(corner: Corner) -> @location(0) vec4f {
  let texel = textureLoad(picture, vec2i(corner.position.xy) - corner.origin, 0);
  if !LINEAR && !STRAIGHT { return texel; }
  var color = min(texel.rgb / max(texel.a, 1e-6), vec3f(1.0));
  if LINEAR { color = srgb_to_linear(color); }
  return vec4f(color * select(texel.a, 1.0, STRAIGHT), texel.a);
}
