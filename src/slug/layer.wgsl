// Puts a finished layer on what lies below it, pixel for pixel, wherever the scissor allows.
// In: the layer, a copy of the backdrop if it blends, and its node's record.
// Out: a colour for the blender.
// Invariant: it never reads its attachment. What needs the pixels below is left to the blender, or reads the copy.

#import "modules/clip_union.wgsl"
#import "modules/slug_pass.wgsl"
#import "shaders/blend.layout"
#import "shaders/blend.wgsl"
#import "shaders/mask.wgsl"
#import "shaders/records.layout"
#import "shaders/records.wgsl"

@group(0) @binding(2) var layer: texture_2d<f32>;
@group(0) @binding(3) var backdrop: texture_2d<f32>;

struct Cover {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) node: u32,
}

// The whole viewport. Only the host's pass, which has no node, gets the depth of the scene's plane.
@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) node: u32) -> Cover {
  let pixel = vec2f(vec2u(vertex % 2u, vertex / 2u)) * config.size;
  return Cover(to_clip_space(vec4f(pixel, select(0.0, dot(config.depth, vec3f(pixel, 1.0)), node == 0u), 1.0)), node);
}

fn layer_at(cover: Cover) -> vec4f { return textureLoad(layer, vec2u(cover.position.xy - config.corner), 0); }

@fragment
fn composite(cover: Cover) -> @location(0) vec4f {
  let header = node_header(cover.node);
  let source = layer_at(cover) * header.opacity;
  let mode = blend_mode_of(header.flags);
  if mode == BLEND_NORMAL { return source; }
  // The blender adds back the share of the backdrop that the source leaves uncovered.
  let below = textureLoad(backdrop, vec2u(cover.position.xy), 0);
  let blended = blend(source, below, mode);
  // Plus-lighter adds alphas, which source-over does too for a source that covers this much.
  let covered = select(source.a, saturate(source.a / max(1.0 - below.a, 1e-4)), mode == BLEND_PLUS_LIGHTER);
  return vec4f(blended.rgb - below.rgb * (1.0 - covered), covered);
}

@fragment
fn mask(cover: Cover) -> @location(0) vec4f {
  let header = node_header(cover.node);
  return vec4f(mask_value(layer_at(cover) * header.opacity, operation_of(header.flags)));
}

// The layer is a part of a clip.
@fragment
fn unite(cover: Cover) -> @location(0) vec4f { return part_of_union(layer_at(cover).a, vec2f()); }

// The layer is a clip.
@fragment
fn clip(cover: Cover) -> @location(0) vec4f { return vec4f(union_of(layer_at(cover))); }

@fragment
fn present(cover: Cover) -> @location(0) vec4f { return for_attachment(layer_at(cover)); }
