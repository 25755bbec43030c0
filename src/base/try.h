#pragma once

#include <expected>
#include <utility>

/// Returns the error of a Result or Status from the calling function. One that has a name is left whole.
#define DRUSE_TRY(...)                                                                  \
  do {                                                                                  \
    if (auto&& druse_tried = (__VA_ARGS__); !druse_tried) {                             \
      return std::unexpected(std::forward<decltype(druse_tried)>(druse_tried).error()); \
    }                                                                                   \
  } while (false)
