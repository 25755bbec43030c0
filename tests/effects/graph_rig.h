#pragma once

#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "cpu_filter/filter_pictures.h"
#include "druse/effects.h"

namespace druse::effects {

using test::Pixel;

inline constexpr std::uint32_t kSide = 16;

template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <typename T>
std::string message_of(const Result<T>& result) {
  return result ? "no error" : result.error().message;
}

inline Image flat_image(const Pixel& color, std::uint32_t side = kSide) {
  Image image = {side, side};
  for (std::uint32_t i = 0; i < side * side; ++i)
    image.pixels.insert(image.pixels.end(), color.begin(), color.end());
  return image;
}

inline Pixel pixel_of(const Image& image, std::uint32_t x = kSide / 2, std::uint32_t y = kSide / 2) {
  const std::uint8_t* pixel = &image.pixels[(y * image.width + x) * 4];
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

/// Renders a frame, and returns the middle pixel.
inline Pixel next_pixel(Graph& graph, const FrameOptions& options = {}) {
  must(graph.render(options));
  return pixel_of(must(graph.read()));
}

}  // namespace druse::effects
