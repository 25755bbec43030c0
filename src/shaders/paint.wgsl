// The colour of a gradient, an image, a pattern or a filter's result at a pixel.

#import "shaders/color.wgsl"
#import "shaders/records.layout"

#requires records, images, results

struct Paint {
  kind: u32,
  spread: u32,
  to_paint: mat3x2f,
  // A gradient's first stop and its number of stops. For an image, its first texel; for a result, its layer.
  address: u32,
  count: u32,
  // A ConeRecord.
  cone: vec4f,
  // A picture is `period` texels across. A result's are at `slot`.
  period: vec2i,
  slot: vec2i,
  // Texels for each pixel. Zero picks the nearest texel.
  footprint: vec2f,
}

// The word after a paint's header. By its kind, it is a ConeRecord, an ImageRecord or a ResultRecord's slot.
fn paint_details(address: u32) -> vec4u { return records[address + PAINT_HEADER_WORDS]; }

fn load_paint(address: u32, to_paint: mat3x2f) -> Paint {
  let style = paint_style(address);
  let details = paint_details(address);
  var paint = Paint();
  paint.kind = style.kind;
  paint.spread = style.spread;
  paint.to_paint = to_paint;
  paint.address = address + PAINT_HEADER_WORDS + 1u;
  paint.count = style.stop_count;
  paint.cone = bitcast<ConeRecord>(details);
  if paint.kind < PAINT_IMAGE { return paint; }

  let pixel_size = sqrt(to_paint[0] * to_paint[0] + to_paint[1] * to_paint[1]);
  if paint.kind == PAINT_IMAGE {
    let image = as_image_record(details);
    paint.address = image.first_texel;
    paint.period = vec2i(vec2u(image.width, image.height));
    // Takes the largest mip level of which a pixel covers at most two texels.
    while !style.nearest && any(pixel_size * vec2f(paint.period) > vec2f(2.0)) && any(paint.period > vec2i(1)) {
      paint.address += u32(paint.period.x * paint.period.y);
      paint.period = (paint.period + 1) / 2;
    }
  } else {
    paint.slot = vec2i(details.xy);
    paint.address = details.z;
    paint.period = result_extent(address + PAINT_HEADER_WORDS).size;
  }
  if !style.nearest { paint.footprint = min(pixel_size * vec2f(paint.period), vec2f(2.0)); }
  return paint;
}

// SVG's spreadMethod. Padding is left to the clamps of those who look the position up.
fn apply_spread(position: vec2f, spread: u32) -> vec2f {
  if spread == SPREAD_REPEAT { return fract(position); }
  if spread == SPREAD_REFLECT { return 1.0 - abs(2.0 * fract(0.5 * position) - 1.0); }
  return clamp(position, vec2f(-1.0), vec2f(2.0));
}

// A binary search for the stops around the position, which are interpolated with straight alpha.
fn gradient_color(paint: Paint, position: f32) -> vec4f {
  let offset = apply_spread(vec2f(position), paint.spread).x;
  var low = 0u;
  var high = paint.count - 1u;
  while high - low > 1u {
    let middle = (low + high) / 2u;
    if stop_offset(paint.address + middle) <= offset { low = middle; } else { high = middle; }
  }
  let before = load_stop_record(paint.address + low);
  let after = load_stop_record(paint.address + high);
  let share = (offset - before.offset) / max(after.offset - before.offset, 1e-12);
  let color = mix(unpack_color(before.color), unpack_color(after.color), saturate(share));
  return vec4f(color.rgb * color.a, color.a);
}

// A two-point conical gradient: the greatest offset whose circle passes through the point, and 1 if there is
// one, else 0. See https://html.spec.whatwg.org/multipage/canvas.html#dom-context-2d-createradialgradient
fn radial_offset(cone: vec4f, point: vec2f) -> vec2f {
  let a = dot(cone.xy, cone.xy) - cone.w * cone.w;
  let b = dot(point, cone.xy) + cone.z * cone.w;
  let c = dot(point, point) - cone.z * cone.z;
  let discriminant = b * b - a * c;
  let root = sqrt(max(discriminant, 0.0));
  let q = b + select(root, -root, b < 0.0);
  let first = c / select(q, 1e-20, q == 0.0);
  let second = select(q / a, first, abs(a) < 1e-6);
  let larger = max(first, second);
  let offset = select(min(first, second), larger, cone.z + larger * cone.w >= 0.0);
  return vec2f(offset, f32((discriminant >= 0.0 || a < -1e-6) && cone.z + offset * cone.w >= -1e-6));
}

