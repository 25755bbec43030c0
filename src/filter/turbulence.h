#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "filter/expression.h"
#include "filter/quads.h"

namespace druse::filter {

/// Later octaves together add less than a tenth of an 8-bit level.
inline constexpr std::uint32_t kMostOctaves = 12;

/// The noise lattices that a plan holds, one for each seed.
class Lattices {
 public:
  void clear() { positions_.clear(); }
  /// Where the seed's lattice starts. The first call for a seed appends it.
  std::uint32_t find_or_add(std::int32_t seed, Quads& quads);

 private:
  std::vector<std::pair<std::int32_t, std::uint32_t>> positions_;
};

/// Appends the parameters of turbulence.wgsl.
void add_turbulence(const op::Turbulence& operation, const FilterSpace& space, const PixelRect& area,
                    std::uint32_t lattice, Quads& quads);

}  // namespace druse::filter
