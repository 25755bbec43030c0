#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "druse/image.h"
#include "svg/context.h"

namespace druse::svg {

struct SourceFile;

/// What an `image` or `feImage` links to. Exactly one of the two is set.
/// https://www.w3.org/TR/SVG2/embedded.html#ImageElement
struct DecodedImage {
  std::shared_ptr<const Image> raster = nullptr;
  const SourceFile* vector = nullptr;  ///< Owned by the Converter.
  std::vector<Warning> warnings = {};  ///< Each finishes a sentence about the link.
};

/// Each linked image, or the reason that it cannot be shown.
struct ImageCache {
  /// Drops the failures, and the raster images that no paint holds.
  void collect_garbage();
  void forget_failures();

  std::unordered_map<std::string, Result<DecodedImage>> by_source;  ///< By data URL or real path.
  /// Points into `by_source`, and saves hashing a long URL again.
  std::unordered_map<const Element*, const Result<DecodedImage>*> by_element;
  std::size_t kept_count = 0;  ///< By the last collection.
};

struct NaturalSize {
  Size size;
  bool is_vector = false;
  bool is_ratio_only = false;  ///< An SVG file that has a viewBox and states no size.
};

/// The size of the image at `url`, for laying it out before it is shown. Warns and gives nothing if it cannot
/// be shown.
std::optional<NaturalSize> natural_size(const Context& context, std::string_view url);
/// Shows the raster or SVG image at `url` under `context.parent`, fitted by the element's
/// `preserveAspectRatio` into the box at `origin`. A missing side follows from the image's own size.
/// Warns and gives an empty Node if it cannot. Each image is decoded once, however often it is shown.
Node add_image(const Context& context, std::string_view url, Point origin, std::optional<double> width,
               std::optional<double> height);
Node convert_image(const Context& context);

}  // namespace druse::svg
