#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "gpu/binding.h"

namespace druse::gpu {

/// One variant of a built-in shader, as the build has linked it: see src/shaders/README.md.
/// All that it points to is static.
struct ShaderSource {
  std::string_view text;
  /// The layout of each bind group, in the order of the bindings' numbers.
  std::array<std::span<const slot::Entry>, 2> groups;
  /// All zero unless it is a compute shader.
  std::array<std::uint32_t, 3> workgroup_size;

  /// How many workgroups it takes to have this many threads along an axis.
  constexpr std::uint32_t workgroups_for(std::uint32_t threads, std::size_t axis = 0) const {
    return (threads + workgroup_size[axis] - 1) / workgroup_size[axis];
  }
};

}  // namespace druse::gpu
