#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace druse {

/// A count as a size in memory. Where it does not fit in 32 bits it becomes one that no allocation can have,
/// and not a small one that the writes would overrun. Padding can still be added to that.
constexpr std::size_t saturated_size(std::uint64_t count) {
  return static_cast<std::size_t>(std::min<std::uint64_t>(count, SIZE_MAX - UINT16_MAX));
}

/// Of four bytes a pixel.
constexpr std::size_t rgba8_bytes(std::uint32_t width_px, std::uint32_t height_px) {
  return saturated_size(std::min<std::uint64_t>(std::uint64_t{width_px} * height_px, UINT64_MAX / 4) * 4);
}

}  // namespace druse