// The angle of the point in turns, from 0 to 1. WGSL promises atan2() no accuracy on the y axis, nor atan() a
// result for an infinity, so this takes the arc tangent within the point's octant.
fn turns_of(point: vec2f) -> f32 {
  let size = abs(point);
  var turns = atan(min(size.x, size.y) / max(max(size.x, size.y), 1e-30)) / radians(360.0);
  if size.y > size.x { turns = 0.25 - turns; }
  if point.x < 0.0 { turns = 0.5 - turns; }
  return select(turns, 1.0 - turns, point.y < 0.0);
}

fn wrapped(texel: vec2i, period: vec2i) -> vec2i {
  return texel + select(vec2i(), period, texel < vec2i()) - select(vec2i(), period, texel >= period);
}

fn load_texel(paint: Paint, position: vec2i) -> vec4f {
  let inside = select(position, wrapped(position, paint.period), paint.spread == SPREAD_REPEAT);
  let texel = clamp(inside, vec2i(), paint.period - 1);
  if paint.kind == PAINT_IMAGE {
    let index = paint.address + u32(texel.y * paint.period.x + texel.x);
    let in_layer = vec2u(index & (IMAGE_ROW_TEXELS - 1u), (index >> IMAGE_ROW_SHIFT) & (IMAGE_LAYER_ROWS - 1u));
    return textureLoad(images, in_layer, index >> IMAGE_LAYER_SHIFT, 0);
  }
  return textureLoad(results, paint.slot + texel, paint.address, 0);
}

// Along one axis, for the four texels around a point that is `fraction` past the second.
fn tap_weights(fraction: f32, footprint: f32) -> vec4f {
  let gap = abs(vec4f(-1.0, 0.0, 1.0, 2.0) - fraction);
  if footprint == 0.0 { return select(vec4f(0.0, 0.0, 1.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), fraction < 0.5); }
  if footprint < 0.9 {
    // The Mitchell-Netravali cubic with B = C = 1/3, times 18.
    let near = (21.0 * gap - 36.0) * gap * gap + 16.0;
    let far = ((36.0 - 7.0 * gap) * gap - 60.0) * gap + 32.0;
    return vec4f(far.x, near.yz, far.w);
  }
  // A tent filter as wide as a pixel. It leaves a picture at its own size untouched.
  return max(max(footprint, 1.0) - 0.004 - gap, vec4f());
}

fn sample_picture(paint: Paint, point: vec2f) -> vec4f {
  if paint.period.x == 0 { return vec4f(); }
  let position = apply_spread(point, paint.spread) * vec2f(paint.period) - 0.5;
  let corner = floor(position);
  var down = tap_weights(position.y - corner.y, paint.footprint.y);
  var across = tap_weights(position.x - corner.x, paint.footprint.x);
  var sum = vec4f();
  for (var y = -1; y <= 2; y++) {
    if down.x != 0.0 {
      for (var x = -1; x <= 2; x++) {
        if across.x != 0.0 { sum += across.x * down.x * load_texel(paint, vec2i(corner) + vec2i(x, y)); }
        across = across.yzwx;
      }
    }
    down = down.yzwx;
  }
  let color = saturate(sum / (dot(across, vec4f(1.0)) * dot(down, vec4f(1.0))));
  return min(color, color.aaaa);
}

// Premultiplied.
fn paint_at(paint: Paint, pixel: vec2f) -> vec4f {
  let point = paint.to_paint * vec3f(pixel, 1.0);
  if paint.kind >= PAINT_IMAGE { return sample_picture(paint, point); }
  var offset = vec2f(point.x, 1.0);
  if paint.kind == PAINT_RADIAL { offset = radial_offset(paint.cone, point); }
  if paint.kind == PAINT_CONIC { offset.x = paint.cone.x + paint.cone.y * turns_of(point); }
  return gradient_color(paint, offset.x) * offset.y;
}
