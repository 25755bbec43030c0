// The arithmetic of the flatten stage in plain floats, for draws of ordinary size on screen.

alias Vector = vec2f;
const FLATTENS_WIDE = false;

fn from_wide(value: vec4f) -> Vector { return value.xy; }
fn to_wide(value: Vector) -> vec4f { return vec4f(value, 0.0, 0.0); }
fn from_float(value: vec2f) -> Vector { return value; }
fn to_float(value: Vector) -> vec2f { return value; }

fn add(a: Vector, b: Vector) -> Vector { return a + b; }
fn multiply(a: Vector, b: Vector) -> Vector { return a * b; }
fn divide(a: Vector, b: Vector) -> Vector { return a / b; }
fn swapped(value: Vector) -> Vector { return value.yx; }
fn perpendicular(value: Vector) -> Vector { return vec2f(value.y, -value.x); }

// The low parts matter here even so: they give a tiny segment of a large path its direction.
fn difference(end: vec4f, start: vec4f) -> Vector { return keep(end.xy - start.xy) + keep(end.zw - start.zw); }

// Rounds the same way wherever it is inlined, so that neighbouring segments meet exactly.
fn apply(x_axis: Vector, y_axis: Vector, vector: Vector) -> Vector {
  return keep(keep(x_axis * vector.x) + keep(y_axis * vector.y));
}

fn unit(value: Vector) -> Vector { return normalize(value / max(abs(value.x), abs(value.y))); }
