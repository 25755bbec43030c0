#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace druse {

using Bytes = std::span<const std::uint8_t>;

/// The unsigned number of `size` bytes at `offset`, or 0 when it lies past the end.
constexpr std::uint32_t read_number(Bytes bytes, std::size_t offset, std::size_t size,
                                    bool big_endian = true) {
  if (offset > bytes.size() || size > bytes.size() - offset) return 0;
  std::uint32_t number = 0;
  for (std::size_t index = 0; index < size; ++index) {
    number = (number << 8U) | bytes[offset + (big_endian ? index : size - 1 - index)];
  }
  return number;
}

/// As four bytes, the most significant first.
inline void append_number(std::vector<std::uint8_t>& bytes, std::uint32_t number) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes.push_back(static_cast<std::uint8_t>(number >> shift));
}

}  // namespace druse
