// The vectors that all the kernels use. A lane of 32 bits is a pixel, so a block of 128 bits is a row of a
// tile, whatever the width of the vector.

#if defined(DRUSE_CPU_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DRUSE_CPU_VECTORS_INL_H
#undef DRUSE_CPU_VECTORS_INL_H
#else
#define DRUSE_CPU_VECTORS_INL_H
#endif

#include "cpu/block.h"
#include "cpu_filter/color-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = druse::simd::HWY_NAMESPACE;
using simd::Floats;
using simd::Ints;
using simd::kLanes;
using simd::splat;
using simd::Words;

inline constexpr simd::FloatTag kFloat;
inline constexpr simd::IntTag kInt;
inline constexpr simd::WordTag kWord;
inline constexpr hn::Repartition<std::int16_t, simd::IntTag> kShort;
inline constexpr hn::Repartition<std::uint16_t, simd::IntTag> kHalf;
inline constexpr hn::Repartition<std::int8_t, simd::IntTag> kByte;
/// As many lanes as there are pixels.
inline constexpr hn::Rebind<std::uint16_t, simd::IntTag> kNarrow;
using Shorts = hn::Vec<decltype(kShort)>;
using Bytes = hn::Vec<decltype(kByte)>;

static_assert(kLanes >= kTileSide && kLanes <= kTilePixels);

HWY_INLINE Ints ints(std::int32_t value) { return hn::Set(kInt, value); }
HWY_INLINE Floats clamp(Floats value, Floats low, Floats high) { return hn::Min(hn::Max(value, low), high); }
HWY_INLINE Floats to_floats(Ints values) { return hn::ConvertTo(kFloat, values); }
/// For values that are known to fit.
HWY_INLINE Ints truncated(Floats values) { return hn::ConvertInRangeTo(kInt, values); }
/// For values below 2^22: floats of 1.5 times 2^23 are whole numbers, so the sum rounds.
HWY_INLINE Ints rounded_product(Floats a, Floats b) {
  return hn::BitCast(kInt, hn::MulAdd(a, b, splat(0x1.8p23F))) - hn::BitCast(kInt, splat(0x1.8p23F));
}

/// Of the pixels of a tile from `first` on.
HWY_INLINE Floats columns_in_tile() { return to_floats(hn::Iota(kInt, 0) & ints(kTileSide - 1)); }
HWY_INLINE Floats rows_in_tile(int first) { return to_floats(hn::ShiftRight<2>(hn::Iota(kInt, first))); }

/// Divides alpha out of RGBA8 pixels.
HWY_INLINE Words with_straight_alpha(Words pixels) {
  if (hn::AllTrue(kWord, hn::Or(pixels == hn::Zero(kWord), pixels > hn::Set(kWord, 0xFEFFFFFFU))))
    return pixels;
  const Ints alpha = hn::BitCast(kInt, hn::ShiftRight<24>(pixels));
  // The excess rounds halves up, on every processor.
  const Floats scale =
      hn::IfThenElseZero(hn::RebindMask(kFloat, alpha != ints(0)), splat(255.0001F) / to_floats(alpha));
  const auto channel = [&](Words shifted) HWY_ATTR {
    return hn::Min(rounded_product(to_floats(hn::BitCast(kInt, shifted) & ints(0xFF)), scale), ints(0xFF));
  };
  return hn::BitCast(kWord, hn::Or3(channel(pixels), hn::ShiftLeft<8>(channel(hn::ShiftRight<8>(pixels))),
                                    hn::ShiftLeft<16>(channel(hn::ShiftRight<16>(pixels))))) |
         (pixels & hn::Set(kWord, 0xFF000000U));
}

/// Four pixels from each of as many rows as the vector holds.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_rows(Tag tag, const std::uint8_t* first, std::size_t row_bytes) {
  if constexpr (hn::MaxLanes(Tag()) == kTileSide) {
    return hn::BitCast(tag, hn::LoadU(hn::Repartition<std::uint8_t, Tag>(), first));
  } else {
    constexpr hn::Half<Tag> kLower;
    return hn::Combine(tag,
                       load_rows(kLower, first + hn::MaxLanes(kLower) / kTileSide * row_bytes, row_bytes),
                       load_rows(kLower, first, row_bytes));
  }
}

template <class Tag>
HWY_INLINE void store_rows(hn::Vec<Tag> pixels, Tag /*tag*/, std::uint8_t* first, std::size_t row_bytes) {
  if constexpr (hn::MaxLanes(Tag()) == kTileSide) {
    constexpr hn::Repartition<std::uint8_t, Tag> kRow;
    hn::StoreU(hn::BitCast(kRow, pixels), kRow, first);
  } else {
    constexpr hn::Half<Tag> kLower;
    store_rows(hn::LowerHalf(kLower, pixels), kLower, first, row_bytes);
    store_rows(hn::UpperHalf(kLower, pixels), kLower, first + hn::MaxLanes(kLower) / kTileSide * row_bytes,
               row_bytes);
  }
}

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
