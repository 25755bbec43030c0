// From a pixel's exact mean winding number, and those at its samples, to its coverage. The rule is that of
// shaders/fill_rule.wgsl and tile/modules/resolve.wgsl: a *plain* pixel keeps its area, and a *tangled* one
// takes the share of its samples that are inside, corrected by linear regression on their winding numbers.

#if defined(DRUSE_CPU_FILL_RULE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_FILL_RULE_INL_H
#undef DRUSE_CPU_FILL_RULE_INL_H
#else
#define DRUSE_CPU_FILL_RULE_INL_H
#endif

#include "cpu/pieces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {

/// What the samples of a tile say about the edges in it.
struct EdgeEvidence {
  int visible_pixels = 0;  ///< With samples both inside and outside.
  float slopes = 0;        ///< The sum over those of how coverage changes with the mean winding number.
  // A hidden edge has the outside on both sides of it, or the inside.
  bool has_hidden_outside = false;
  bool has_hidden_inside = false;
};

/// A pixel whose samples all agree can still hold a sliver between them. These weigh that, outside and
/// inside.
struct SliverSlopes {
  float outside = 1;
  float inside = 1;
};

class Judge {
 public:
  explicit Judge(const Placement& draw) : draw_(draw) {}

  bool is_inside(std::int32_t winding) const { return (winding & inside_bits()) != 0; }

  /// In areas, for pixels that hold at most two adjacent winding numbers.
  HWY_INLINE Ints plain_coverage(Ints areas) const {
    const Ints size = hn::Abs(areas) & ints(draw_.is_even_odd ? 2 * kFullArea - 1 : INT32_MAX);
    return hn::Min(size, hn::Max(ints(2 * kFullArea) - size, ints(draw_.is_even_odd ? 0 : kFullArea)));
  }

  static HWY_INLINE void store(Ints coverage, TileCoverage& to, int first) {
    hn::Store(hn::TruncateTo(kNarrow, hn::BitCast(kWord, hn::Min(coverage, ints(kOne)))), kNarrow,
              &to.values[first]);
  }

  /// For a tile whose sums have taken what was carried into it. A seamless draw's masks go after its
  /// coverage.
  HWY_NOINLINE EdgeEvidence judge(const TileSums& sums, SliverSlopes slivers, TileCoverage* to) const {
    EdgeEvidence evidence;
    Floats slopes = splat(0);
    for (int first = 0; first < kTilePixels; first += kLanes) {
      const Ints areas = hn::Load(kInt, &sums.areas[first]);
      const Ints bases = hn::ShiftRight<kFullAreaShift>(areas);
      constexpr float kCount = kSamplesPerPixel;
      Tally tally = tally_of(sums, first, bases);
      if (!hn::AllFalse(kFloat, hn::And(tally.squared_windings >= splat(kFarthest * kFarthest),
                                        tally.inside_count < splat(kCount)))) [[unlikely]] {
        const WideSums wide = sum_unclamped(sums, first);
        tally.windings = to_floats(wide.windings);
        tally.inside_windings = to_floats(wide.inside_windings);
        tally.squared_windings = to_floats(wide.squared_windings);
      }

      // The samples are never this far from the coverage. A larger correction comes of a winding number that
      // they missed.
      constexpr float kLargestCorrection = 0.25F;
      // Rounding leaves cracks of this area where the parts of a stroke overlap.
      constexpr float kRoundingCrack = 1.0F / 128;
      const Floats spread =
          hn::MulSub(splat(kCount), tally.squared_windings, tally.windings * tally.windings);
      const Floats slope =
          hn::MulSub(splat(kCount), tally.inside_windings, tally.inside_count * tally.windings) /
          hn::Max(spread, splat(1));
      const Floats mean = to_floats(areas & ints(kFullArea - 1)) * splat(1.0F / kFullArea);
      const Floats correction = slope * hn::NegMulAdd(tally.windings, splat(1 / kCount), mean);
      Floats estimate = hn::MulAdd(tally.inside_count, splat(1 / kCount),
                                   clamp(correction, splat(-kLargestCorrection), splat(kLargestCorrection)));
      estimate = hn::IfThenElse(estimate > splat(1 - kRoundingCrack), splat(1), hn::Max(estimate, splat(0)));

      const auto differ = spread > splat(0);
      const auto is_outside = tally.inside_count == splat(0);
      const auto is_covered = tally.inside_count == splat(kCount);
      const Floats plain = to_floats(plain_coverage(areas)) * splat(1.0F / kFullArea);
      const Floats of_sliver = hn::IfThenElse(is_outside, plain * splat(slivers.outside),
                                              hn::MulAdd(plain - splat(1), splat(slivers.inside), splat(1)));
      Floats coverage = hn::IfThenElse(differ, hn::IfThenElse(tally.is_tangled, estimate, plain), of_sliver);
      // A sample's byte is 0 at every multiple of 256. But it lies within 127 of the mean, so here it is
      // inside.
      if (!draw_.is_even_odd)
        coverage = hn::IfThenElse(hn::RebindMask(kFloat, hn::Abs(bases) > ints(127)), splat(1), coverage);
      store(rounded_product(coverage, splat(kFullArea)), to[0], first);
      if (draw_.is_seamless) store(tally.masks, to[1], first);

      const auto is_visible = hn::Not(hn::Or(is_outside, is_covered));
      evidence.visible_pixels += static_cast<int>(hn::CountTrue(kFloat, is_visible));
      slopes += hn::IfThenElseZero(is_visible, hn::Min(hn::Abs(slope), splat(1)));
      evidence.has_hidden_outside |= !hn::AllFalse(kFloat, hn::And(differ, is_outside));
      // Otherwise it is an overlap, whose slivers have no effect.
      const auto is_near_zero =
          hn::RebindMask(kFloat, hn::Abs(bases + bases + ints(1)) < ints(draw_.is_even_odd ? INT32_MAX : 2));
      evidence.has_hidden_inside |= !hn::AllFalse(kFloat, hn::And(hn::And(differ, is_covered), is_near_zero));
    }
    evidence.slopes = hn::ReduceSum(kFloat, slopes);
    return evidence;
  }

