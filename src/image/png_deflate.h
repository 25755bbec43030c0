#pragma once

// What PNG's writer needs of a compressor. native/ has ISA-L's. That is assembly, so wasm/ has its own.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/bytes.h"

namespace druse::image {

inline constexpr std::size_t kPieceBytes = 512U << 10U;

/// A part of a deflate stream that refers to no other, and ends on a byte boundary.
struct Piece {
  std::vector<std::uint8_t> deflated;  ///< Empty if there was no memory.
  std::uint32_t adler = 1;
  std::size_t size = 0;
  bool is_last = false;
};

/// One thread's working memory.
class Deflater {
 public:
  /// Null if there is no memory. It is not zeroed, so a small picture touches few of its pages.
  static std::unique_ptr<Deflater> create();
  virtual ~Deflater() = default;

  std::span<std::uint8_t> input() { return input_; }
  /// Of the first `size` bytes of input().
  virtual Piece deflate(std::size_t size, bool is_last) = 0;

 private:
  std::array<std::uint8_t, kPieceBytes> input_;
};

/// The CRC-32 of the bytes whose CRC-32 is `before`, followed by `bytes`.
std::uint32_t extended_crc(std::uint32_t before, Bytes bytes);

}  // namespace druse::image
