// A tile of made-up terrain: `raise` writes heights, and `paint` colours and shades them.

struct Tile {
  origin: vec2f,
  side: f32,
}

@group(0) @binding(0) var<uniform> tile: Tile;
@group(0) @binding(1) var heights_out: texture_storage_2d<r32float, write>;
@group(0) @binding(2) var heights: texture_2d<f32>;

const kOctaves = 12;

fn corner(cell: vec2f) -> f32 {
  let mixed = u32(cell.x) * 374761393u + u32(cell.y) * 668265263u;
  return f32(((mixed ^ (mixed >> 13u)) * 1274126177u) >> 8u) / 16777216.0;
}

fn noise(point: vec2f) -> f32 {
  let cell = floor(point);
  let along = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
  let upper = mix(corner(cell), corner(cell + vec2f(1.0, 0.0)), along.x);
  let lower = mix(corner(cell + vec2f(0.0, 1.0)), corner(cell + 1.0), along.x);
  return mix(upper, lower, along.y);
}

@compute @workgroup_size(8, 8)
fn raise(@builtin(global_invocation_id) id: vec3u) {
  let point = tile.origin + tile.side * vec2f(id.xy) / vec2f(textureDimensions(heights_out));
  var height = 0.0;
  for (var octave = 1; octave <= kOctaves; octave++) {
    height += noise(point * exp2(f32(octave) + 1.0)) * exp2(-f32(octave));
  }
  textureStore(heights_out, id.xy, vec4f(height));
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let height = textureLoad(heights, vec2u(position.xy), 0).x;
  let slope = dpdx(height) * f32(textureDimensions(heights).x) / tile.side;
  let land = mix(vec3f(0.3, 0.55, 0.25), vec3f(0.9, 0.85, 0.75), 3.0 * height - 1.4) * (1.0 + 0.04 * slope);
  return vec4f(select(vec3f(0.2, 0.4, 0.7), land, height > 0.45), 1.0);
}
