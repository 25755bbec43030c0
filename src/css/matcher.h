#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/allowance.h"
#include "css/element.h"
#include "css/selector.h"

namespace druse::css {

/// Reading this much of an attribute is a step of matching.
inline constexpr std::size_t kBytesPerStep = 32;

/// Tests elements against selectors. It remembers sibling positions and :has() results, so that a long
/// run of siblings costs linear time. Make a new one when the document or the selectors change.
class Matcher {
 public:
  /// `steps` outlives it. Once they are exhausted, nothing matches any more.
  explicit Matcher(Allowance& steps) : steps_(&steps) {}

  /// Until the next call, selectors see nothing above or beside `root`. Null is the whole document.
  void set_tree_root(const Element* root) { tree_root_ = root; }
  bool matches(const Selector& selector, const Element& element);
  bool matches_any(const SelectorList& selectors, const Element& element);

 private:
  /// How far a failure rules out other candidates, which keeps backtracking polynomial.
  enum class Outcome : std::uint8_t { kMatches, kFailsHere, kFailsForSiblings, kFailsForAncestors };

  /// An element, and the part of a selector and the tree that something was worked out for.
  struct Key {
    const Element* element;
    const void* part;
    const Element* tree_root;

    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const noexcept {
      const std::hash<const void*> hash;
      return (hash(key.element) * 31 + hash(key.part)) * 31 + hash(key.tree_root);
    }
  };
  struct Position {
    std::int64_t from_start = 0;  ///< Counts from 1. Zero for an element that is not counted.
    std::int64_t from_end = 0;
  };

  const Element* parent(const Element& of) const { return &of != tree_root_ ? of.parent() : nullptr; }
  const Element* previous(const Element& of) const {
    return &of != tree_root_ ? of.previous_sibling() : nullptr;
  }
  const Element* next(const Element& of) const { return &of != tree_root_ ? of.next_sibling() : nullptr; }
  const Element* first_sibling(const Element& of) const {
    return parent(of) != nullptr ? of.parent()->first_child() : &of;
  }

  /// The attribute, paid for by its length.
  std::optional<std::string_view> read(const Element& element, std::string_view key);
  Outcome match(const Selector& selector, std::size_t index, const Element& element);
  Outcome match_earlier_sibling(const Selector& selector, std::size_t index, const Element& element);
  bool attribute_passes(const SimpleSelector& test, const Element& element);
  bool language_passes(std::string_view ranges, const Element& element);
  bool passes(const SimpleSelector& test, const Element& element);
  bool has(const SimpleSelector& test, const Element& element);
  bool has_relative(const Selector& selector, const Element& element);
  bool subtree_matches(const Selector& selector, const Element& top);
  Position position(const SimpleSelector& test, const Element& element);

  Allowance* steps_;
  int depth_ = 0;
  const Element* tree_root_ = nullptr;
  const Element* anchor_ = nullptr;
  std::unordered_map<Key, Position, KeyHash> positions_;
  std::unordered_map<Key, bool, KeyHash> has_results_;
  /// By parent: the position of the first child that matches the left side of a `~`, or 0.
  std::unordered_map<Key, std::int64_t, KeyHash> first_matches_;
};

}  // namespace druse::css
