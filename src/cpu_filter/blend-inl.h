// The blend modes of Compositing and Blending: https://www.w3.org/TR/compositing-1/#blending
// It is the twin of shaders/blend.wgsl, and is compiled for each of Highway's targets.

#if defined(DRUSE_CPU_FILTER_BLEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_FILTER_BLEND_INL_H
#undef DRUSE_CPU_FILTER_BLEND_INL_H
#else
#define DRUSE_CPU_FILTER_BLEND_INL_H
#endif

#include "cpu_filter/color-inl.h"
#include "druse/color.h"

HWY_BEFORE_NAMESPACE();
namespace druse::simd::HWY_NAMESPACE {
namespace blending {

// These take straight colours, and pay no heed to alpha.

HWY_INLINE Floats luminosity(const Rgba& color) {
  return hn::MulAdd(color.red, splat(0.3F), hn::MulAdd(color.green, splat(0.59F), color.blue * splat(0.11F)));
}
HWY_INLINE Floats least(const Rgba& color) { return hn::Min(color.red, hn::Min(color.green, color.blue)); }
HWY_INLINE Floats greatest(const Rgba& color) { return hn::Max(color.red, hn::Max(color.green, color.blue)); }

/// SetLum, with its ClipColor.
HWY_INLINE Rgba with_luminosity(const Rgba& color, Floats wanted) {
  const Floats own = luminosity(color);
  const Floats fit =
      hn::Min(splat(1), hn::Min(wanted / hn::Max(own - least(color), splat(1e-6F)),
                                (splat(1) - wanted) / hn::Max(greatest(color) - own, splat(1e-6F))));
  return {hn::MulAdd(color.red - own, fit, wanted), hn::MulAdd(color.green - own, fit, wanted),
          hn::MulAdd(color.blue - own, fit, wanted), color.alpha};
}

/// SetSat(color, Sat(other)).
HWY_INLINE Rgba with_saturation_of(const Rgba& color, const Rgba& other) {
  const Floats low = least(color);
  const Floats scale = (greatest(other) - least(other)) / hn::Max(greatest(color) - low, splat(1e-4F));
  return {(color.red - low) * scale, (color.green - low) * scale, (color.blue - low) * scale, color.alpha};
}

HWY_INLINE Floats hard_light(Floats source, Floats backdrop) {
  return hn::IfThenElse(source <= splat(0.5F), splat(2) * source * backdrop,
                        splat(1) - splat(2) * (splat(1) - source) * (splat(1) - backdrop));
}

HWY_INLINE Floats soft_light(Floats source, Floats backdrop) {
  const Floats lifted = hn::IfThenElse(
      backdrop <= splat(0.25F), polynomial(backdrop, 16.0F, -12.0F, 4.0F) * backdrop, hn::Sqrt(backdrop));
  return backdrop + (source + source - splat(1)) * hn::IfThenElse(source <= splat(0.5F),
                                                                  backdrop * (splat(1) - backdrop),
                                                                  lifted - backdrop);
}

HWY_INLINE Floats separable(Floats source, Floats backdrop, BlendMode mode) {
  switch (mode) {
    case BlendMode::kMultiply: return source * backdrop;
    case BlendMode::kScreen: return source + backdrop - source * backdrop;
    case BlendMode::kOverlay: return hard_light(backdrop, source);
    case BlendMode::kDarken: return hn::Min(source, backdrop);
    case BlendMode::kLighten: return hn::Max(source, backdrop);
    case BlendMode::kColorDodge: return saturate(backdrop / hn::Max(splat(1) - source, splat(1e-4F)));
    case BlendMode::kColorBurn:
      return splat(1) - saturate((splat(1) - backdrop) / hn::Max(source, splat(1e-4F)));
    case BlendMode::kHardLight: return hard_light(source, backdrop);
    case BlendMode::kSoftLight: return soft_light(source, backdrop);
    case BlendMode::kDifference: return hn::Abs(source - backdrop);
    case BlendMode::kExclusion: return source + backdrop - splat(2) * source * backdrop;
    default: return source;
  }
}

/// The specification's B(Cb, Cs).
HWY_INLINE Rgba blend_function(const Rgba& source, const Rgba& backdrop, BlendMode mode) {
  if (mode < BlendMode::kHue) {
    return {separable(source.red, backdrop.red, mode), separable(source.green, backdrop.green, mode),
            separable(source.blue, backdrop.blue, mode), source.alpha};
  }
  const bool takes_hue = mode == BlendMode::kHue || mode == BlendMode::kColor;
  Rgba color = takes_hue ? source : backdrop;
  if (mode <= BlendMode::kSaturation) color = with_saturation_of(color, takes_hue ? backdrop : source);
  return with_luminosity(color, luminosity(mode == BlendMode::kLuminosity ? source : backdrop));
}

}  // namespace blending

/// Blends in any mode, and composites with source-over.
HWY_INLINE Rgba blend(const Rgba& source, const Rgba& backdrop, BlendMode mode) {
  // https://drafts.fxtf.org/compositing-2/#porterduffcompositingoperators_plus_lighter
  if (mode == BlendMode::kPlusLighter) {
    return {hn::Min(source.red + backdrop.red, splat(1)), hn::Min(source.green + backdrop.green, splat(1)),
            hn::Min(source.blue + backdrop.blue, splat(1)), hn::Min(source.alpha + backdrop.alpha, splat(1))};
  }
  const Rgba mixed = blending::blend_function(straight(source), straight(backdrop), mode);
  const Floats both = source.alpha * backdrop.alpha;
  const Floats of_source = splat(1) - backdrop.alpha;
  const Floats of_backdrop = splat(1) - source.alpha;
  return {hn::MulAdd(source.red, of_source, hn::MulAdd(backdrop.red, of_backdrop, mixed.red * both)),
          hn::MulAdd(source.green, of_source, hn::MulAdd(backdrop.green, of_backdrop, mixed.green * both)),
          hn::MulAdd(source.blue, of_source, hn::MulAdd(backdrop.blue, of_backdrop, mixed.blue * both)),
          hn::MulAdd(backdrop.alpha, of_backdrop, source.alpha)};
}

}  // namespace druse::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
