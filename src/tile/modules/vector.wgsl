// The arithmetic of the flatten stage: in double-floats for draws that zooming has made huge, and otherwise in
// plain floats.

#import "shaders/double_float.wgsl"

#if double_float

alias Vector = vec4f;
const IS_DOUBLE_FLOAT = true;

fn from_double_float(value: vec4f) -> Vector { return value; }
fn to_double_float(value: Vector) -> vec4f { return value; }
fn from_float(value: vec2f) -> Vector { return vec4f(value, 0.0, 0.0); }
fn to_float(value: Vector) -> vec2f { return value.xy; }

fn add(a: Vector, b: Vector) -> Vector { return double_float_add(a, b); }
fn multiply(a: Vector, b: Vector) -> Vector { return double_float_multiply(a, b); }
fn divide(a: Vector, b: Vector) -> Vector { return double_float_divide(a, b); }
fn swapped(value: Vector) -> Vector { return value.yxwz; }
fn perpendicular(value: Vector) -> Vector { return vec4f(value.y, -value.x, value.w, -value.z); }

fn difference(end: vec4f, start: vec4f) -> Vector { return double_float_add(end, -start); }

fn apply(x_axis: Vector, y_axis: Vector, vector: Vector) -> Vector {
  return double_float_apply(x_axis, y_axis, vector);
}

fn unit(value: Vector) -> Vector {
  let largest = max(abs(value.x), abs(value.y));
  let rough = double_float_multiply(value, from_float(vec2f(1.0 / (largest * length(value.xy / largest)))));
  // One step of Newton's method takes the length to 1.
  let squares = double_float_multiply(rough, rough);
  let excess = double_float_add(double_float_add(squares, swapped(squares)), from_float(vec2f(-1.0))).x;
  return double_float_add(rough, from_float(rough.xy * (-0.5 * excess)));
}

#else

alias Vector = vec2f;
const IS_DOUBLE_FLOAT = false;

fn from_double_float(value: vec4f) -> Vector { return value.xy; }
fn to_double_float(value: Vector) -> vec4f { return vec4f(value, 0.0, 0.0); }
fn from_float(value: vec2f) -> Vector { return value; }
fn to_float(value: Vector) -> vec2f { return value; }

fn add(a: Vector, b: Vector) -> Vector { return a + b; }
fn multiply(a: Vector, b: Vector) -> Vector { return a * b; }
fn divide(a: Vector, b: Vector) -> Vector { return a / b; }
fn swapped(value: Vector) -> Vector { return value.yx; }
fn perpendicular(value: Vector) -> Vector { return vec2f(value.y, -value.x); }

// The low parts matter here even so: they give a tiny segment of a large path its direction.
fn difference(end: vec4f, start: vec4f) -> Vector { return strict(end.xy - start.xy) + strict(end.zw - start.zw); }

// Rounds the same way wherever it is inlined, so that neighbouring segments meet exactly.
fn apply(x_axis: Vector, y_axis: Vector, vector: Vector) -> Vector {
  return strict(strict(x_axis * vector.x) + strict(y_axis * vector.y));
}

fn unit(value: Vector) -> Vector { return normalize(value / max(abs(value.x), abs(value.y))); }

#end
