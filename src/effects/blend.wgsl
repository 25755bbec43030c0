// The blend modes of CSS Compositing and Blending, on premultiplied colours.

fn straight(color: vec4f) -> vec3f { return saturate(color.rgb / max(color.a, 1e-6)); }

fn luminosity(color: vec3f) -> f32 { return dot(color, vec3f(0.3, 0.59, 0.11)); }
fn least(color: vec3f) -> f32 { return min(color.r, min(color.g, color.b)); }
fn greatest(color: vec3f) -> f32 { return max(color.r, max(color.g, color.b)); }

fn with_luminosity(color: vec3f, wanted: f32) -> vec3f {
  let offsets = color - luminosity(color);
  let fit = min(wanted / max(-least(offsets), 1e-6), (1.0 - wanted) / max(greatest(offsets), 1e-6));
  return wanted + offsets * min(fit, 1.0);
}

fn with_saturation_of(color: vec3f, other: vec3f) -> vec3f {
  return (color - least(color)) * (greatest(other) - least(other)) / max(greatest(color) - least(color), 1e-4);
}

fn hard_light(source: vec3f, backdrop: vec3f) -> vec3f {
  return select(1.0 - 2.0 * (1.0 - source) * (1.0 - backdrop), 2.0 * source * backdrop, source <= vec3f(0.5));
}

// The cases are the values of BlendMode.
fn mixed(source: vec3f, backdrop: vec3f, mode: u32) -> vec3f {
  switch mode {
    case 1u: { return source * backdrop; }
    case 2u: { return source + backdrop - source * backdrop; }
    case 3u: { return hard_light(backdrop, source); }
    case 4u: { return min(source, backdrop); }
    case 5u: { return max(source, backdrop); }
    case 6u: { return saturate(backdrop / max(1.0 - source, vec3f(1e-4))); }
    case 7u: { return 1.0 - saturate((1.0 - backdrop) / max(source, vec3f(1e-4))); }
    case 8u: { return hard_light(source, backdrop); }
    case 9u: {
      let lifted = select(sqrt(backdrop), ((16.0 * backdrop - 12.0) * backdrop + 4.0) * backdrop, backdrop <= vec3f(0.25));
      return backdrop + (2.0 * source - 1.0) * select(lifted - backdrop, backdrop * (1.0 - backdrop), source <= vec3f(0.5));
    }
    case 10u: { return abs(source - backdrop); }
    case 11u: { return source + backdrop - 2.0 * source * backdrop; }
    default: {
      // Hue, saturation, colour and luminosity.
      let takes_hue = mode == 12u || mode == 14u;
      var color = select(backdrop, source, takes_hue);
      if mode <= 13u { color = with_saturation_of(color, select(source, backdrop, takes_hue)); }
      return with_luminosity(color, luminosity(select(backdrop, source, mode == 15u)));
    }
  }
}

fn blend(source: vec4f, backdrop: vec4f, mode: u32) -> vec4f {
  let both = vec4f(mixed(straight(source), straight(backdrop), mode), 1.0) * (source.a * backdrop.a);
  return source * (1.0 - backdrop.a) + backdrop * (1.0 - source.a) + both;
}
