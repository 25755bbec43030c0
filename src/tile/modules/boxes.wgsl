// Rectangles, as left, top, right and bottom, and how far maps stretch them.

#import "shaders/records.layout"

fn pack_box(box: vec4u) -> vec2u { return box.xz | (box.yw << vec2u(16u)); }
fn unpack_box(box: vec2u) -> vec4u { return vec4u(box.x & 0xffffu, box.x >> 16u, box.y & 0xffffu, box.y >> 16u); }

// A draw's path tiles lie row by row from `first` on, and cover `box`.
fn path_tile_index(first: u32, box: vec4u, tile: vec2u) -> u32 {
  return first + (tile.y - box.y) * (box.z - box.x) + tile.x - box.x;
}

// A box around the mapped `bounds`, with room for `margin` and for the rounding of 32-bit floats.
fn map_bounds(map: Affine, bounds: vec4f, margin: f32) -> vec4f {
  let x = map.x_axis.xyxy * bounds.xxzz;
  let y = map.y_axis.xyxy * bounds.yyww;
  let room = margin + 1e-6 * (max(abs(x.xy), abs(x.zw)) + max(abs(y.xy), abs(y.zw)));
  return vec4f(min(x.xy, x.zw) + min(y.xy, y.zw) - room, max(x.xy, x.zw) + max(y.xy, y.zw) + room) +
         map.translation.xyxy;
}

// The most and the least that the linear map with these columns stretches.
fn singular_values(x: vec2f, y: vec2f) -> vec2f {
  let turned = length(vec2f(x.x + y.y, x.y - y.x));
  let mirrored = length(vec2f(x.x - y.y, x.y + y.x));
  return 0.5 * vec2f(turned + mirrored, abs(turned - mirrored));
}
