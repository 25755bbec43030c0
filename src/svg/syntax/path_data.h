#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "druse/path.h"

namespace druse::svg {

/// A path as far as its text is valid.
struct ParsedPath {
  Path path;
  std::string_view error = {};  ///< The text from where it stops being valid. Empty if all is.
  /// Ascending indices of the steps that end inside an arc. An arc may take several, but has one vertex.
  std::vector<std::size_t> inner_steps = {};
};

/// Both stop early, with no error, once the path has more than `max_segments`.
ParsedPath parse_path_data(std::string_view text, std::size_t max_segments = SIZE_MAX);
/// The `points` of a polyline or polygon, as an open path.
ParsedPath parse_points(std::string_view text, std::size_t max_segments = SIZE_MAX);

}  // namespace druse::svg
