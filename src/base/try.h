#pragma once

#include <expected>
#include <utility>

/// Returns the error of a Result or Status from the calling function.
#define DRUSE_TRY(...)                                        \
  do {                                                        \
    if (auto&& druse_tried = (__VA_ARGS__); !druse_tried) {   \
      return std::unexpected(std::move(druse_tried.error())); \
    }                                                         \
  } while (false)
