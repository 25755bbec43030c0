#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace druse {

/// Loading or an edit fails with ErrorCode::kLimit past any of these. Each counts a document and all that it
/// links to, and starts afresh for each edit. docs/limits.md says just what is counted.
struct LoadLimits {
  std::uint64_t bytes = 256U << 20U;           ///< Read from files and data URLs, after decompression.
  std::uint64_t entity_bytes = 64U << 20U;     ///< Text produced by replacing XML entities.
  std::uint64_t variable_bytes = 128U << 20U;  ///< Text produced by replacing CSS variables.
  /// Each copy that a `use`, marker, clip, mask or pattern makes counts again. Long lists, such as a
  /// gradient's stops, count as one element for every 64 items each time that they are worked on.
  std::uint64_t elements = 1'600'000;
  /// Depth of elements, through references too. Each level takes about 3 KiB of the loading thread's stack.
  std::uint64_t nesting = 1024;
  std::uint64_t segments = 16'000'000;  ///< Read from path data and lists of points.
  /// Cut ahead of drawing. Of a stroke with over 100,000, the GPU makes just those in view instead.
  std::uint64_t dashes = 5'000'000;
  std::uint64_t markers = 500'000;             ///< Vertices that get a marker.
  std::uint64_t selector_steps = 100'000'000;  ///< Tests of an element against part of a selector.
  std::uint64_t image_pixels = 1U << 27U;      ///< Decoded pixels.
};

/// For Druse's own layers, as is kLoadLimitFields.
struct LoadLimitField {
  std::string_view name;
  std::uint64_t LoadLimits::* member;
  std::string_view flag;
  std::string_view unit;  ///< What it counts, in the words of its error.
};

/// Every limit with its names, for command lines and bindings.
inline constexpr auto kLoadLimitFields = std::to_array<LoadLimitField>({
    {"bytes", &LoadLimits::bytes, "--max-bytes", "bytes, after decompression and with linked files"},
    {"entity_bytes", &LoadLimits::entity_bytes, "--max-entity-bytes", "bytes from XML entities"},
    {"variable_bytes", &LoadLimits::variable_bytes, "--max-variable-bytes", "bytes from CSS variables"},
    {"elements", &LoadLimits::elements, "--max-elements", "elements, counting copies and long lists"},
    {"nesting", &LoadLimits::nesting, "--max-nesting", "levels of nested elements and references"},
    {"segments", &LoadLimits::segments, "--max-segments", "path segments"},
    {"dashes", &LoadLimits::dashes, "--max-dashes", "dashes"},
    {"markers", &LoadLimits::markers, "--max-markers", "markers"},
    {"selector_steps", &LoadLimits::selector_steps, "--max-selector-steps",
     "steps of matching CSS selectors"},
    {"image_pixels", &LoadLimits::image_pixels, "--max-image-pixels", "pixels of images"},
});

}  // namespace druse
