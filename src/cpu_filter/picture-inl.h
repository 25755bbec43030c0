// What the kernels share: reading intermediate pictures as vectors, and powers.

#if defined(DRUSE_CPU_FILTER_PICTURE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_FILTER_PICTURE_INL_H
#undef DRUSE_CPU_FILTER_PICTURE_INL_H
#else
#define DRUSE_CPU_FILTER_PICTURE_INL_H
#endif

#include "cpu_filter/color-inl.h"
#include "cpu_filter/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;
using Mask = hn::Mask<FloatTag>;

static_assert(filter::kLineAlignment % kLanes == 0);

HWY_INLINE Floats zeros() { return hn::Zero(FloatTag()); }
HWY_INLINE Ints splat_int(std::int32_t value) { return hn::Set(IntTag(), value); }
HWY_INLINE Floats load(const float* aligned) { return hn::Load(FloatTag(), aligned); }
HWY_INLINE void store(Floats value, float* aligned) { hn::Store(value, FloatTag(), aligned); }
/// The lanes' positions, from `first` on.
HWY_INLINE Ints positions(std::int32_t first) { return hn::Iota(IntTag(), 0) + splat_int(first); }
HWY_INLINE Floats to_floats(Ints values) { return hn::ConvertTo(FloatTag(), values); }
/// Rounds up to whole vectors.
constexpr std::int32_t whole_vectors(std::int32_t count) { return (count + kLanes - 1) & -kLanes; }

/// The lanes that are from 0 up to, but without, `count`.
HWY_INLINE Mask within(Ints values, std::int32_t count) {
  return hn::RebindMask(
      FloatTag(), hn::BitCast(WordTag(), values) < hn::Set(WordTag(), static_cast<std::uint32_t>(count)));
}

/// One channel of the pixels from `x` on.
HWY_INLINE Floats fetch(const Picture& picture, int channel, std::int32_t x, std::int32_t y) {
  const PixelRect& rect = picture.rect;
  if (channel >= picture.channels || y < rect.top || y >= rect.bottom || x + kLanes <= rect.left ||
      x >= rect.right)
    return zeros();
  return hn::IfThenElseZero(within(positions(x - rect.left), rect.width()),
                            hn::LoadU(FloatTag(), picture.line(y, channel) + (x - rect.left)));
}

HWY_INLINE Rgba fetch(const Picture& picture, std::int32_t x, std::int32_t y) {
  return {fetch(picture, 1, x, y), fetch(picture, 2, x, y), fetch(picture, 3, x, y),
          fetch(picture, kAlpha, x, y)};
}

/// Any pixel in each lane.
HWY_INLINE Rgba gather(const Picture& picture, Ints x, Ints y) {
  Rgba color = {zeros(), zeros(), zeros(), zeros()};
  const PixelRect& rect = picture.rect;
  if (rect.empty()) return color;
  const Ints column = x - splat_int(rect.left);
  const Ints row = y - splat_int(rect.top);
  const Mask inside = hn::And(within(column, rect.width()), within(row, rect.height()));
  const auto kept = hn::RebindMask(IntTag(), inside);
  const Ints index =
      hn::IfThenElseZero(kept, row) * splat_int(static_cast<std::int32_t>(picture.row_length())) +
      hn::IfThenElseZero(kept, column);
  const auto channel = [&](int line) HWY_ATTR {
    return hn::IfThenElseZero(inside, hn::GatherIndex(FloatTag(), picture.line(rect.top, line), index));
  };
  color.alpha = channel(kAlpha);
  if (picture.channels > 1) color = {channel(1), channel(2), channel(3), color.alpha};
  return color;
}

/// `x` is a whole number of vectors from the picture's left.
HWY_INLINE void put(const Rgba& color, const Picture& picture, std::int32_t x, std::int32_t y) {
  float* const alpha = picture.line(y) + (x - picture.rect.left);
  store(color.alpha, alpha);
  if (picture.channels == 1) return;
  store(color.red, alpha + picture.line_length);
  store(color.green, alpha + 2 * picture.line_length);
  store(color.blue, alpha + 3 * picture.line_length);
}

/// Fills a band with `shade(x, y)`, which gives the pixels from `x` on.
template <typename Shade>
HWY_INLINE void fill_band(const Band& band, const Shade& shade) {
  const Picture output = band.output();
  for (std::int32_t y = band.top; y < band.bottom; ++y) {
    for (std::int32_t x = output.rect.left; x < output.rect.right; x += kLanes)
      put(shade(x, y), output, x, y);
  }
}

HWY_INLINE Rgba unpremultiplied(const Rgba& color) {
  constexpr float kLeastAlpha = 1e-20F;
  const Floats scale = hn::IfThenElseZero(color.alpha > splat(kLeastAlpha),
                                          splat(1) / hn::Max(color.alpha, splat(kLeastAlpha)));
  return {color.red * scale, color.green * scale, color.blue * scale, color.alpha};
}

/// Clamps a premultiplied colour to a valid one.
HWY_INLINE Rgba clamp_premultiplied(const Rgba& color) {
  const Floats alpha = saturate(color.alpha);
  const auto clamped = [&](Floats value) HWY_ATTR { return hn::Min(hn::MaxNumber(value, zeros()), alpha); };
  return {clamped(color.red), clamped(color.green), clamped(color.blue), alpha};
}

/// Good to 2e-7 of the result, which stays a normal number.
HWY_INLINE Floats exp2(Floats exponent) {
  const Floats clamped = hn::Min(hn::MaxNumber(exponent, splat(-100)), splat(100));
  const Ints whole = hn::NearestInt(clamped);
  const Floats rest = polynomial(clamped - to_floats(whole), 0.0013276472F, 0.00967554174F, 0.0555071328F,
                                 0.240221197F, 0.693146967F, 1.0F);
  return rest * hn::BitCast(FloatTag(), hn::ShiftLeft<23>(whole + splat_int(127)));
}

/// Of a positive, normal number: the series of the inverse hyperbolic tangent, on a mantissa around 1.
HWY_INLINE Floats log2(Floats value) {
  constexpr std::int32_t kRootOfHalf = 0x3F3504F3;
  const Ints bits = hn::BitCast(IntTag(), value) - splat_int(kRootOfHalf);
  const Floats mantissa = hn::BitCast(FloatTag(), (bits & splat_int(0x7FFFFF)) + splat_int(kRootOfHalf));
  const Floats ratio = (mantissa - splat(1)) / (mantissa + splat(1));
  return hn::MulAdd(ratio, polynomial(ratio * ratio, 0.595821692F, 0.961587421F, 2.88539043F),
                    to_floats(hn::ShiftRight<23>(bits)));
}

/// pow(), but defined where the base is 0 or less.
HWY_INLINE Floats power(Floats base, float exponent) {
  if (exponent == 1) return hn::MaxNumber(base, zeros());
  const Floats result = exp2(log2(hn::MaxNumber(base, splat(1e-30F))) * splat(exponent));
  // Products of smaller numbers are subnormal, and those are slow.
  return hn::IfThenElseZero(result > splat(1e-12F), result);
}

}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
