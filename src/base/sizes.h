#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace druse {

/// A count as a size in memory. Where it does not fit in 32 bits it becomes one that no allocation can have,
/// and not a small one that the writes would overrun.
constexpr std::size_t saturated_size(std::uint64_t count) {
  return static_cast<std::size_t>(std::min<std::uint64_t>(count, SIZE_MAX));
}

}  // namespace druse
