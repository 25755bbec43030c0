// Seamless compositing. It is the twin of tile/modules/sheet.wgsl, which explains it.

#if defined(DRUSE_CPU_SHEET_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_SHEET_INL_H
#undef DRUSE_CPU_SHEET_INL_H
#else
#define DRUSE_CPU_SHEET_INL_H
#endif

#include "cpu/fixed_color-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {

// A sheet's mask has the samples that it covers, then this, and above that its count of collisions.
inline constexpr std::int32_t kSheetWasFull = kAllSamples + 1;
inline constexpr int kCollisionsShift = kSamplesPerPixel + 1;
inline constexpr std::int32_t kTellingCollisions = 3;

/// What a draw or a layer covers, whatever its alpha is there.
struct Shape {
  Floats coverage;
  Ints masks;
};

HWY_INLINE Shape whole_shape() { return {splat(1), ints(kAllSamples)}; }
HWY_INLINE Shape load(const Sheet& sheet, int pixel) {
  return {hn::Load(kFloat, &sheet.coverage[pixel]), hn::BitCast(kInt, hn::Load(kWord, &sheet.masks[pixel]))};
}
HWY_INLINE void store(const Shape& shape, Sheet& sheet, int pixel) {
  hn::Store(shape.coverage, kFloat, &sheet.coverage[pixel]);
  hn::Store(hn::BitCast(kWord, shape.masks), kWord, &sheet.masks[pixel]);
}

HWY_INLINE hn::Mask<simd::FloatTag> is_seen(const Colors& colors) {
  return hn::RebindMask(kFloat, hn::BitCast(kInt, colors.green_alpha) > ints(0xFFFF));
}

/// All that a layer's shapes have covered.
HWY_INLINE Shape covered_by(const Sheet& sheet, int pixel) {
  const Shape own = load(sheet, pixel);
  const auto was_full = hn::TestBit(own.masks, ints(kSheetWasFull));
  return {hn::IfThenElse(hn::RebindMask(kFloat, was_full), splat(1), own.coverage),
          hn::IfThenElse(was_full, ints(kAllSamples), own.masks & ints(kAllSamples))};
}

/// Where something that is not seamless has been drawn, the next shape starts a new sheet.
HWY_INLINE void close_sheet(Sheet& sheet, int pixel, const Colors& source) {
  hn::Store(hn::IfThenElse(is_seen(source), splat(1), hn::Load(kFloat, &sheet.coverage[pixel])), kFloat,
            &sheet.coverage[pixel]);
}

HWY_INLINE Ints count_samples(Ints masks) {
  return hn::BitCast(kInt, hn::PopulationCount(hn::BitCast(kWord, masks)));
}

/// The area of a shape that lands on the sheet.
HWY_INLINE Floats overlap_of(const Shape& sheet, const Shape& shape, hn::Mask<simd::IntTag> has_overlaps) {
  // Where a shape has too few samples to tell, it is taken to lie anywhere, as source-over takes it.
  const Floats count = to_floats(count_samples(shape.masks));
  const Floats lacking = hn::Max(splat(3) - count, splat(0));
  Floats share = hn::MulAdd(lacking, sheet.coverage, to_floats(count_samples(sheet.masks & shape.masks))) /
                 (count + lacking);
  const auto is_same = sheet.masks == shape.masks;
  // A shape that takes the last samples takes the last of the area.
  const auto counts =
      hn::And(has_overlaps, hn::Or((sheet.masks | shape.masks) != ints(kAllSamples), is_same));
  share = hn::IfThenElseZero(hn::RebindMask(kFloat, counts), share);
  const auto is_repeat = hn::And(hn::And(hn::RebindMask(kFloat, is_same), count > splat(0)),
                                 hn::Abs(sheet.coverage - shape.coverage) < splat(1.0F / 256));
  share = hn::IfThenElse(is_repeat, splat(1), share);
  return hn::Max(hn::Min(share * shape.coverage, sheet.coverage), sheet.coverage + shape.coverage - splat(1));
}

/// Composites `source`, which has its coverage in it. A stroke is expected to cross what is there.
HWY_NOINLINE inline void add_to_sheet(BlockLayer& layer, int pixel, const Colors& source, const Shape& drawn,
                                      bool is_stroke) {
  const auto is_drawn = is_seen(source);
  const Shape shape = {hn::IfThenElseZero(is_drawn, drawn.coverage),
                       hn::IfThenElseZero(hn::RebindMask(kInt, is_drawn), drawn.masks)};
  const Shape before = load(layer.sheet, pixel);
  // Room that is slight, and far too little for this shape, is left over from rounding.
  const auto is_full = splat(1) - before.coverage < hn::Min(shape.coverage * splat(0.25F), splat(1.0F / 32));
  const auto is_full_word = hn::RebindMask(kInt, is_full);
  const Floats covered = hn::IfThenZeroElse(is_full, before.coverage);
  const Ints masks = hn::IfThenElse(is_full_word, ints(kSheetWasFull), before.masks);
  const Ints collisions = hn::Min(
      hn::ShiftRight<kCollisionsShift>(masks) + count_samples(masks & shape.masks), ints(kTellingCollisions));
  const Floats overlap = overlap_of({covered, masks & ints(kAllSamples)}, shape,
                                    collisions >= ints(is_stroke ? 0 : kTellingCollisions));
  store(
      Shape{covered + shape.coverage - overlap, ((masks | shape.masks) & ints(kSheetWasFull | kAllSamples)) |
                                                    hn::ShiftLeft<kCollisionsShift>(collisions)},
      layer.sheet, pixel);

  const Colors colors = load(layer.pixels, pixel);
  const Colors old_backdrop = load(layer.sheet.backdrop, pixel);
  const auto either = [&](Shorts taken, Shorts kept) HWY_ATTR {
    return hn::BitCast(kShort,
                       hn::IfThenElse(is_full_word, hn::BitCast(kInt, taken), hn::BitCast(kInt, kept)));
  };
  const Colors backdrop = {either(colors.red_blue, old_backdrop.red_blue),
                           either(colors.green_alpha, old_backdrop.green_alpha)};
  store(backdrop, layer.sheet.backdrop, pixel);

  // The colour of the covered part is (colors - backdrop * (1 - covered)) / covered.
  const Rgba added = to_floats(source);
  const Floats opacity = simd::saturate(added.alpha / hn::Max(shape.coverage, splat(1e-6F)));
  const Floats hidden_share = simd::saturate(overlap / hn::Max(covered, splat(1e-6F)));
  const Floats of_colors = hn::NegMulAdd(opacity, hidden_share, splat(1));
  const Floats of_backdrop = opacity * (hidden_share * (splat(1) - covered) - (shape.coverage - overlap));
  store(to_fixed(plus_weighted(plus_weighted(added, to_floats(colors), of_colors), to_floats(backdrop),
                               of_backdrop)),
        layer.pixels, pixel);
}

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
