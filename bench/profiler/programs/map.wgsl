// A sky, a ground and sprites on it, and a vignette over all three.

override ground_octaves: u32 = 1u;
override sprite_size: f32 = 0.02;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
  return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn sky(corner: Corner) -> @location(0) vec4f {
  return vec4f(0.3, 0.5 + 0.3 * corner.uv.y, 0.9, 1.0);
}

@fragment
fn ground(corner: Corner) -> @location(0) vec4f {
  var height = 0.0;
  for (var octave = 1u; octave <= ground_octaves; octave++) {
    let wave = corner.uv * 7.0 * f32(octave);
    height += sin(wave.x + height) * cos(wave.y) / f32(octave);
  }
  let alpha = smoothstep(0.3, 0.35, corner.uv.y + 0.1 * height);
  return vec4f(0.2, 0.5 + 0.2 * height, 0.2, 1.0) * alpha;
}

@vertex
fn place_sprite(@builtin(vertex_index) index: u32, @builtin(instance_index) sprite: u32) -> Corner {
  let uv = vec2f(f32(index & 1u), f32(index >> 1u));
  let centre = vec2f((vec2u(sprite) * vec2u(3242174889u, 2447445414u)) >> vec2u(16u)) / 32768.0 - 1.0;
  return Corner(vec4f(centre * (1.0 - sprite_size) + (uv * 2.0 - 1.0) * sprite_size, 0.0, 1.0), uv);
}

/// The ground as a mesh of 16 x 16 tiles, of which none overlaps another.
@vertex
fn place_tile(@builtin(vertex_index) index: u32, @builtin(instance_index) tile: u32) -> Corner {
  let uv = vec2f(f32(tile % 16u + (index & 1u)), f32(tile / 16u + (index >> 1u))) / 16.0;
  return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn sprites(corner: Corner) -> @location(0) vec4f {
  return vec4f(1.0, corner.uv, 1.0) * 0.2;
}

@group(0) @binding(0) var scene: texture_2d<f32>;

@fragment
fn vignette(corner: Corner) -> @location(0) vec4f {
  let color = textureLoad(scene, vec2u(corner.position.xy), 0).rgb;
  return vec4f(color * (1.0 - 0.6 * distance(corner.uv, vec2f(0.5))), 1.0);
}
