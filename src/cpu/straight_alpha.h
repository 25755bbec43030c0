#pragma once

#include <cstddef>
#include <cstdint>

namespace druse::cpu {

/// Divides alpha out of RGBA8 pixels. The two may be the same.
void copy_with_straight_alpha(const std::uint8_t* from, std::uint8_t* to, std::size_t pixel_count);

}  // namespace druse::cpu
