#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace druse {

/// Rows of premultiplied sRGB in someone else's memory, with a byte each for red, green, blue and alpha.
struct Pixels {
  std::uint8_t* data = nullptr;
  std::uint32_t width_px = 0;
  std::uint32_t height_px = 0;
  std::size_t row_bytes = 0;

  std::uint8_t* at(std::size_t x, std::size_t y) const { return data + y * row_bytes + x * 4; }
};

struct FreeMemory {
  void operator()(void* memory) const { std::free(memory); }
};
using PixelBuffer = std::unique_ptr<std::uint8_t, FreeMemory>;

/// Zeroed, or null. Pages of a large one that are never written cost nothing.
inline PixelBuffer allocate_pixels(std::size_t bytes) {
  return PixelBuffer(static_cast<std::uint8_t*>(std::calloc(bytes, 1)));
}

}  // namespace druse
