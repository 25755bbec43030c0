// A Gaussian's weights, and sums of taps that lie across the lanes.

#if defined(DRUSE_CPU_FILTER_TAPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_FILTER_TAPS_INL_H
#undef DRUSE_CPU_FILTER_TAPS_INL_H
#else
#define DRUSE_CPU_FILTER_TAPS_INL_H
#endif

#include <algorithm>

#include "cpu_filter/picture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu_filter::HWY_NAMESPACE {

/// The vectors that are summed side by side, and the floats in them.
inline constexpr int kStripVectors = 4;
inline constexpr int kStrip = kStripVectors * kLanes;
/// The most taps that are summed in one go, and the most outputs that a strip holds.
inline constexpr std::int32_t kWindow = 128;
inline constexpr std::int32_t kChunk = 96;
/// Neighbouring outputs share most of their taps. So many are summed at once, which fills the registers.
inline constexpr int kGroup = kLanes >= 16 ? 4 : 2;
/// The zeros on each side of the table of weights.
inline constexpr std::int32_t kTableMargin = 48;
static_assert((kWindow + kLanes + kChunk) * kStrip <= kWorkspaceFloats);

class Weights {
 public:
  explicit Weights(const packed::BlurParameters& blur)
      : blur_(blur),
        has_drains_(blur.drains[0] != 0 || blur.drains[1] != 0),
        has_table_(2 * blur.reach < kWindow) {
    if (!has_table_) return;
    const std::int32_t count = 2 * blur.reach + 1;
    for (std::int32_t i = -kTableMargin; i < count + kTableMargin; i += kLanes) {
      const Mask is_tap = within(positions(i), count);
      store(hn::AllFalse(FloatTag(), is_tap) ? zeros() : hn::IfThenElseZero(is_tap, gaussian(i - blur.reach)),
            table_ + kTableMargin + i);
    }
  }

  /// Whether the outputs of a group have the same weights, each `spacing` taps later than the one before.
  HWY_INLINE bool serve_group(std::int32_t first_center) const {
    const std::int32_t span = (kGroup - 1) * blur_.spacing;
    return has_table_ && span <= kTableMargin && !is_drained(first_center) &&
           !is_drained(first_center + span);
  }

  /// For up to kWindow taps from `first` on. They last until the next call.
  HWY_INLINE const float* at(std::int32_t center, std::int32_t first, std::int32_t count) {
    const bool drains = is_drained(center);
    if (has_table_ && !drains) return table_ + (kTableMargin + first - center + blur_.reach);

    for (std::int32_t i = 0; i < count; i += kLanes) {
      const std::int32_t offset = first + i - center;
      Floats weight = gaussian(offset);
      if (drains) {
        // A drain is an absorbing boundary. Taking the blur as diffusion, a tap keeps the share of its random
        // walks to the centre that touch neither.
        const Floats distance = to_floats(positions(offset));
        const float before = to_first_drain(center);
        const float after = to_last_drain(center);
        const float rate = 4 * blur_.log_weight;
        weight *= (splat(1) - exp2(splat(rate * before) * (splat(before) + distance))) *
                  (splat(1) - exp2(splat(rate * after) * (splat(after) - distance)));
      }
      store(weight, computed_ + i);
    }
    return computed_;
  }

 private:
  HWY_INLINE float to_first_drain(std::int32_t center) const {
    return static_cast<float>(center - blur_.begin) + blur_.drains[0];
  }
  HWY_INLINE float to_last_drain(std::int32_t center) const {
    return static_cast<float>(blur_.end - center) + blur_.drains[1];
  }
  HWY_INLINE bool is_drained(std::int32_t center) const {
    return has_drains_ &&
           std::min(to_first_drain(center), to_last_drain(center)) < static_cast<float>(blur_.reach);
  }
  HWY_INLINE Floats gaussian(std::int32_t first_offset) const {
    const Floats distance = to_floats(positions(first_offset));
    return exp2(distance * distance * splat(blur_.log_weight)) * splat(blur_.scale);
  }

  const packed::BlurParameters& blur_;
  bool has_drains_;
  bool has_table_;
  HWY_ALIGN float table_[kWindow + 2 * kTableMargin];
  HWY_ALIGN float computed_[kWindow];
};

/// Weighted taps that lie `stride` apart.
struct Taps {
  const float* values;
  std::ptrdiff_t stride;
  const float* weights;
  std::int32_t count;
  bool adds;  ///< To the sums of earlier taps.
  // From one output of a group to the next: in taps, and in floats.
  std::int32_t spacing = 0;
  std::ptrdiff_t output_stride = 0;
};

template <int kOutputs, int kVectors>
HWY_INLINE void sum_vectors(const Taps& taps, std::ptrdiff_t offset, float* sums) {
  Floats sum[kOutputs * kVectors];
  const auto place = [&](int i) {
    return sums + offset + i / kVectors * taps.output_stride + i % kVectors * kLanes;
  };
  HWY_UNROLL(16)
  for (int i = 0; i < kOutputs * kVectors; ++i) sum[i] = taps.adds ? load(place(i)) : zeros();
  const float* values = taps.values + offset;
  for (std::int32_t tap = 0; tap < taps.count; ++tap) {
    HWY_UNROLL(16)
    for (int i = 0; i < kOutputs * kVectors; ++i) {
      sum[i] = hn::MulAdd(splat(taps.weights[tap - i / kVectors * taps.spacing]),
                          hn::LoadU(FloatTag(), values + tap * taps.stride + i % kVectors * kLanes), sum[i]);
    }
  }
  HWY_UNROLL(16)
  for (int i = 0; i < kOutputs * kVectors; ++i) store(sum[i], place(i));
}

/// For `width` floats, rounded up to whole vectors.
template <int kOutputs>
HWY_INLINE void sum_taps(const Taps& taps, std::ptrdiff_t width, float* sums) {
  std::ptrdiff_t x = 0;
  for (; width - x > kStrip - kLanes; x += kStrip) sum_vectors<kOutputs, kStripVectors>(taps, x, sums);
  if (width - x > 2 * kLanes) {
    sum_vectors<kOutputs, 3>(taps, x, sums);
  } else if (width - x > kLanes) {
    sum_vectors<kOutputs, 2>(taps, x, sums);
  } else if (width > x) {
    sum_vectors<kOutputs, 1>(taps, x, sums);
  }
}

}  // namespace druse::cpu_filter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
