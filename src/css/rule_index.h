#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/allowance.h"
#include "css/keys.h"
#include "css/matcher.h"
#include "css/style_rule.h"

namespace druse::css {

/// Finds the few selectors that an element is likely to match.
///
/// A selector is filed under the rarest key that its subject must have: an id, class, type, attribute, value
/// or position. Within that it is filed under the rarest other key that the subject, the sibling before it
/// or an ancestor must have.
class RuleIndex {
 public:
  /// Whose key it is. An element counts among its own ancestors.
  enum class Relation : std::uint8_t { kSelf, kPrevious, kAncestor, kOther };
  /// A key that a selector could be filed under.
  struct Clue {
    enum class Kind : std::uint8_t { kName, kValue, kPosition, kScopeRoot };

    Relation relation;
    Kind kind;
    Key key;
    const SimpleSelector* test = nullptr;
  };

  /// What `selectors` point to outlives it.
  explicit RuleIndex(std::span<const RuleSelector> selectors);

  /// Appends indices into `selectors`, in no order and perhaps with repeats.
  void find(const Element& element, Matcher& matcher, Allowance& steps, std::vector<std::uint32_t>& found);

 private:
  static constexpr std::size_t kRelations = 3;

  struct Bucket {
    std::vector<std::uint32_t> selectors;
    std::array<bool, kRelations> has_inner = {};  ///< Whether more are filed under keys of that relation.
  };
  /// The kinds of keys that are in use for one relation.
  struct Source {
    KeyReader reader;
    std::vector<const SimpleSelector*> positions;  ///< One test for each way of counting.
    std::unordered_set<Key> ways;
    bool has_scope_roots = false;
    std::vector<Key> keys;  ///< Of the latest element.

    void want(const Clue& clue);
    void read(const Element& element, Matcher& matcher, Allowance& steps);
  };

  std::unordered_map<Key, Bucket> buckets_;
  std::array<Source, kRelations> sources_;
};

}  // namespace druse::css
