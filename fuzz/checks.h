#pragma once

#include <cstdio>
#include <cstdlib>

#include "druse/document.h"

namespace druse::fuzz {

inline void require(bool holds, const char* claim) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "fuzz: it is not true that %s\n", claim));
  std::abort();
}

/// Limits so small that any slow input is a fault, the bundled font alone, and no files.
inline LoadOptions small_options() {
  static const auto kFonts = std::make_shared<Fonts>(FontOptions{.system_fonts = false});
  return {.fonts = kFonts,
          .external_files = false,
          .time_seconds = 0.5,
          .limits = {.bytes = 200'000,
                     .entity_bytes = 100'000,
                     .variable_bytes = 100'000,
                     .elements = 1000,
                     .nesting = 64,
                     .segments = 5000,
                     .dashes = 2000,
                     .markers = 200,
                     .selector_steps = 100'000,
                     .image_pixels = 100'000}};
}

}  // namespace druse::fuzz
