#include "image/wasm/huffman.h"

#include <algorithm>
#include <array>
#include <vector>

namespace druse::image {
namespace {

/// A leaf is its count above its symbol, so that sorting leaves sorts by count.
constexpr unsigned kSymbolBits = 9;
constexpr std::uint32_t kSymbolMask = (1U << kSymbolBits) - 1;

/// Huffman's algorithm with two queues: van Leeuwen, 1976. Returns the depths of leaves whose weights rise.
std::vector<std::uint32_t> leaf_depths(std::vector<std::uint32_t> weights) {
  const std::size_t leaves = weights.size();
  std::vector<std::uint32_t> links(2 * leaves - 1);  // Each node's parent, and later its depth.
  std::size_t next_leaf = 0;
  std::size_t next_branch = leaves;
  while (weights.size() < links.size()) {
    std::uint32_t sum = 0;
    for (int child = 0; child < 2; ++child) {
      const bool is_leaf =
          next_leaf < leaves && (next_branch == weights.size() || weights[next_leaf] <= weights[next_branch]);
      const std::size_t lightest = is_leaf ? next_leaf++ : next_branch++;
      sum += weights[lightest];
      links[lightest] = static_cast<std::uint32_t>(weights.size());
    }
    weights.push_back(sum);
  }
  for (std::size_t node = links.size() - 1; node-- > 0;) links[node] = links[links[node]] + 1;
  links.resize(leaves);
  return links;
}

void assign_canonical_bits(std::span<HuffmanCode> codes) {
  std::array<std::uint32_t, 17> next = {};  // By length.
  for (const HuffmanCode code : codes) {
    if (code.length != 0) ++next[code.length + 1];
  }
  for (std::size_t length = 1; length < next.size(); ++length)
    next[length] = (next[length - 1] + next[length]) << 1U;
  for (HuffmanCode& code : codes) {
    if (code.length != 0)
      code.bits =
          static_cast<std::uint16_t>(__builtin_bitreverse32(next[code.length]++) >> (32U - code.length));
  }
}

}  // namespace

void build_huffman_codes(std::span<const std::uint32_t> counts, unsigned longest_bits,
                         std::span<HuffmanCode> codes) {
  std::vector<std::uint32_t> leaves;
  for (std::uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] != 0) leaves.push_back(counts[symbol] << kSymbolBits | symbol);
  }
  for (std::uint32_t symbol = 0; leaves.size() < 2; ++symbol) {
    if (counts[symbol] == 0) leaves.push_back(symbol);
  }
  std::ranges::sort(leaves);

  // Raising the least weight makes the tree shallower, and in the end balanced.
  std::vector<std::uint32_t> depths;
  for (std::uint32_t least = 1; depths.empty() || std::ranges::max(depths) > longest_bits; least *= 2) {
    std::vector<std::uint32_t> weights = leaves;
    for (std::uint32_t& weight : weights) weight = std::max(weight >> kSymbolBits, least);
    depths = leaf_depths(std::move(weights));
  }
  std::ranges::fill(codes, HuffmanCode());
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
    codes[leaves[leaf] & kSymbolMask].length = static_cast<std::uint16_t>(depths[leaf]);
  assign_canonical_bits(codes);
}

}  // namespace druse::image
