// The blend modes of Compositing and Blending, on premultiplied colours: https://www.w3.org/TR/compositing-1/#blending

#import "shaders/blend.layout"
#import "shaders/color.wgsl"

fn luminosity(color: vec3f) -> f32 { return dot(color, vec3f(0.3, 0.59, 0.11)); }
fn least(color: vec3f) -> f32 { return min(color.r, min(color.g, color.b)); }
fn greatest(color: vec3f) -> f32 { return max(color.r, max(color.g, color.b)); }

// SetLum, with its ClipColor.
fn with_luminosity(color: vec3f, wanted: f32) -> vec3f {
  let offsets = color - luminosity(color);
  let fit = min(wanted / max(-least(offsets), 1e-6), (1.0 - wanted) / max(greatest(offsets), 1e-6));
  return wanted + offsets * min(fit, 1.0);
}

// SetSat(color, Sat(other)).
fn with_saturation_of(color: vec3f, other: vec3f) -> vec3f {
  return (color - least(color)) * (greatest(other) - least(other)) / max(greatest(color) - least(color), 1e-4);
}

fn hard_light(source: vec3f, backdrop: vec3f) -> vec3f {
  return select(1.0 - 2.0 * (1.0 - source) * (1.0 - backdrop), 2.0 * source * backdrop, source <= vec3f(0.5));
}

// The specification's B(Cb, Cs), on straight colours, for any mode but normal and plus-lighter.
fn blend_function(source: vec3f, backdrop: vec3f, mode: u32) -> vec3f {
  switch mode {
    case BLEND_MULTIPLY: { return source * backdrop; }
    case BLEND_SCREEN: { return source + backdrop - source * backdrop; }
    case BLEND_OVERLAY: { return hard_light(backdrop, source); }
    case BLEND_DARKEN: { return min(source, backdrop); }
    case BLEND_LIGHTEN: { return max(source, backdrop); }
    case BLEND_COLOR_DODGE: { return saturate(backdrop / max(1.0 - source, vec3f(1e-4))); }
    case BLEND_COLOR_BURN: { return 1.0 - saturate((1.0 - backdrop) / max(source, vec3f(1e-4))); }
    case BLEND_HARD_LIGHT: { return hard_light(source, backdrop); }
    case BLEND_SOFT_LIGHT: {
      let lifted = select(sqrt(backdrop), ((16.0 * backdrop - 12.0) * backdrop + 4.0) * backdrop, backdrop <= vec3f(0.25));
      return backdrop + (2.0 * source - 1.0) * select(lifted - backdrop, backdrop * (1.0 - backdrop), source <= vec3f(0.5));
    }
    case BLEND_DIFFERENCE: { return abs(source - backdrop); }
    case BLEND_EXCLUSION: { return source + backdrop - 2.0 * source * backdrop; }
    default: {
      // The non-separable modes.
      let takes_hue = mode == BLEND_HUE || mode == BLEND_COLOR;
      var color = select(backdrop, source, takes_hue);
      if mode <= BLEND_SATURATION { color = with_saturation_of(color, select(source, backdrop, takes_hue)); }
      return with_luminosity(color, luminosity(select(backdrop, source, mode == BLEND_LUMINOSITY)));
    }
  }
}

// Blends, and composites with source-over.
fn blend(source: vec4f, backdrop: vec4f, mode: u32) -> vec4f {
  // https://drafts.fxtf.org/compositing-2/#porterduffcompositingoperators_plus_lighter
  if mode == BLEND_PLUS_LIGHTER { return min(source + backdrop, vec4f(1.0)); }
  let both = vec4f(blend_function(straight(source), straight(backdrop), mode), 1.0) * (source.a * backdrop.a);
  return source * (1.0 - backdrop.a) + backdrop * (1.0 - source.a) + both;
}