  /// For a draw without anti-aliasing. Opaque fills may overlap unseen, so those take any of the three
  /// samples.
  HWY_NOINLINE void judge_crisp(const TileSums& sums, TileCoverage* to) const {
    const std::int32_t samples = draw_.is_opaque && !draw_.is_stroke ? 0xFFFFFF : 0xFF00;
    for (int first = 0; first < kTilePixels; first += kLanes) {
      const Ints windings = by_pixel(sums, first)[0] & ints(draw_.is_even_odd ? samples & 0x010101 : samples);
      const Ints areas = hn::Abs(hn::Load(kInt, &sums.areas[first]));
      const auto is_covered =
          hn::Or(windings != ints(0), areas > ints(draw_.is_even_odd ? INT32_MAX : 128 * kFullArea));
      static_assert(kAllSamples == kOne);
      for (int copy = 0; copy < (draw_.is_seamless ? 2 : 1); ++copy)
        store(hn::IfThenElseZero(is_covered, ints(kOne)), to[copy], first);
    }
  }

 private:
  /// Sums over each pixel's samples, whose winding numbers count from the floor of its mean.
  struct Tally {
    Floats inside_count, windings, inside_windings, squared_windings;
    Ints masks;
    hn::Mask<simd::FloatTag> is_tangled;
  };

  struct WideSums {
    Ints windings, inside_windings, squared_windings;
  };

  /// tally_of() clamps winding numbers to this, so that four still add up within a byte.
  static constexpr std::int8_t kFarthest = 31;

  /// The bits of a winding number of which a point inside has at least one.
  std::int8_t inside_bits() const { return draw_.is_even_odd ? 1 : -1; }

