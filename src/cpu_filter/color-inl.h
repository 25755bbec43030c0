// Colours as vectors, a pixel to a lane. It is the twin of shaders/color.wgsl, and is compiled for each of
// Highway's targets.

#if defined(DRUSE_CPU_FILTER_COLOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_FILTER_COLOR_INL_H
#undef DRUSE_CPU_FILTER_COLOR_INL_H
#else
#define DRUSE_CPU_FILTER_COLOR_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace druse::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Words = hn::Vec<WordTag>;

inline constexpr int kLanes = hn::MaxLanes(FloatTag());

/// From 0 to 1, and premultiplied unless something says otherwise.
struct Rgba {
  Floats red;
  Floats green;
  Floats blue;
  Floats alpha;
};

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
/// NaN gives 0.
HWY_INLINE Floats saturate(Floats value) { return hn::MinNumber(hn::MaxNumber(value, splat(0)), splat(1)); }

/// From RGBA8.
HWY_INLINE Rgba unpack_rgba8(Words pixels) {
  const Words mask = hn::Set(WordTag(), 0xFFU);
  const Floats scale = splat(1.0F / 255);
  return {hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), pixels & mask)) * scale,
          hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<8>(pixels) & mask)) * scale,
          hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<16>(pixels) & mask)) * scale,
          hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<24>(pixels))) * scale};
}

/// Clamps, and rounds to a level. The bits above the lowest eight are not defined.
HWY_INLINE Words to_level(Floats value) {
  // Adding 2^23 leaves the nearest integer in the mantissa.
  return hn::BitCast(WordTag(), hn::MulAdd(saturate(value), splat(255), splat(0x1p23F)));
}

HWY_INLINE Words pack_rgba8(const Rgba& color) {
  return hn::Or3(to_level(color.red) & hn::Set(WordTag(), 0xFFU),
                 hn::ShiftLeft<8>(to_level(color.green)) & hn::Set(WordTag(), 0xFF00U),
                 hn::ShiftLeft<16>(to_level(color.blue)) | hn::ShiftLeft<24>(to_level(color.alpha)));
}

/// Divides alpha out, and clamps the colour.
HWY_INLINE Rgba straight(const Rgba& color) {
  const Floats scale = splat(1) / hn::Max(color.alpha, splat(1e-6F));
  return {saturate(color.red * scale), saturate(color.green * scale), saturate(color.blue * scale),
          color.alpha};
}

/// Clamps a straight colour and premultiplies it.
HWY_INLINE Rgba premultiplied(const Rgba& color) {
  const Floats alpha = saturate(color.alpha);
  return {saturate(color.red) * alpha, saturate(color.green) * alpha, saturate(color.blue) * alpha, alpha};
}

/// Horner's method, from the highest power down.
template <typename... Lower>
HWY_INLINE Floats polynomial(Floats x, float highest, Lower... lower) {
  Floats sum = splat(highest);
  ((sum = hn::MulAdd(sum, x, splat(lower))), ...);
  return sum;
}

// The sRGB transfer function and its inverse, from 0 to 1: https://www.w3.org/TR/css-color-4/#predefined-sRGB
// The powers are minimax polynomials in a root of the value, and are good to 1e-5.

HWY_INLINE Floats srgb_to_linear(Floats value) {
  const Floats base = hn::MulAdd(value, splat(1 / 1.055F), splat(0.055F / 1.055F));
  const Floats rest = polynomial(hn::Sqrt(base), 0.10675601F, -0.433223487F, 0.754121761F, -0.798875515F,
                                 1.33537551F, 0.035856587F);
  return hn::IfThenElse(value <= splat(0.04045F), value * splat(1 / 12.92F), base * base * rest);
}

HWY_INLINE Floats linear_to_srgb(Floats value) {
  const Floats curve = polynomial(hn::Sqrt(hn::Sqrt(value)), -0.0683036783F, 0.290039788F, -0.578114228F,
                                  1.25578039F, 0.161919975F, -0.061328868F);
  return hn::IfThenElse(value <= splat(0.0031308F), value * splat(12.92F), curve);
}

HWY_INLINE Rgba srgb_to_linear(const Rgba& color) {
  const Rgba plain = straight(color);
  return {srgb_to_linear(plain.red) * color.alpha, srgb_to_linear(plain.green) * color.alpha,
          srgb_to_linear(plain.blue) * color.alpha, color.alpha};
}

HWY_INLINE Rgba linear_to_srgb(const Rgba& color) {
  const Rgba plain = straight(color);
  return {linear_to_srgb(plain.red) * color.alpha, linear_to_srgb(plain.green) * color.alpha,
          linear_to_srgb(plain.blue) * color.alpha, color.alpha};
}

}  // namespace druse::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
