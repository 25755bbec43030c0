#pragma once

// An image as back ends sample it: premultiplied, and followed by its mip levels down to one texel.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "druse/image.h"

namespace druse::display {

using Texel = std::array<std::uint8_t, 4>;

/// A side of the next level.
constexpr std::size_t halved(std::size_t size) { return (size + 1) / 2; }
std::size_t texels_with_mips(const Image& image);

/// Makes the first level.
void premultiply(const Image& image, std::span<Texel> level);
/// Makes the next level from one of this size, with a box filter.
void reduce(std::span<const Texel> level, std::size_t width, std::size_t height, std::span<Texel> next);

}  // namespace druse::display
