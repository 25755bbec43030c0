// The arithmetic of the flatten stage in wide numbers, for draws that zooming has made huge.

alias Vector = vec4f;
const FLATTENS_WIDE = true;

fn from_wide(value: vec4f) -> Vector { return value; }
fn to_wide(value: Vector) -> vec4f { return value; }
fn from_float(value: vec2f) -> Vector { return vec4f(value, 0.0, 0.0); }
fn to_float(value: Vector) -> vec2f { return value.xy; }

fn add(a: Vector, b: Vector) -> Vector { return wide_add(a, b); }
fn multiply(a: Vector, b: Vector) -> Vector { return wide_multiply(a, b); }
fn divide(a: Vector, b: Vector) -> Vector { return wide_divide(a, b); }
fn swapped(value: Vector) -> Vector { return value.yxwz; }
fn perpendicular(value: Vector) -> Vector { return vec4f(value.y, -value.x, value.w, -value.z); }

fn difference(end: vec4f, start: vec4f) -> Vector { return wide_add(end, -start); }

fn apply(x_axis: Vector, y_axis: Vector, vector: Vector) -> Vector { return wide_apply(x_axis, y_axis, vector); }

fn unit(value: Vector) -> Vector {
  let largest = max(abs(value.x), abs(value.y));
  let rough = wide_multiply(value, from_float(vec2f(1.0 / (largest * length(value.xy / largest)))));
  // One step of Newton's method takes the length to 1.
  let squares = wide_multiply(rough, rough);
  let excess = wide_add(wide_add(squares, swapped(squares)), from_float(vec2f(-1.0))).x;
  return wide_add(rough, from_float(rough.xy * (-0.5 * excess)));
}
