#pragma once

// Deflate's Huffman codes: https://www.rfc-editor.org/rfc/rfc1951#section-3.2.2

#include <cstdint>
#include <span>

namespace druse::image {

struct HuffmanCode {
  std::uint16_t bits = 0;  ///< The first to be written is the lowest.
  std::uint16_t length = 0;
};

/// Fills `codes` with a complete canonical code for symbols that occur `counts` times. Those that do not
/// occur get none, unless there would be fewer than two.
void build_huffman_codes(std::span<const std::uint32_t> counts, unsigned longest_bits,
                         std::span<HuffmanCode> codes);

}  // namespace druse::image
