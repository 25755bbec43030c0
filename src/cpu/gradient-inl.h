// The colours of a gradient, as in shaders/paint.wgsl.

#if defined(DRUSE_CPU_GRADIENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_GRADIENT_INL_H
#undef DRUSE_CPU_GRADIENT_INL_H
#else
#define DRUSE_CPU_GRADIENT_INL_H
#endif

#include <algorithm>
#include <numbers>

#include "cpu/fixed_color-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {

/// A two-point conical gradient: the greatest offset whose circle passes through the point. `opacity` is 0 if
/// there is none. See https://html.spec.whatwg.org/multipage/canvas.html#dom-context-2d-createradialgradient
HWY_INLINE Floats radial_offset(const std::array<float, 4>& cone, Floats x, Floats y, Floats& opacity) {
  const auto [center_x, center_y, radius, growth] = cone;
  const float a = center_x * center_x + center_y * center_y - growth * growth;
  const Floats b = hn::MulAdd(x, splat(center_x), hn::MulAdd(y, splat(center_y), splat(radius * growth)));
  const Floats c = hn::MulAdd(x, x, hn::MulAdd(y, y, splat(-radius * radius)));
  const Floats discriminant = hn::MulSub(b, b, splat(a) * c);
  const Floats q = b + hn::CopySign(hn::Sqrt(hn::Max(discriminant, splat(0))), b + splat(0));
  const Floats first = c / hn::IfThenElse(q == splat(0), splat(1e-20F), q);
  const Floats second = std::abs(a) < 1e-6F ? first : q * splat(1 / a);
  const auto radius_at = [&](Floats offset)
                             HWY_ATTR { return hn::MulAdd(offset, splat(cone[3]), splat(cone[2])); };
  const Floats larger = hn::Max(first, second);
  const Floats offset = hn::IfThenElse(radius_at(larger) >= splat(0), larger, hn::Min(first, second));
  opacity = hn::IfThenElseZero(radius_at(offset) >= splat(-1e-6F), splat(1));
  if (a >= -1e-6F) opacity = hn::IfThenElseZero(discriminant >= splat(0), opacity);
  return offset;
}

/// The angle of the point in turns, from 0 to 1.
HWY_INLINE Floats turns_of(Floats x, Floats y) {
  const Floats tangent =
      hn::Min(hn::Abs(x), hn::Abs(y)) / hn::Max(hn::Max(hn::Abs(x), hn::Abs(y)), splat(1e-30F));
  // The arc tangent within the point's octant: Abramowitz and Stegun, 4.4.49.
  Floats turns =
      simd::polynomial(tangent * tangent, 0.0028662257F, -0.0161657367F, 0.0429096138F, -0.0752896400F,
                       0.1065626393F, -0.1420889944F, 0.1999355085F, -0.3333314528F, 1.0F) *
      tangent * splat(std::numbers::inv_pi_v<float> / 2);
  turns = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), splat(0.25F) - turns, turns);
  turns = hn::IfThenElse(x < splat(0), splat(0.5F) - turns, turns);
  return hn::IfThenElse(y < splat(0), splat(1) - turns, turns);
}

/// The ramp that an offset lies in, or else the nearest.
HWY_INLINE const Ramp* ramp_at(std::span<const Ramp> ramps, float offset) {
  return &*std::partition_point(ramps.begin(), ramps.end() - 1,
                                [offset](const Ramp& ramp) { return ramp.end <= offset; });
}

/// The sum of the ramps' changes so far, which needs no search. They must hold all the offsets.
HWY_INLINE Rgba color_in(const Ramp* ramp, const Ramp* last, Floats offsets) {
  const auto [red, green, blue, alpha] = ramp->start_color;
  Rgba color = {splat(red), splat(green), splat(blue), splat(alpha)};
  for (; ramp <= last; ++ramp) {
    const Floats share =
        clamp(hn::MulAdd(offsets - splat(ramp->end), splat(ramp->slope), splat(1)), splat(0), splat(1));
    color = {hn::MulAdd(share, splat(ramp->change[0]), color.red),
             hn::MulAdd(share, splat(ramp->change[1]), color.green),
             hn::MulAdd(share, splat(ramp->change[2]), color.blue),
             hn::MulAdd(share, splat(ramp->change[3]), color.alpha)};
  }
  return color;
}

