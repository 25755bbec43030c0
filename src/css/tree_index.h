#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/allowance.h"
#include "css/element.h"
#include "css/keys.h"
#include "css/selector.h"

namespace druse::css {

/// An element's place among some of its siblings.
struct SiblingPosition {
  std::int64_t from_start = 0;  ///< Counts from 1. Zero for an element that is not counted.
  std::int64_t from_end = 0;
};

/// What selectors need to know of a whole tree: the positions of siblings, and where the elements are that
/// :has() looks for. Both are worked out on demand, and kept through the changes that it is told of.
class TreeIndex {
 public:
  using Elements = std::unordered_set<const Element*>;

  /// `relative_lists` are the arguments of :has(), and outlive it.
  explicit TreeIndex(std::span<const std::shared_ptr<const SelectorList>> relative_lists = {});

  /// Among all of its parent's children, or those of its type.
  SiblingPosition position(const Element& element, bool of_type, Allowance& steps);
  /// Elements of the tree of `any`, among which are all that match `subject`. Null if it does not know.
  const Elements* candidates(const CompoundSelector& subject, const Element& any, Allowance& steps);

  /// Call these just before and just after an attribute changes.
  void forget_attributes(const Element& element) { file(element, false); }
  void learn_attributes(const Element& element) { file(element, true); }
  /// Call these while `top` is in the tree: just before it leaves, and just after it has come.
  void forget_subtree(const Element& top);
  void learn_subtree(const Element& top);

 private:
  struct Ordinals {
    std::int64_t child = 0;
    std::int64_t of_type = 0;
  };
  struct ChildCounts {
    std::int64_t all = 0;
    std::unordered_map<std::string_view, std::int64_t> by_type;
  };

  void count(const Element& child, ChildCounts& counts);
  void file(const Element& element, bool present);

  /// By parent. The ordinals of its children hold as long as it is here.
  std::unordered_map<const Element*, ChildCounts> counts_;
  std::unordered_map<const Element*, Ordinals> ordinals_;
  KeyReader reader_;
  std::unordered_map<Key, Elements> by_key_;
  bool is_filed_ = false;
  std::vector<Key> keys_;
};

}  // namespace druse::css