  /// Transposes the columns, so that each vector has four samples in the lane of their pixel.
  static HWY_INLINE std::array<Ints, 4> by_pixel(const TileSums& sums, int first) {
    constexpr hn::Repartition<std::int64_t, simd::IntTag> kPair;
    const auto column = [&](int index) HWY_ATTR {
      return hn::BitCast(kInt, hn::Load(kByte, &sums.windings[index][4 * first]));
    };
    const auto early_left = hn::BitCast(kPair, hn::InterleaveLower(kInt, column(0), column(1)));
    const auto early_right = hn::BitCast(kPair, hn::InterleaveLower(kInt, column(2), column(3)));
    const auto late_left = hn::BitCast(kPair, hn::InterleaveUpper(kInt, column(0), column(1)));
    const auto late_right = hn::BitCast(kPair, hn::InterleaveUpper(kInt, column(2), column(3)));
    return {hn::BitCast(kInt, hn::InterleaveLower(kPair, early_left, early_right)),
            hn::BitCast(kInt, hn::InterleaveUpper(kPair, early_left, early_right)),
            hn::BitCast(kInt, hn::InterleaveLower(kPair, late_left, late_right)),
            hn::BitCast(kInt, hn::InterleaveUpper(kPair, late_left, late_right))};
  }

  HWY_INLINE Tally tally_of(const TileSums& sums, int first, Ints bases) const {
    constexpr hn::RebindToUnsigned<decltype(kByte)> kUnsigned;
    const std::array<Ints, 4> groups = by_pixel(sums, first);
    const Bytes base = hn::Per4LaneBlockShuffle<0, 0, 0, 0>(hn::BitCast(kByte, bases));
    Bytes inside_counts = hn::Zero(kByte);
    Bytes windings = inside_counts;
    Bytes inside_windings = inside_counts;
    Bytes any_bits = inside_counts;
    Shorts squares = hn::Zero(kShort);
    Ints masks = ints(0);
    HWY_UNROLL(4)
    for (int group = 0; group < 4; ++group) {
      // The unused sample stays 0, and so outside.
      const Bytes absolute = hn::BitCast(kByte, groups[group]);
      Bytes relative =
          hn::Min(hn::Max(absolute - base, hn::Set(kByte, -kFarthest)), hn::Set(kByte, kFarthest));
      if (group == 3) relative = relative & hn::BitCast(kByte, ints(0xFFFFFF));
      const Bytes inside =
          hn::VecFromMask(kByte, (absolute & hn::Set(kByte, inside_bits())) != hn::Zero(kByte));
      inside_counts -= inside;
      windings += relative;
      inside_windings += relative & inside;
      any_bits = any_bits | relative;
      const Bytes size = hn::Abs(relative);
      squares += hn::SatWidenMulPairwiseAdd(kShort, hn::BitCast(kUnsigned, size), size);
      if (draw_.is_seamless)
        masks =
            masks | hn::ShiftLeftSame(hn::SumsOf4(inside & hn::BitCast(kByte, ints(0x08040201))), 4 * group);
    }
    const auto total = [&](Bytes values) HWY_ATTR {
      return to_floats(hn::SumsOf2(hn::SatWidenMulPairwiseAdd(kShort, hn::Set(kUnsigned, 1), values)));
    };
    return {total(inside_counts),
            total(windings),
            total(inside_windings),
            to_floats(hn::SumsOf2(squares)),
            masks,
            hn::RebindMask(kFloat, hn::AndNot(ints(0x01010101), hn::BitCast(kInt, any_bits)) != ints(0))};
  }

  /// For the edge of an outline that is retraced more often than that.
  HWY_NOINLINE WideSums sum_unclamped(const TileSums& sums, int first) const {
    const Ints bases = hn::ShiftRight<kFullAreaShift>(hn::Load(kInt, &sums.areas[first]));
    const std::array<Ints, 4> groups = by_pixel(sums, first);
    WideSums wide = {ints(0), ints(0), ints(0)};
    for (int sample = 0; sample < kSamplesPerPixel; ++sample) {
      // Only its low byte counts.
      const Ints absolute = hn::ShiftRightSame(groups[sample / 4], 8 * (sample % 4));
      const Ints relative = hn::ShiftRight<24>(hn::ShiftLeft<24>(absolute - bases));
      wide.windings += relative;
      wide.inside_windings +=
          hn::IfThenElseZero((absolute & ints(inside_bits() & 0xFF)) != ints(0), relative);
      wide.squared_windings += relative * relative;
    }
    return wide;
  }

  const Placement& draw_;
};

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
