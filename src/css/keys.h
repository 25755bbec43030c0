#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/allowance.h"
#include "css/element.h"
#include "css/selector.h"

namespace druse::css {

/// The hash of something that an element may have, such as a class. Indexes use keys to rule out
/// candidates, and test the others, so a collision costs only time.
using Key = std::uint64_t;

constexpr Key combine(Key key, std::uint64_t part) {
  const Key mixed = (key ^ (key >> 29U)) * 0x9E3779B97F4A7C15U;
  return (mixed ^ (mixed >> 32U)) + part;
}

/// The key that an element has if it passes a test of its type, id or class, or has the test's attribute.
std::optional<Key> name_key(const SimpleSelector& test);
/// The key that an element has if its attribute passes the test's comparison.
std::optional<Key> value_key(const SimpleSelector& test);

/// Lists the keys of elements. It reads only the kinds that it has been told to want.
class KeyReader {
 public:
  /// Each `test` has such a key, and outlives the reader.
  void want_name(const SimpleSelector& test);
  void want_value(const SimpleSelector& test);
  void read(const Element& element, Allowance& steps, std::vector<Key>& keys) const;

 private:
  /// A comparison, and the length of the part that it compares.
  using Comparisons = std::set<std::pair<char, std::size_t>>;

  bool types_ = false;
  bool ids_ = false;
  bool classes_ = false;
  std::unordered_map<std::string_view, Comparisons> attributes_;
};

}  // namespace druse::css
