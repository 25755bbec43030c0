#pragma once

#include <optional>
#include <string_view>

#include "druse/geometry.h"

namespace druse::svg {

/// A value of `preserveAspectRatio`.
struct AspectRatio {
  bool preserve = true;
  bool slice = false;
  Point alignment = {0.5, 0.5};  ///< 0 for "Min", 1 for "Max".

  /// Maps `content` into `viewport`.
  Transform fit(const Rect& content, const Rect& viewport) const;
};

std::optional<AspectRatio> parse_aspect_ratio(std::string_view text);
/// A negative size is invalid. A zero one is valid, and hides the content.
std::optional<Rect> parse_view_box(std::string_view text);

}  // namespace druse::svg
