// Runs a fused tree of per-pixel operations on a stack of four colours. An instruction is a quad
// that starts with its opcode, and then its operands. Positions in it are the step's own: offsets
// have been folded into the rectangles that are read. It needs blend.wgsl.

@group(0) @binding(4) var source_0: texture_2d<f32>;
@group(0) @binding(5) var source_1: texture_2d<f32>;
@group(0) @binding(6) var source_2: texture_2d<f32>;
@group(0) @binding(7) var source_3: texture_2d<f32>;

const END = 0u;
// These push a colour.
const CONSTANT = 1u;  // colour
const SOURCE = 2u;    // (_, texture, offset to the texel), rectangle
const LOAD = 3u;      // (_, address), rectangle
const ENLARGE = 4u;   // (_, address, step), (pixel of the first sample, samples each way)
// These change the top one.
const CLIP = 5u;  // rectangle
const ALPHA_ONLY = 6u;
const TO_LINEAR = 7u;
const TO_SRGB = 8u;
const MATRIX = 9u;     // five columns
const TRANSFER = 10u;  // (_, quads that follow), four functions, their tables
// These combine the top two. Their second word says whether the front one is on top.
const BLEND = 11u;       // (_, _, mode)
const ARITHMETIC = 12u;  // k1 to k4
const PORTER_DUFF = 13u;  // factors

const TABLE = 1u;
const DISCRETE = 2u;
const GAMMA = 3u;

fn source_texel(texture: u32, texel: vec2i) -> vec4f {
  switch texture {
    case 0u: { return textureLoad(source_0, texel, 0); }
    case 1u: { return textureLoad(source_1, texel, 0); }
    case 2u: { return textureLoad(source_2, texel, 0); }
    default: { return textureLoad(source_3, texel, 0); }
  }
}

// The quadratic B-spline's weights for the samples around the nearest, which is `distance` away.
fn spline_weights(distance: f32, spacing: u32) -> vec3f {
  if spacing == 1u { return vec3f(0.0, 1.0, 0.0); }
  let before = 0.5 - distance;
  let after = 0.5 + distance;
  return vec3f(0.5 * before * before, 0.75 - distance * distance, 0.5 * after * after);
}

fn enlarged(pixel: vec2i, instruction: vec4u, grid: vec4i) -> vec4f {
  let position = vec2f(pixel - grid.xy) / vec2f(instruction.zw);
  let nearest = round(position);
  let across = spline_weights(position.x - nearest.x, instruction.z);
  var down = spline_weights(position.y - nearest.y, instruction.w);
  let samples = Picture(instruction.y, vec4i(0, 0, grid.zw));
  var sum = vec4f(0.0);
  for (var row = -1; row <= 1; row++) {
    let middle = vec2i(nearest) + vec2i(0, row);
    sum += down.x * (across.x * load(samples, middle - vec2i(1, 0)) + across.y * load(samples, middle) +
                     across.z * load(samples, middle + vec2i(1, 0)));
    down = down.yzx;
  }
  return sum;
}

// A function is (type, table, size), or (GAMMA, amplitude, exponent, offset).
fn transferred(value: f32, function: vec4u) -> f32 {
  if function.x == GAMMA {
    let terms = bitcast<vec4f>(function);
    return terms.y * power(value, terms.z) + terms.w;
  }
  if function.x != TABLE && function.x != DISCRETE { return value; }
  let last = function.z - 1u;
  // The nudge keeps a value that sits on a step from falling to either side by rounding.
  let position = select(value * f32(last), floor(value * f32(function.z) + 1e-4), function.x == DISCRETE);
  let index = min(u32(position), last);
  return mix(bitcast<f32>(list_word(function.y, index)),
             bitcast<f32>(list_word(function.y, min(index + 1u, last))), fract(position));
}

fn shade(pixel: vec2i, step: Step) -> vec4f {
  var top = vec4f(0.0);
  var second = top;
  var third = top;
  var fourth = top;
  var next = step.parameters;
  loop {
    let instruction = words(next);
    let opcode = instruction.x;
    if opcode == END { break; }
    let at = next + 1u;
    let operand = words(at);
    next += 2u;

    if opcode <= ENLARGE {
      fourth = third;
      third = second;
      second = top;
      let rect = bitcast<vec4i>(operand);
      if opcode == CONSTANT {
        top = bitcast<vec4f>(operand);
      } else if opcode == LOAD {
        top = load(Picture(instruction.y, rect), pixel);
      } else if opcode == ENLARGE {
        top = enlarged(pixel, instruction, rect);
      } else if inside(pixel, rect) {
        top = source_texel(instruction.y, pixel + bitcast<vec2i>(instruction.zw));
      } else {
        top = vec4f(0.0);
      }
    } else if opcode >= BLEND {
      let front = select(second, top, instruction.y != 0u);
      let back = select(top, second, instruction.y != 0u);
      let k = bitcast<vec4f>(operand);
      second = third;
      third = fourth;
      if opcode == PORTER_DUFF {
        top = front * (k.x + k.y * back.a) + back * (k.z + k.w * front.a);
        // Only adding can pass 1. The other operators leave high dynamic range alone.
        if k.y == 0.0 && k.w == 0.0 { top = saturate(top); }
      } else if opcode == ARITHMETIC {
        top = legal(k.x * front * back + k.y * front + k.z * back + k.w);
      } else {
        top = blend(front, back, instruction.z);
        next = at;
      }
    } else if opcode == CLIP {
      top = select(vec4f(0.0), top, inside(pixel, bitcast<vec4i>(operand)));
    } else if opcode == ALPHA_ONLY {
      top = vec4f(0.0, 0.0, 0.0, top.a);
      next = at;
    } else {
      var color = unpremultiplied(top);
      if opcode == MATRIX {
        top = premultiplied(bitcast<vec4f>(operand) * color.r + reals(at + 1u) * color.g + reals(at + 2u) * color.b +
                            reals(at + 3u) * color.a + reals(at + 4u));
        next = at + 5u;
      } else if opcode == TRANSFER {
        for (var channel = 0u; channel < 4u; channel++) {
          color = vec4f(color.yzw, transferred(saturate(color.x), words(at + channel)));
        }
        top = premultiplied(color);
        next = at + instruction.y;
      } else {
        let rgb = max(color.rgb, vec3f(0.0));
        if opcode == TO_LINEAR {
          top = vec4f(select(pow((rgb + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045)), 1.0);
        } else {
          top = vec4f(select(1.055 * pow(rgb, vec3f(1.0 / 2.4)) - 0.055, rgb * 12.92, rgb <= vec3f(0.0031308)), 1.0);
        }
        top *= color.a;
        next = at;
      }
    }
  }
  return top;
}
