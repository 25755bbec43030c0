#include "image/wasm/deflate_block.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "image/wasm/huffman.h"

namespace druse::image {
namespace {

constexpr std::uint32_t kEndOfBlock = 256;
constexpr std::uint32_t kFirstLengthSymbol = 257;
constexpr std::uint32_t kLiteralAndLengthSymbols = 286;
constexpr std::uint32_t kDistanceSymbols = 30;
constexpr unsigned kLongestCodeBits = 15;

/// Of both alphabets, the distances' last, as the header lists them.
template <typename T>
using BySymbol = std::array<T, kLiteralAndLengthSymbols + kDistanceSymbols>;

struct Symbol {
  std::uint32_t index;
  std::uint32_t extra_bits;
  std::uint32_t extra;
};

/// Lengths and distances are both coded as floating-point numbers, with the rest of their bits after them.
Symbol symbol_of(std::uint32_t first, std::uint32_t value, std::uint32_t mantissa_bits) {
  const std::uint32_t extra_bits = std::bit_width((value >> mantissa_bits) | 1U) - 1;
  return {first + (extra_bits << mantissa_bits) + (value >> extra_bits), extra_bits,
          value & ((1U << extra_bits) - 1)};
}

Symbol length_symbol(std::uint32_t length) {
  if (length == kLongestMatch) return {kLiteralAndLengthSymbols - 1, 0, 0};
  return symbol_of(kFirstLengthSymbol, length - 3, 2);
}

Symbol distance_symbol(std::uint32_t distance) {
  return symbol_of(kLiteralAndLengthSymbols, distance - 1, 1);
}

/// It stores eight bytes at a time, so it needs that many after the end.
class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* start) : next_(start) {}

  /// Up to 56 bits fit between flushes.
  void put(std::uint32_t bits, std::uint32_t count) {
    waiting_ |= std::uint64_t{bits} << count_;
    count_ += count;
  }
  void put(HuffmanCode code) { put(code.bits, code.length); }

  void flush() {
    std::memcpy(next_, &waiting_, sizeof(waiting_));
    next_ += count_ / 8;
    waiting_ >>= count_ & ~7U;
    count_ %= 8;
  }
  void align() {
    put(0, -count_ % 8);
    flush();
  }
  const std::uint8_t* end() const { return next_; }

 private:
  std::uint8_t* next_;
  std::uint64_t waiting_ = 0;
  std::uint32_t count_ = 0;
};

/// Calls `literals(bytes)` and `match(length, distance)` in the order of the stream.
template <typename Literals, typename Match>
[[gnu::always_inline]] inline void walk(Bytes input, std::span<const Sequence> sequences,
                                        const Literals& literals, const Match& match) {
  for (const Sequence& sequence : sequences) {
    literals(input.first(sequence.literals));
    match(length_symbol(sequence.length), distance_symbol(sequence.distance));
    input = input.subspan(sequence.literals + sequence.length);
  }
  literals(input);
}

/// The lengths are not run-length coded, which would save a few dozen bytes.
BitWriter write_header(std::uint8_t* start, const BySymbol<HuffmanCode>& codes, bool is_last) {
  constexpr std::array<std::uint8_t, 19> kOrder = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                   11, 4,  12, 3, 13, 2, 14, 1, 15};
  constexpr std::uint32_t kOwnCodes = 2;
  constexpr unsigned kLongestLengthCodeBits = 7;
  std::array<std::uint32_t, kOrder.size()> counts = {};
  for (const HuffmanCode code : codes) ++counts[code.length];
  std::array<HuffmanCode, kOrder.size()> length_codes;
  build_huffman_codes(counts, kLongestLengthCodeBits, length_codes);

  BitWriter writer(start);
  writer.put(is_last ? 1 : 0, 1);
  writer.put(kOwnCodes, 2);
  writer.put(kLiteralAndLengthSymbols - kFirstLengthSymbol, 5);
  writer.put(kDistanceSymbols - 1, 5);
  writer.put(kOrder.size() - 4, 4);
  for (const std::uint8_t length : kOrder) {
    writer.put(length_codes[length].length, 3);
    writer.flush();
  }
  for (const HuffmanCode code : codes) {
    writer.put(length_codes[code.length]);
    writer.flush();
  }
  return writer;
}

}  // namespace

std::vector<std::uint8_t> encode_block(Bytes input, std::span<const Sequence> sequences, bool is_last) {
  BySymbol<std::uint32_t> counts = {};
  counts[kEndOfBlock] = 1;
  std::size_t bits = 0;
  walk(
      input, sequences,
      [&](Bytes literals) {
        for (const std::uint8_t literal : literals) ++counts[literal];
      },
      [&](Symbol length, Symbol distance) {
        ++counts[length.index];
        ++counts[distance.index];
        bits += length.extra_bits + distance.extra_bits;
      });

  BySymbol<HuffmanCode> codes;
  build_huffman_codes(std::span(counts).first(kLiteralAndLengthSymbols), kLongestCodeBits,
                      std::span(codes).first(kLiteralAndLengthSymbols));
  build_huffman_codes(std::span(counts).last(kDistanceSymbols), kLongestCodeBits,
                      std::span(codes).last(kDistanceSymbols));
  for (std::size_t symbol = 0; symbol < codes.size(); ++symbol) bits += counts[symbol] * codes[symbol].length;

  // A byte for each symbol is room for the header, the ending and the writer's last store.
  std::vector<std::uint8_t> block(bits / 8 + codes.size());
  BitWriter writer = write_header(block.data(), codes, is_last);
  walk(
      input, sequences,
      [&](Bytes literals) {
        for (const std::uint8_t literal : literals) {
          writer.put(codes[literal]);
          writer.flush();
        }
      },
      [&](Symbol length, Symbol distance) {
        writer.put(codes[length.index]);
        writer.put(length.extra, length.extra_bits);
        writer.put(codes[distance.index]);
        writer.put(distance.extra, distance.extra_bits);
        writer.flush();
      });
  writer.put(codes[kEndOfBlock]);
  if (!is_last) {
    // An empty stored block ends on a byte boundary.
    writer.put(0, 3);
    writer.align();
    writer.put(0xFFFF0000, 32);
  }
  writer.align();
  block.resize(static_cast<std::size_t>(writer.end() - block.data()));
  return block;
}

}  // namespace druse::image
