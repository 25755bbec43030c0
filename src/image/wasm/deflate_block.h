#pragma once

// A block of deflate's with Huffman codes of its own: https://www.rfc-editor.org/rfc/rfc1951#section-3.2.7

#include <cstdint>
#include <span>
#include <vector>

#include "base/bytes.h"

namespace druse::image {

inline constexpr std::size_t kLongestMatch = 258;
inline constexpr std::size_t kFarthestMatch = 32768;

/// Bytes that are written as they are, and then bytes that repeat earlier ones.
struct Sequence {
  std::uint32_t literals;
  std::uint16_t length;    ///< From 3 to kLongestMatch.
  std::uint16_t distance;  ///< From 1 to kFarthestMatch.
};

/// Encodes `input`, whose bytes after the last sequence are literals. It ends on a byte boundary.
std::vector<std::uint8_t> encode_block(Bytes input, std::span<const Sequence> sequences, bool is_last);

}  // namespace druse::image
