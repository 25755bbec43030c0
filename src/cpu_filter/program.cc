// A stack machine that runs a fused tree of per-pixel operations, as effects/kernels/program.wgsl does. Each
// instruction works on a whole block of pixels, so that decoding it costs little.

#include <algorithm>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu_filter/program.cc"
#include <hwy/foreach_target.h>  // Before any header that is compiled for each target.

#include "cpu_filter/blend-inl.h"
#include "cpu_filter/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {
namespace {

using packed::Opcode;
/// In the order red, green, blue and alpha.
using Float4 = std::array<float, 4>;
using Int4 = std::array<std::int32_t, 4>;

constexpr std::size_t kStackFloats = std::size_t{packed::kProgramStackSize} * kChannels * kBlockPixels;
static_assert(kStackFloats + kEnlargeFloats <= kWorkspaceFloats);

constexpr int plane_of(std::size_t component) { return static_cast<int>((component + 1) % kChannels); }

template <typename Change>
HWY_INLINE void change_colors(const Value value, std::int32_t size, const Change& change) {
  for (std::int32_t at = 0; at < size; at += kLanes) value.set(at, change(value.get(at)));
}

/// The same for a dear change. In flat artwork most vectors equal the one above them, and take its result.
template <typename Change>
HWY_INLINE void change_new_colors(const Value value, const Block block, const Change& change) {
  Rgba last = {zeros(), zeros(), zeros(), zeros()};
  Rgba changed = change(last);
  for (std::int32_t x = 0; x < block.row_length; x += kLanes) {
    for (std::int32_t at = x; at < block.size; at += block.row_length) {
      const Rgba color = value.get(at);
      const Mask is_same = hn::And(hn::And(color.red == last.red, color.green == last.green),
                                   hn::And(color.blue == last.blue, color.alpha == last.alpha));
      if (!hn::AllTrue(FloatTag(), is_same)) changed = change(color);
      last = color;
      value.set(at, changed);
    }
  }
}

void set_constant(const Float4& color, const Block& block, Value& value) {
  const bool is_black = color[0] == 0 && color[1] == 0 && color[2] == 0;
  value.content = !is_black ? Content::kColor : color[3] != 0 ? Content::kBlack : Content::kTransparent;
  for (std::size_t i = 0; i < color.size(); ++i) {
    if (plane_of(i) < value.channels()) fill_plane(value.plane(plane_of(i)), block.size, color[i]);
  }
}

void clip(const PixelRect& rect, const Block& block, Value& value) {
  if (rect.contains(block.area)) return;
  const Part part(block, rect);
  if (part.area.empty()) value.content = Content::kTransparent;
  for (int channel = 0; channel < value.channels(); ++channel) {
    for (std::int32_t y = 0; y < block.area.height(); ++y) {
      float* const row = value.plane(channel) + y * block.row_length;
      const bool is_inside = y >= part.area.top && y < part.area.bottom;
      for (std::int32_t x = 0; x < block.row_length; x += kLanes)
        store(is_inside ? hn::IfThenElseZero(part.holds(x), load(row + x)) : zeros(), row + x);
    }
  }
}

// https://www.w3.org/TR/filter-effects-1/#feColorMatrixElement
void apply_matrix(const std::array<Float4, 5> columns, const Block& block, Value& value) {
  const Float4& of_alpha = columns[3];
  const Float4& added = columns[4];
  if (value.content == Content::kTransparent && added[3] <= 0) return;
  const std::int32_t size = block.size;
  const auto from_alpha = [&](Floats alpha, std::size_t i)
                              HWY_ATTR { return hn::MulAdd(alpha, splat(of_alpha[i]), splat(added[i])); };
  if (value.content == Content::kColor) {
    return change_colors(value, size, [&](const Rgba& stored) HWY_ATTR {
      const Rgba color = unpremultiplied(stored);
      const auto row = [&](std::size_t i) HWY_ATTR {
        return hn::MulAdd(
            color.red, splat(columns[0][i]),
            hn::MulAdd(color.green, splat(columns[1][i]),
                       hn::MulAdd(color.blue, splat(columns[2][i]), from_alpha(color.alpha, i))));
      };
      return premultiplied({row(0), row(1), row(2), row(3)});
    });
  }

  // Shadows come this way: a shape's alpha is hardened, or given one colour.
  widen(value, Content::kBlack, block);
  const Value to = value;
  const bool has_one_color = of_alpha[0] == 0 && of_alpha[1] == 0 && of_alpha[2] == 0;
  if (has_one_color && added[0] <= 0 && added[1] <= 0 && added[2] <= 0) {
    for (std::int32_t at = 0; at < size; at += kLanes)
      store(saturate(from_alpha(load(to.data + at), 3)), to.data + at);
    return;
  }
  value.content = Content::kColor;
  if (has_one_color) {
    const Rgba color = premultiplied({splat(added[0]), splat(added[1]), splat(added[2]), splat(1)});
    for (std::int32_t at = 0; at < size; at += kLanes) {
      const Floats alpha = saturate(from_alpha(load(to.data + at), 3));
      to.set(at, {color.red * alpha, color.green * alpha, color.blue * alpha, alpha});
    }
    return;
  }
  for (std::int32_t at = 0; at < size; at += kLanes) {
    const Floats alpha = load(to.data + at);
    to.set(at, premultiplied(
                   {from_alpha(alpha, 0), from_alpha(alpha, 1), from_alpha(alpha, 2), from_alpha(alpha, 3)}));
  }
}

// https://www.w3.org/TR/filter-effects-1/#feComponentTransferElement
void transfer_plane(const Band& band, std::uint32_t position, float* plane, std::int32_t size) {
  using Type = fe::TransferFunction::Type;
  const auto function = band.record_at<packed::TableFunction>(position);
  const auto type = static_cast<Type>(function.kind);
  if (type == Type::kGamma) {
    const auto gamma = band.record_at<packed::GammaFunction>(position);
    for (std::int32_t at = 0; at < size; at += kLanes) {
      store(hn::MulAdd(splat(gamma.amplitude), power(saturate(load(plane + at)), gamma.exponent),
                       splat(gamma.offset)),
            plane + at);
    }
  }
  if (type != Type::kTable && type != Type::kDiscrete) return;

  const std::uint32_t* table = band.words_at(function.table);
  const Ints last = splat_int(static_cast<std::int32_t>(function.size - 1));
  const Words short_table = hn::LoadN(WordTag(), table, function.size);
  const auto entry = [&](Ints index) HWY_ATTR {
    const Ints clamped = hn::Min(index, last);
    return hn::BitCast(FloatTag(),
                       function.size <= kLanes
                           ? hn::TableLookupLanes(short_table, hn::IndicesFromVec(WordTag(), clamped))
                           : hn::GatherIndex(WordTag(), table, clamped));
  };
  for (std::int32_t at = 0; at < size; at += kLanes) {
    const Floats value = saturate(load(plane + at));
    if (type == Type::kDiscrete) {
      // The nudge keeps a value that sits on a step from falling to either side by rounding.
      const Floats steps = hn::MulAdd(value, splat(static_cast<float>(function.size)), splat(1e-4F));
      store(entry(hn::ConvertTo(IntTag(), steps)), plane + at);
    } else {
      const Floats steps = value * to_floats(last);
      const Ints index = hn::ConvertTo(IntTag(), steps);
      const Floats low = entry(index);
      store(hn::MulAdd(entry(index + splat_int(1)) - low, steps - to_floats(index), low), plane + at);
    }
  }
}

void transfer(const Band& band, std::uint32_t functions, const Block& block, Value& value) {
  widen(value, Content::kColor, block);
  change_colors(value, block.size, [](const Rgba& color) HWY_ATTR { return unpremultiplied(color); });
  for (std::uint32_t i = 0; i < kChannels; ++i)
    transfer_plane(band, functions + i, value.plane(plane_of(i)), block.size);
  change_colors(value, block.size, [](const Rgba& color) HWY_ATTR { return premultiplied(color); });
}

// These leave their result in `front`.

template <typename Combine>
HWY_INLINE void combine_colors(Value& front, Value& back, const Block& block, const Combine& combine) {
  widen(front, Content::kColor, block);
  widen(back, Content::kColor, block);
  const Value to = front;
  const Value other = back;
  for (std::int32_t at = 0, size = block.size; at < size; at += kLanes)
    to.set(at, combine(to.get(at), other.get(at)));
}

void arithmetic(Value& front, Value& back, const Float4 k, const Block& block) {
  const auto formula = [&](Floats a, Floats b) HWY_ATTR {
    return hn::MulAdd(hn::MulAdd(splat(k[0]), b, splat(k[1])), a, hn::MulAdd(splat(k[2]), b, splat(k[3])));
  };
  const Content content = k[3] > 0 ? Content::kColor : std::max(front.content, back.content);
  if (content == Content::kColor) {
    combine_colors(front, back, block, [&](const Rgba& a, const Rgba& b) HWY_ATTR {
      return clamp_premultiplied({formula(a.red, b.red), formula(a.green, b.green), formula(a.blue, b.blue),
                                  formula(a.alpha, b.alpha)});
    });
  } else if (content == Content::kBlack) {
    widen(front, content, block);
    widen(back, content, block);
    float* const to = front.data;
    const float* other = back.data;
    for (std::int32_t at = 0, size = block.size; at < size; at += kLanes)
      store(saturate(formula(load(to + at), load(other + at))), to + at);
  }
}

template <bool kFrontHasColor, bool kBackHasColor>
void weigh(const Value front, const Value back, const Float4 k, std::int32_t size) {
  for (std::int32_t at = 0; at < size; at += kLanes) {
    const Floats front_alpha = load(front.data + at);
    const Floats back_alpha = load(back.data + at);
    const Floats of_front = hn::MulAdd(splat(k[1]), back_alpha, splat(k[0]));
    const Floats of_back = hn::MulAdd(splat(k[3]), front_alpha, splat(k[2]));
    store(hn::MulAdd(front_alpha, of_front, back_alpha * of_back), front.data + at);
    if constexpr (kFrontHasColor) {
      HWY_UNROLL(3)
      for (int channel = 1; channel < kChannels; ++channel) {
        const Floats own = load(front.plane(channel) + at);
        store(kBackHasColor ? hn::MulAdd(own, of_front, load(back.plane(channel) + at) * of_back)
                            : own * of_front,
              front.plane(channel) + at);
      }
    }
  }
}

/// The front's factor is k[0] + k[1] * the back's alpha, and the back's is k[2] + k[3] * the front's.
void porter_duff(Value& front, Value& back, Float4 k, const Block& block) {
  // Only adding can pass 1.
  if (k[1] == 0 && k[3] == 0) return arithmetic(front, back, {0, k[0], k[2], 0}, block);
  if (k[2] == 0 && k[3] == 0) back.content = std::min(back.content, Content::kBlack);
  if (front.content < back.content) {
    std::swap(front, back);
    k = {k[2], k[3], k[0], k[1]};
  }
  if (back.content == Content::kTransparent) {
    if (k[0] == 0) front.content = Content::kTransparent;
  } else if (back.content == Content::kColor) {
    weigh<true, true>(front, back, k, block.size);
  } else if (front.content == Content::kColor) {
    weigh<true, false>(front, back, k, block.size);
  } else {
    weigh<false, false>(front, back, k, block.size);
  }
}

void blend_values(Value& front, Value& back, BlendMode mode, const Block& block) {
  if (front.content == Content::kTransparent) return std::swap(front, back);
  if (back.content == Content::kTransparent) return;
  combine_colors(front, back, block,
                 [mode](const Rgba& a, const Rgba& b) HWY_ATTR { return blend(a, b, mode); });
}

void extreme(Value& front, Value& back, bool greater, const Block& block) {
  widen(front, back.content, block);
  widen(back, front.content, block);
  for (int channel = 0; channel < front.channels(); ++channel) {
    float* const to = front.plane(channel);
    const float* other = back.plane(channel);
    for (std::int32_t at = 0; at < block.size; at += kLanes)
      store(greater ? hn::Max(load(to + at), load(other + at)) : hn::Min(load(to + at), load(other + at)),
            to + at);
  }
}

/// Runs an instruction that pushes a value. It has two quads.
void push(const Band& band, std::uint32_t at, Opcode opcode, const Block& block, Value& value) {
  if (opcode == Opcode::kConstant) return set_constant(band.record_at<Float4>(at + 1), block, value);
  const auto operand = band.record_at<Int4>(at + 1);
  if (opcode == Opcode::kLoad)
    return load_picture(band.picture(band.record_at<packed::LoadInstruction>(at).address, rect_of(operand)),
                        block, value);
  if (opcode == Opcode::kSource) {
    const auto source = band.record_at<packed::SourceInstruction>(at);
    const bool wants_color = band.record_at<packed::Instruction>(at + 2).opcode != Opcode::kAlphaOnly;
    assert(source.texture < band.sources.size());
    return load_source(band.sources[source.texture], source.offset, rect_of(operand),
                       wants_color ? Content::kColor : Content::kBlack, block, value);
  }
  const auto instruction = band.record_at<packed::EnlargeInstruction>(at);
  enlarge(band.picture(instruction.address, {0, 0, operand[2], operand[3]}), {operand[0], operand[1]},
          std::bit_cast<std::array<std::int32_t, 2>>(instruction.spacing), block,
          band.workspace + kStackFloats, value);
}

/// Runs an instruction that changes the top value, and returns how many quads its operands have.
std::uint32_t change(const Band& band, std::uint32_t at, Opcode opcode, const Block& block, Value& value) {
  switch (opcode) {
    case Opcode::kClip: clip(rect_of(band.record_at<Int4>(at + 1)), block, value); return 1;
    case Opcode::kAlphaOnly: value.content = std::min(value.content, Content::kBlack); return 0;
    case Opcode::kMatrix: apply_matrix(band.record_at<std::array<Float4, 5>>(at + 1), block, value); return 5;
    case Opcode::kTransfer:
      transfer(band, at + 1, block, value);
      return band.record_at<packed::TransferInstruction>(at).operand_quads;
    default:
      if (value.content != Content::kColor) return 0;
      if (opcode == Opcode::kToLinear) {
        change_new_colors(value, block, [](const Rgba& color) HWY_ATTR { return srgb_to_linear(color); });
      } else {
        change_new_colors(value, block, [](const Rgba& color) HWY_ATTR { return linear_to_srgb(color); });
      }
      return 0;
  }
}

/// The same for one that combines the top two values into the lower.
std::uint32_t combine(const Band& band, std::uint32_t at, const Block& block, Value& lower, Value& upper) {
  const auto binary = band.record_at<packed::BinaryInstruction>(at);
  if (binary.front_is_on_top != 0) std::swap(lower, upper);
  switch (binary.opcode) {
    case Opcode::kPorterDuff: porter_duff(lower, upper, band.record_at<Float4>(at + 1), block); return 1;
    case Opcode::kArithmetic: arithmetic(lower, upper, band.record_at<Float4>(at + 1), block); return 1;
    case Opcode::kBlend:
      blend_values(lower, upper, static_cast<BlendMode>(binary.blend_mode), block);
      return 0;
    default: extreme(lower, upper, binary.opcode == Opcode::kGreater, block); return 0;
  }
}

Value evaluate(const Band& band, const Block& block) {
  std::array<Value, packed::kProgramStackSize> stack;
  for (std::size_t i = 0; i < stack.size(); ++i)
    stack[i] = {band.workspace + i * kChannels * kBlockPixels, Content::kTransparent};
  std::size_t depth = 0;
  for (std::uint32_t at = band.step->parameters;; ++at) {
    const Opcode opcode = band.record_at<packed::Instruction>(at).opcode;
    if (opcode == Opcode::kEnd) return stack[0];
    if (opcode <= Opcode::kEnlarge) {
      push(band, at++, opcode, block, stack[depth++]);
    } else if (opcode < Opcode::kBlend) {
      at += change(band, at, opcode, block, stack[depth - 1]);
    } else {
      --depth;
      at += combine(band, at, block, stack[depth - 1], stack[depth]);
    }
  }
}

void program(const Band& band) {
  const PixelRect& area = band.step->area;
  const std::int32_t across = (area.width() + kBlockColumns - 1) / kBlockColumns;
  const std::int32_t columns = whole_vectors((area.width() + across - 1) / across);
  const std::int32_t rows = std::min(kBlockPixels / columns, kBlockRows);
  for (std::int32_t top = band.top; top < band.bottom; top += rows) {
    for (std::int32_t left = area.left; left < area.right; left += columns) {
      Block block = {{left, top, std::min(left + columns, area.right), std::min(top + rows, band.bottom)}};
      block.row_length = whole_vectors(block.area.width());
      block.size = block.row_length * block.area.height();
      Value value = evaluate(band, block);
      if (band.result == nullptr) {
        store_picture(value, block, band.output());
        continue;
      }
      store_result(value, block, *band.result, band.result->at(left - area.left, top - area.top));
    }
  }
}

}  // namespace
}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu_filter {

HWY_EXPORT(program);
void run_program(const Band& band) { HWY_DYNAMIC_DISPATCH(program)(band); }

}  // namespace druse::cpu_filter
#endif
