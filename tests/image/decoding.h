#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "base/file.h"
#include "druse/image.h"

namespace druse::decoding {

using Rgba = std::array<int, 4>;

struct Outcome {
  Image image;
  std::vector<Warning> warnings;

  Rgba at(std::size_t x, std::size_t y) const {
    const std::size_t first = (y * image.width + x) * 4;
    return {image.pixels.at(first), image.pixels.at(first + 1), image.pixels.at(first + 2),
            image.pixels.at(first + 3)};
  }
};

/// A file of make_images.py.
inline std::string file(const std::string& name) { return read_file(DRUSE_TEST_FILES "/" + name).value(); }

inline Outcome decoded(std::string_view bytes) {
  Outcome outcome;
  const Result<Image> image = decode_image(as_bytes(bytes), 1U << 24U, &outcome.warnings);
  EXPECT_TRUE(image) << image.error().message;
  outcome.image = image.value_or(Image());
  return outcome;
}

inline testing::AssertionResult near(Rgba found, Rgba wanted, int tolerance = 1) {
  for (std::size_t channel = 0; channel < 4; ++channel) {
    if (std::abs(found[channel] - wanted[channel]) > tolerance)
      return testing::AssertionFailure()
             << testing::PrintToString(found) << " is not " << testing::PrintToString(wanted);
  }
  return testing::AssertionSuccess();
}

}  // namespace druse::decoding
