// Diffuse or specular lighting of the surface whose height is the input's alpha.
// Parameters: (address, light type, specular, exponent), rectangle, edges, (colour, constant),
// (light, surface scale), (spot's axis, focus), (cosine of its cone).
// The light is a direction, or a position relative to the step's origin.

const DISTANT = 0u;
const SPOT = 2u;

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
  let input = picture_at(step.parameters);
  let options = words(step.parameters);
  let material = reals(step.parameters + 3u);
  let light = reals(step.parameters + 4u);
  let normal = normalize(vec3f(-light.w * slope(input, pixel, integers(step.parameters + 2u)), 1.0));

  var to_light = light.xyz;
  if options.y != DISTANT {
    to_light = direction(light.xyz - vec3f(vec2f(pixel - step.origin), light.w * load(input, pixel).a));
  }
  var color = material.rgb * material.a;
  if options.y == SPOT {
    let spot = reals(step.parameters + 5u);
    let cosine = -dot(to_light, direction(spot.xyz));
    color *= select(0.0, power(cosine, spot.w), cosine > max(reals(step.parameters + 6u).x, 0.0));
  }

  if options.z == 0u { return vec4f(saturate(color * dot(normal, to_light)), 1.0); }
  let halfway = direction(to_light + vec3f(0.0, 0.0, 1.0));
  color = saturate(color * power(dot(normal, halfway), bitcast<f32>(options.w)));
  return vec4f(color, max(color.r, max(color.g, color.b)));
}
