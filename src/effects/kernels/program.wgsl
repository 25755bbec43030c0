// A stack machine that runs a fused tree of per-pixel operations. Positions in a program are the step's own:
// offsets have been folded into the rectangles that are read.
// In: instructions, which Opcode describes, and the sources.

#import "modules/filter_step.wgsl"
#import "shaders/blend.wgsl"
#import "shaders/color.wgsl"
#import "shaders/filter_steps.layout"

const WRITES_RESULTS = true;

@group(0) @binding(4) var source_0: texture_2d<f32>;
@group(0) @binding(5) var source_1: texture_2d<f32>;
@group(0) @binding(6) var source_2: texture_2d<f32>;
@group(0) @binding(7) var source_3: texture_2d<f32>;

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

fn enlarged(pixel: vec2i, instruction: EnlargeInstruction, grid: vec4i) -> vec4f {
  let position = vec2f(pixel - grid.xy) / vec2f(instruction.spacing);
  let nearest = round(position);
  let across = spline_weights(position.x - nearest.x, instruction.spacing.x);
  var down = spline_weights(position.y - nearest.y, instruction.spacing.y);
  let samples = Picture(instruction.address, vec4i(0, 0, grid.zw));
  var sum = vec4f(0.0);
  for (var row = -1; row <= 1; row++) {
    let middle = vec2i(nearest) + vec2i(0, row);
    sum += down.x * (across.x * load(samples, middle - vec2i(1, 0)) + across.y * load(samples, middle) +
                     across.z * load(samples, middle + vec2i(1, 0)));
    down = down.yzx;
  }
  return sum;
}

// https://www.w3.org/TR/filter-effects-1/#feComponentTransferElement
fn transferred(value: f32, quad: vec4u) -> f32 {
  let function = as_table_function(quad);
  if function.kind == TRANSFER_GAMMA {
    let gamma = as_gamma_function(quad);
    return gamma.amplitude * power(value, gamma.exponent) + gamma.offset;
  }
  if function.kind != TRANSFER_TABLE && function.kind != TRANSFER_DISCRETE { return value; }
  let last = function.size - 1u;
  // The nudge keeps a value that sits on a step from falling to either side by rounding.
  let position = select(value * f32(last), floor(value * f32(function.size) + 1e-4), function.kind == TRANSFER_DISCRETE);
  let index = min(u32(position), last);
  return mix(bitcast<f32>(list_word(function.table, index)),
             bitcast<f32>(list_word(function.table, min(index + 1u, last))), fract(position));
}

fn matrix_column(matrix: u32, column: u32) -> vec4f { return bitcast<vec4f>(plan_quad(matrix + column)); }

// The stack is four variables, since indexing an array would move it out of registers.
const_assert PROGRAM_STACK_SIZE == 4u;

fn shade(pixel: vec2i, step: Step) -> vec4f {
  var top = vec4f(0.0);
  var second = top;
  var third = top;
  var fourth = top;
  var next = step.parameters;
  loop {
    let instruction = plan_quad(next);
    let opcode = as_instruction(instruction).opcode;
    if opcode == OP_END { break; }
    let at = next + 1u;
    let operand = plan_quad(at);
    next += 2u;

    if opcode <= OP_ENLARGE {
      fourth = third;
      third = second;
      second = top;
      let rect = bitcast<vec4i>(operand);
      if opcode == OP_CONSTANT {
        top = bitcast<vec4f>(operand);
      } else if opcode == OP_LOAD {
        top = load(Picture(as_load_instruction(instruction).address, rect), pixel);
      } else if opcode == OP_ENLARGE {
        top = enlarged(pixel, as_enlarge_instruction(instruction), rect);
      } else if inside(pixel, rect) {
        let source = as_source_instruction(instruction);
        top = source_texel(source.texture, pixel + source.offset);
      } else {
        top = vec4f(0.0);
      }
    } else if opcode >= OP_BLEND {
      let binary = as_binary_instruction(instruction);
      let front = select(second, top, binary.front_is_on_top);
      let back = select(top, second, binary.front_is_on_top);
      let k = bitcast<vec4f>(operand);
      second = third;
      third = fourth;
      if opcode == OP_PORTER_DUFF {
        top = front * (k.x + k.y * back.a) + back * (k.z + k.w * front.a);
        // Only adding can pass 1. The other operators leave high dynamic range alone.
        if k.y == 0.0 && k.w == 0.0 { top = saturate(top); }
      } else if opcode == OP_ARITHMETIC {
        top = clamp_premultiplied(k.x * front * back + k.y * front + k.z * back + k.w);
      } else if opcode == OP_BLEND {
        top = blend(front, back, binary.blend_mode);
        next = at;
      } else {
        top = select(min(front, back), max(front, back), opcode == OP_GREATER);
        next = at;
      }
    } else if opcode == OP_CLIP {
      top = select(vec4f(0.0), top, inside(pixel, bitcast<vec4i>(operand)));
    } else if opcode == OP_ALPHA_ONLY {
      top = vec4f(0.0, 0.0, 0.0, top.a);
      next = at;
    } else {
      var color = unpremultiplied(top);
      if opcode == OP_MATRIX {
        top = premultiplied(bitcast<vec4f>(operand) * color.r + matrix_column(at, 1u) * color.g +
                            matrix_column(at, 2u) * color.b + matrix_column(at, 3u) * color.a + matrix_column(at, 4u));
        next = at + 5u;
      } else if opcode == OP_TRANSFER {
        for (var channel = 0u; channel < 4u; channel++) {
          color = vec4f(color.yzw, transferred(saturate(color.x), plan_quad(at + channel)));
        }
        top = premultiplied(color);
        next = at + as_transfer_instruction(instruction).operand_quads;
      } else {
        let rgb = max(color.rgb, vec3f(0.0));
        if opcode == OP_TO_LINEAR {
          top = vec4f(srgb_to_linear(rgb), 1.0);
        } else {
          top = vec4f(linear_to_srgb(rgb), 1.0);
        }
        top *= color.a;
        next = at;
      }
    }
  }
  return top;
}
