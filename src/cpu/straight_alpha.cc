#include "cpu/straight_alpha.h"

#include <array>
#include <cstring>

#include "druse/straight_alpha.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/straight_alpha.cc"
#include <hwy/foreach_target.h>

#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace druse::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE void copy_vector(const std::uint8_t* from, std::uint8_t* to) {
  constexpr hn::Repartition<std::uint8_t, simd::WordTag> kChannels;
  const Words pixels = with_straight_alpha(hn::BitCast(kWord, hn::LoadU(kChannels, from)));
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

void druse::make_alpha_straight(std::span<std::uint8_t> pixels) {
  cpu::copy_with_straight_alpha(pixels.data(), pixels.data(), pixels.size() / 4);
}
#endif
