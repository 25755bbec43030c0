// Greedy LZ77 with one candidate for each hash, as in LZ4. Drawings are mostly long runs, which this crosses
// sixteen bytes at a time.
#include "image/png_deflate.h"

#include <wasm_simd128.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#include "image/wasm/deflate_block.h"

namespace druse::image {
namespace {

constexpr std::size_t kVectorBytes = 16;
constexpr std::size_t kPixelBytes = 4;

std::uint32_t sum_of_lanes(v128_t lanes) {
  return wasm_u32x4_extract_lane(lanes, 0) + wasm_u32x4_extract_lane(lanes, 1) +
         wasm_u32x4_extract_lane(lanes, 2) + wasm_u32x4_extract_lane(lanes, 3);
}

/// https://www.rfc-editor.org/rfc/rfc1950#section-8.2
std::uint32_t adler_of(Bytes bytes) {
  constexpr std::uint32_t kModulus = 65521;
  // The sum of each column of so many vectors fits a signed lane of 16 bits.
  constexpr std::size_t kRoundBytes = 128 * kVectorBytes;
  std::uint32_t low = 1;
  std::uint32_t high = 0;
  for (; bytes.size() >= kRoundBytes; bytes = bytes.subspan(kRoundBytes)) {
    v128_t left_columns = {};
    v128_t right_columns = {};
    v128_t so_far = {};
    v128_t running_sums = {};
    for (std::size_t at = 0; at < kRoundBytes; at += kVectorBytes) {
      const v128_t left = wasm_u16x8_load8x8(&bytes[at]);
      const v128_t right = wasm_u16x8_load8x8(&bytes[at + 8]);
      left_columns = wasm_i16x8_add(left_columns, left);
      right_columns = wasm_i16x8_add(right_columns, right);
      running_sums = wasm_i32x4_add(running_sums, so_far);
      so_far = wasm_i32x4_add(so_far, wasm_i32x4_extadd_pairwise_i16x8(wasm_i16x8_add(left, right)));
    }
    const v128_t within_vectors =
        wasm_i32x4_add(wasm_i32x4_dot_i16x8(left_columns, wasm_i16x8_const(16, 15, 14, 13, 12, 11, 10, 9)),
                       wasm_i32x4_dot_i16x8(right_columns, wasm_i16x8_const(8, 7, 6, 5, 4, 3, 2, 1)));
    high += low * kRoundBytes + sum_of_lanes(running_sums) * kVectorBytes + sum_of_lanes(within_vectors);
    high %= kModulus;
    low = (low + sum_of_lanes(so_far)) % kModulus;
  }
  return static_cast<std::uint32_t>(adler32_z(high << 16U | low, bytes.data(), bytes.size()));
}

std::uint32_t load_pixel(const std::uint8_t* bytes) {
  std::uint32_t pixel = 0;
  std::memcpy(&pixel, bytes, sizeof(pixel));
  return pixel;
}

/// The end of the bytes from `next` on that repeat those `distance` before. It is before `last` +
/// kVectorBytes.
const std::uint8_t* end_of_match(const std::uint8_t* next, std::size_t distance, const std::uint8_t* last) {
  for (; next <= last; next += kVectorBytes) {
    const std::uint32_t differing =
        wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(next), wasm_v128_load(next - distance))) ^ 0xFFFFU;
    if (differing != 0) return next + std::countr_zero(differing);
  }
  return next;
}

class GreedyDeflater final : public Deflater {
 public:
  Piece deflate(std::size_t size, bool is_last) override {
    const Bytes bytes = input().first(size);
    return {encode_block(bytes, find_matches(bytes), is_last), adler_of(bytes), size, is_last};
  }

 private:
  static constexpr unsigned kHashBits = 13;

  std::span<const Sequence> find_matches(Bytes bytes) {
    if (bytes.size() < kVectorBytes) return {};
    latest_.fill(0);
    Sequence* found = sequences_.data();
    const std::uint8_t* const start = bytes.data();
    const std::uint8_t* const last = start + bytes.size() - kVectorBytes;
    const std::uint8_t* unmatched = start;
    for (const std::uint8_t* next = start + kPixelBytes; next <= last;) {
      const std::uint32_t pixel = load_pixel(next);
      const auto offset = static_cast<std::uint32_t>(next - start);
      std::size_t distance = offset - std::exchange(latest_[pixel * 0x9E3779B1U >> (32 - kHashBits)], offset);
      if (load_pixel(next - kPixelBytes) == pixel) {
        distance = kPixelBytes;
      } else if (distance > kFarthestMatch || load_pixel(next - distance) != pixel) {
        // Steps grow where nothing matches, as in a photograph.
        next += 1 + (next - unmatched) / 32;
        continue;
      }
      auto left = static_cast<std::size_t>(end_of_match(next, distance, last) - next);
      for (; left >= kPixelBytes; unmatched = next) {
        const std::size_t length = std::min(left, kLongestMatch);
        *found++ = {static_cast<std::uint32_t>(next - unmatched), static_cast<std::uint16_t>(length),
                    static_cast<std::uint16_t>(distance)};
        next += length;
        left -= length;
      }
    }
    return {sequences_.data(), found};
  }

  std::array<std::uint32_t, 1U << kHashBits> latest_;  ///< Where four bytes with each hash last began.
  std::array<Sequence, kPieceBytes / kPixelBytes> sequences_;
};

}  // namespace

std::unique_ptr<Deflater> Deflater::create() {
  return std::unique_ptr<Deflater>(new (std::nothrow) GreedyDeflater);
}

std::uint32_t extended_crc(std::uint32_t before, Bytes bytes) {
  return static_cast<std::uint32_t>(crc32_z(before, bytes.data(), bytes.size()));
}

}  // namespace druse::image
