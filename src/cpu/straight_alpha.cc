#include "cpu/straight_alpha.h"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/straight_alpha.cc"
#include <hwy/foreach_target.h>

#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE void copy_vector(const std::uint8_t* from, std::uint8_t* to) {
  constexpr hn::Repartition<std::uint8_t, simd::WordTag> kChannels;
  Words pixels = hn::BitCast(kWord, hn::LoadU(kChannels, from));
  if (!hn::AllTrue(kWord, hn::Or(pixels == hn::Zero(kWord), pixels > hn::Set(kWord, 0xFEFFFFFFU)))) {
    const Ints alpha = hn::BitCast(kInt, hn::ShiftRight<24>(pixels));
    // The excess rounds halves up, on every processor.
    const Floats scale =
        hn::IfThenElseZero(hn::RebindMask(kFloat, alpha != ints(0)), splat(255.0001F) / to_floats(alpha));
    const auto channel = [&](Words shifted) HWY_ATTR {
      return hn::Min(rounded_product(to_floats(hn::BitCast(kInt, shifted) & ints(0xFF)), scale), ints(0xFF));
    };
    pixels = hn::BitCast(kWord, hn::Or3(channel(pixels), hn::ShiftLeft<8>(channel(hn::ShiftRight<8>(pixels))),
                                        hn::ShiftLeft<16>(channel(hn::ShiftRight<16>(pixels))))) |
             (pixels & hn::Set(kWord, 0xFF000000U));
  }
  hn::StoreU(hn::BitCast(kChannels, pixels), kChannels, to);
}

}  // namespace

void copy_pixels(const std::uint8_t* from, std::uint8_t* to, std::size_t pixel_count) {
  std::size_t done = 0;
  for (; done + kLanes <= pixel_count; done += kLanes) copy_vector(from + 4 * done, to + 4 * done);
  std::array<std::uint8_t, 4UZ * kLanes> rest = {};
  std::memcpy(rest.data(), from + 4 * done, 4 * (pixel_count - done));
  copy_vector(rest.data(), rest.data());
  std::memcpy(to + 4 * done, rest.data(), 4 * (pixel_count - done));
}

}  // namespace druse::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace druse::cpu {

HWY_EXPORT(copy_pixels);

void copy_with_straight_alpha(const std::uint8_t* from, std::uint8_t* to, std::size_t pixel_count) {
  HWY_DYNAMIC_DISPATCH(copy_pixels)(from, to, pixel_count);
}

}  // namespace druse::cpu
#endif
