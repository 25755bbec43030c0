// Fixed-point colours as vectors.

#if defined(DRUSE_CPU_FIXED_COLOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_FIXED_COLOR_INL_H
#undef DRUSE_CPU_FIXED_COLOR_INL_H
#else
#define DRUSE_CPU_FIXED_COLOR_INL_H
#endif

#include <algorithm>
#include <bit>
#include <cmath>

#include "cpu/shader.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {

using simd::Rgba;

/// A FixedColor in each lane of 32 bits.
struct Colors {
  Shorts red_blue;
  Shorts green_alpha;
};

HWY_INLINE Colors splat(FixedColor color) {
  return {hn::BitCast(kShort, hn::Set(kWord, color.red_blue)),
          hn::BitCast(kShort, hn::Set(kWord, color.green_alpha))};
}

HWY_INLINE Colors load(const BlockPixels& block, int first) {
  return {hn::BitCast(kShort, hn::Load(kWord, &block.red_blue[first])),
          hn::BitCast(kShort, hn::Load(kWord, &block.green_alpha[first]))};
}

HWY_INLINE void store(const Colors& colors, BlockPixels& block, int first) {
  hn::Store(hn::BitCast(kWord, colors.red_blue), kWord, &block.red_blue[first]);
  hn::Store(hn::BitCast(kWord, colors.green_alpha), kWord, &block.green_alpha[first]);
}

HWY_INLINE Ints load(const TileCoverage& tile, int first) {
  return hn::PromoteTo(kInt, hn::Load(kNarrow, &tile.values[first]));
}
/// From one fixed-point number in each lane, to a factor for scaled().
HWY_INLINE Shorts in_both_halves(Ints values) {
  return hn::BitCast(kShort, values | hn::ShiftLeft<16>(values));
}
HWY_INLINE Shorts alphas_of(const Colors& colors) { return hn::DupOdd(colors.green_alpha); }

HWY_INLINE Colors scaled(const Colors& colors, Shorts factors) {
  return {hn::MulFixedPoint15(colors.red_blue, factors), hn::MulFixedPoint15(colors.green_alpha, factors)};
}

/// Porter and Duff's source-over. In this form a transparent source changes nothing, however often.
HWY_INLINE Colors over(const Colors& source, const Colors& backdrop) {
  const Colors hidden = scaled(backdrop, alphas_of(source));
  return {hn::SaturatedAdd(backdrop.red_blue - hidden.red_blue, source.red_blue),
          hn::SaturatedAdd(backdrop.green_alpha - hidden.green_alpha, source.green_alpha)};
}

HWY_INLINE Rgba to_floats(const Colors& colors) {
  const auto channel = [](Ints values) HWY_ATTR { return to_floats(values) * splat(1.0F / kOne); };
  const Ints red_blue = hn::BitCast(kInt, colors.red_blue);
  const Ints green_alpha = hn::BitCast(kInt, colors.green_alpha);
  return {channel(red_blue & ints(0xFFFF)), channel(green_alpha & ints(0xFFFF)),
          channel(hn::ShiftRight<16>(red_blue)), channel(hn::ShiftRight<16>(green_alpha))};
}

HWY_INLINE Rgba no_color() { return {splat(0), splat(0), splat(0), splat(0)}; }

HWY_INLINE Rgba plus_weighted(const Rgba& sum, const Rgba& color, Floats weight) {
  return {hn::MulAdd(color.red, weight, sum.red), hn::MulAdd(color.green, weight, sum.green),
          hn::MulAdd(color.blue, weight, sum.blue), hn::MulAdd(color.alpha, weight, sum.alpha)};
}

/// It clamps.
HWY_INLINE Ints to_fixed(Floats values) { return rounded_product(simd::saturate(values), splat(kOne)); }

HWY_INLINE Colors to_fixed(const Rgba& color) {
  return {hn::BitCast(kShort, to_fixed(color.red) | hn::ShiftLeft<16>(to_fixed(color.blue))),
          hn::BitCast(kShort, to_fixed(color.green) | hn::ShiftLeft<16>(to_fixed(color.alpha)))};
}

HWY_INLINE Colors from_rgba8(Words pixels) {
  // Repeating a byte multiplies it by 257.
  const auto widened = [](auto bytes) HWY_ATTR {
    return hn::BitCast(kShort, hn::ShiftRight<1>(hn::BitCast(kHalf, bytes)));
  };
  const Bytes bytes = hn::BitCast(kByte, pixels);
  return {widened(hn::DupEven(bytes)), widened(hn::DupOdd(bytes))};
}

HWY_INLINE Words to_rgba8(const Colors& colors) {
  const Colors levels = scaled(colors, hn::Set(kShort, 255));
  return hn::BitCast(kWord, levels.red_blue | hn::ShiftLeft<8>(levels.green_alpha));
}

/// Calls `use` with each vector of those tiles: its tile, and its first pixel in that.
template <typename Use>
HWY_INLINE void for_each_vector(std::uint32_t tiles, const Use& use) {
  for (; tiles != 0; tiles &= tiles - 1) {
    const int tile = std::countr_zero(tiles);
    HWY_UNROLL(4)
    for (int first = 0; first < kTilePixels; first += kLanes) use(tile, first);
  }
}

/// A paint's space at the pixels of one block. It starts from doubles, so it is as exact far from the origin
/// as near.
class BlockMap {
 public:
  /// With `is_periodic`, whole repeats are dropped, which would only use up the precision of a float.
  BlockMap(const Transform& to_paint, std::int32_t left, std::int32_t top, bool is_periodic)
      : across_{narrowed(to_paint.a), narrowed(to_paint.b)},
        down_{narrowed(to_paint.c), narrowed(to_paint.d)} {
    Point start = to_paint.apply({left + 0.5, top + 0.5});
    if (is_periodic) start = start - Point{std::floor(start.x / 2), std::floor(start.y / 2)} * 2;
    start_ = {narrowed(start.x), narrowed(start.y)};
  }

  HWY_INLINE Floats at(std::size_t axis, Floats columns, Floats rows) const {
    return hn::MulAdd(columns, splat(across_[axis]),
                      hn::MulAdd(rows, splat(down_[axis]), splat(start_[axis])));
  }
  HWY_INLINE Floats at(std::size_t axis, int tile, int first) const {
    return at(axis, columns_in_tile() + splat(static_cast<float>(tile % kTileSide * kTileSide)),
              rows_in_tile(first) + splat(static_cast<float>(tile & ~3)));
  }

 private:
  /// Its square is still finite.
  static float narrowed(double value) {
    return static_cast<float>(value > -1e17 ? std::min(value, 1e17) : -1e17);
  }

  std::array<float, 2> across_, down_, start_;
};

/// SVG's spreadMethod. Padding is left to the clamps of those who look the position up.
HWY_INLINE Floats apply_spread(Floats position, Spread spread) {
  if (spread == Spread::kPad) return hn::MinNumber(hn::MaxNumber(position, splat(-1)), splat(2));
  if (spread == Spread::kRepeat) return simd::saturate(position - hn::Floor(position));
  const Floats half = position * splat(0.5F);
  return simd::saturate(splat(1) - hn::Abs(hn::MulSub(half - hn::Floor(half), splat(2), splat(1))));
}

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
