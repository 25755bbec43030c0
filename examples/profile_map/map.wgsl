// A made-up map in four passes. All geometry comes from vertex indices, so there are no buffers.

override kOctaves: u32;     // Of the terrain's noise.
override kLabelSize: f32;   // Half a label's width, where the map is 2 wide.

struct Fragment {
  @builtin(position) position: vec4f,
  @location(0) place: vec2f,
}

fn random(seed: u32) -> f32 {
  var bits = seed * 747796405u + 2891336453u;
  bits = ((bits >> ((bits >> 28u) + 4u)) ^ bits) * 277803737u;
  return f32(bits >> 8u) / 16777216.0;
}

fn random_point(seed: u32) -> vec2f {
  return vec2f(random(2u * seed), random(2u * seed + 1u)) * 2.0 - 1.0;
}

// The six vertices of two triangles that cover the square from -1 to 1.
fn corner(vertex: u32) -> vec2f {
  let index = vertex % 6u;
  return vec2f(f32((0x32u >> index) & 1u), f32((0x2cu >> index) & 1u)) * 2.0 - 1.0;
}

@vertex
fn whole_map(@builtin(vertex_index) vertex: u32) -> Fragment {
  return Fragment(vec4f(corner(vertex), 0.0, 1.0), corner(vertex));
}

@fragment
fn terrain(in: Fragment) -> @location(0) vec4f {
  var height = 0.0;
  for (var octave = 1u; octave <= kOctaves; octave++) {
    height += sin(dot(in.place, random_point(octave)) * 4.0 * f32(octave) + f32(octave)) / f32(octave);
  }
  return vec4f(select(vec3f(0.55, 0.72, 0.86), vec3f(0.86, 0.88, 0.76) - 0.1 * height, height > -0.3), 1.0);
}

@vertex
fn road(@builtin(vertex_index) vertex: u32) -> Fragment {
  let along = normalize(random_point(vertex / 6u + 0x100000u));
  let local = corner(vertex);
  let offset = along * local.x * 0.01 + vec2f(-along.y, along.x) * local.y * 0.002;
  return Fragment(vec4f(random_point(vertex / 6u) + offset, 0.0, 1.0), local);
}

@fragment
fn asphalt(in: Fragment) -> @location(0) vec4f {
  return vec4f(0.35, 0.3, 0.3, 1.0) * (1.0 - in.place.y * in.place.y);
}

@fragment
fn gravel(in: Fragment) -> @location(0) vec4f {
  return vec4f(0.6, 0.5, 0.35, 1.0) * (1.0 - in.place.y * in.place.y);
}

@vertex
fn label(@builtin(vertex_index) vertex: u32) -> Fragment {
  let center = 0.8 * random_point(vertex / 6u + 0x200000u);
  return Fragment(vec4f(center + corner(vertex) * vec2f(kLabelSize, kLabelSize / 2.0), 0.0, 1.0), corner(vertex));
}

@fragment
fn lettering(in: Fragment) -> @location(0) vec4f {
  let halo = 0.6 * (1.0 - smoothstep(0.3, 1.0, length(in.place)));
  let ink = step(abs(in.place.y), 0.2) * step(abs(in.place.x), 0.6) * step(0.3, fract(in.place.x * 6.0));
  return mix(vec4f(halo), vec4f(0.1, 0.1, 0.1, 1.0), ink);
}

@group(0) @binding(0) var painted: texture_2d<f32>;

@fragment
fn vignette(in: Fragment) -> @location(0) vec4f {
  let color = textureLoad(painted, vec2u(in.position.xy), 0).rgb;
  return vec4f(color * (1.0 - 0.15 * dot(in.place, in.place)), 1.0);
}
