// The union of a clip's shapes, from the blender. Where the edges in a pixel all face one way, the shape that covers
// most holds the others. Where they face each other, the shapes abut, and add up. So red, green and blue keep the
// largest coverage for each third of the compass, and alpha keeps the sum.

// Their borders avoid the axes and the diagonals.
const COMPASS = mat2x3f(0.985, -0.643, -0.342, 0.174, 0.766, -0.940);

// A shape that faces no way is added to all others.
fn part_of_union(share: f32, facing: vec2f) -> vec4f {
  let along = COMPASS * facing;
  return share * vec4f(step(vec3f(max(max(along.x, along.y), along.z)), along), 1.0);
}

fn union_of(parts: vec4f) -> f32 {
  let largest = max(max(parts.r, parts.g), parts.b);
  return select(largest, parts.a, parts.r + parts.g + parts.b > largest);
}
