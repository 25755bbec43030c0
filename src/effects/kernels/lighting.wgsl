// Lambertian or Blinn-Phong lighting of the surface whose height is the input's alpha:
// https://www.w3.org/TR/filter-effects-1/#feDiffuseLightingElement
// https://www.w3.org/TR/filter-effects-1/#feSpecularLightingElement
// In: LightingParameters.

#import "modules/filter_step.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = false;
// The specification asks for a smooth edge on a spot light's cone. This is how wide it is in Chromium.
const CONE_EDGE_COSINES = 0.016;

// The Sobel slope. At an edge the missing neighbours are left out and the rest weighted to match,
// which gives all nine of the specification's kernels.
fn slope(input: Picture, pixel: vec2i, edges: vec4i) -> vec2f {
  let first = max(pixel - 1, edges.xy);
  let last = min(pixel + 1, edges.zw - 1);
  var sum = vec2f(0.0);
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let at = vec2i(x, y);
      let side = vec2f(at == last) - vec2f(at == first);
      sum += load(input, at).a * side * (1.0 + vec2f(at == pixel).yx);
    }
  }
  let span = vec2f(last - first);
  return 2.0 * sum / (max(span, vec2f(1.0)) * (span.yx + 2.0));
}

fn direction(vector: vec3f) -> vec3f { return vector / max(length(vector), 1e-20); }

fn shade(pixel: vec2i, step: Step) -> vec4f {
  let options = lighting_options(step.parameters);
  let input = Picture(options.input_address, lighting_input_rect(step.parameters));
  let material = lighting_material(step.parameters);
  let light = lighting_light(step.parameters);
  let normal = normalize(vec3f(-light.surface_scale * slope(input, pixel, lighting_edges(step.parameters)), 1.0));

  var to_light = light.source;
  if options.light_type != LIGHT_DISTANT {
    to_light = direction(light.source - vec3f(vec2f(pixel - step.origin), light.surface_scale * load(input, pixel).a));
  }
  var color = material.color * material.constant;
  if options.light_type == LIGHT_SPOT {
    let spot = lighting_spot(step.parameters);
    let cosine = -dot(to_light, direction(spot.axis));
    let inside = saturate((cosine - max(lighting_cone_cosine(step.parameters), 0.0)) / CONE_EDGE_COSINES);
    color *= power(max(cosine, 0.0), spot.focus) * inside;
  }

  if !options.specular { return vec4f(saturate(color * dot(normal, to_light)), 1.0); }
  let halfway = direction(to_light + vec3f(0.0, 0.0, 1.0));
  color = saturate(color * power(dot(normal, halfway), options.specular_exponent));
  return vec4f(color, max(color.r, max(color.g, color.b)));
}
