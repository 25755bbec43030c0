#pragma once

#include <cstdint>
#include <span>

namespace druse {

/// Divides alpha out of premultiplied pixels in place, as Target::read() does in its copy. They have a byte
/// each for red, green, blue and alpha. The CPU back end never reads a target, so a host that shows straight
/// alpha can do this to each frame's damage.
void make_alpha_straight(std::span<std::uint8_t> pixels);

}  // namespace druse
