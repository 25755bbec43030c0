#pragma once

#include <cstdint>
#include <span>

namespace druse::effects::graph {

/// Between numbers from 0 to 65,535 and IEEE 754 binary16 from 0 to 1, in place. Core WebGPU can filter no
/// texture of 16-bit integers.
void unorm_to_half(std::span<std::uint16_t> values);
void half_to_unorm(std::span<std::uint16_t> values);

}  // namespace druse::effects::graph