/// The same for ramps that are too many to add up.
HWY_NOINLINE inline Rgba color_by_search(std::span<const Ramp> ramps, const float* offsets) {
  Rgba color = no_color();
  for (int lane = 0; lane < kLanes; ++lane) {
    const Ramp* ramp = ramp_at(ramps, offsets[lane]);
    const Rgba own = color_in(ramp, ramp, splat(offsets[lane]));
    const auto is_done = hn::FirstN(kFloat, static_cast<std::size_t>(lane));
    color = {hn::IfThenElse(is_done, color.red, own.red), hn::IfThenElse(is_done, color.green, own.green),
             hn::IfThenElse(is_done, color.blue, own.blue), hn::IfThenElse(is_done, color.alpha, own.alpha)};
  }
  return color;
}

HWY_NOINLINE HWY_FLATTEN inline void paint_gradient(const PlacedPaint& placed, std::int32_t left,
                                                    std::int32_t top, TileMask tiles, BlockPixels& out) {
  using Kind = DrawPaint::Kind;
  const DrawPaint& paint = *placed.paint;
  const Spread spread = paint.spread;
  const std::array<float, 4> cone = paint.cone;
  const BlockMap map(placed.to_paint, left, top, paint.kind == Kind::kLinear && spread != Spread::kPad);
  const bool is_concentric = cone[0] == 0 && cone[1] == 0 && cone[2] == 0 && cone[3] > 0;
  const bool has_gaps = paint.kind == Kind::kRadial && !is_concentric;

  alignas(kVectorBytes) std::array<float, kBlockPixels> offsets;
  alignas(kVectorBytes) std::array<float, kBlockPixels> opacities;
  Floats least = splat(2);
  Floats greatest = splat(-1);
  for_each_vector(tiles, [&](int tile, int first) HWY_ATTR {
    Floats offset = map.at(0, tile, first);
    if (paint.kind != Kind::kLinear) {
      const Floats y = map.at(1, tile, first);
      if (has_gaps) {
        Floats opacity;
        offset = radial_offset(cone, offset, y, opacity);
        hn::Store(opacity, kFloat, &opacities[tile * kTilePixels + first]);
      } else if (paint.kind == Kind::kRadial) {
        offset = hn::Sqrt(hn::MulAdd(offset, offset, y * y)) * splat(1 / cone[3]);
      } else {
        offset = hn::MulAdd(turns_of(offset, y), splat(cone[1]), splat(cone[0]));
      }
    }
    offset = apply_spread(offset, spread);
    hn::Store(offset, kFloat, &offsets[tile * kTilePixels + first]);
    least = hn::Min(least, offset);
    greatest = hn::Max(greatest, offset);
  });

  constexpr std::ptrdiff_t kMostAddedRamps = 48;
  const Ramp* first_ramp = &paint.ramps.front();
  const Ramp* last_ramp = &paint.ramps.back();
  if (first_ramp != last_ramp) {
    first_ramp = ramp_at(paint.ramps, hn::ReduceMin(kFloat, least));
    last_ramp = ramp_at(paint.ramps, hn::ReduceMax(kFloat, greatest));
  }
  for_each_vector(tiles, [&](int tile, int first) HWY_ATTR {
    const int pixel = tile * kTilePixels + first;
    const Rgba color = last_ramp - first_ramp > kMostAddedRamps
                           ? color_by_search(paint.ramps, &offsets[pixel])
                           : color_in(first_ramp, last_ramp, hn::Load(kFloat, &offsets[pixel]));
    Floats alpha = hn::Min(color.alpha, splat(1)) * splat(kOne);
    if (has_gaps) alpha *= hn::Load(kFloat, &opacities[pixel]);
    const auto pair = [](Ints low, Ints high) HWY_ATTR {
      const auto limited = [](Ints values) HWY_ATTR { return hn::Min(hn::Max(values, ints(0)), ints(kOne)); };
      return hn::BitCast(kShort, limited(low) | hn::ShiftLeft<16>(limited(high)));
    };
    store({pair(rounded_product(color.red, alpha), rounded_product(color.blue, alpha)),
           pair(rounded_product(color.green, alpha), rounded_product(splat(1), alpha))},
          out, pixel);
  });
}

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
