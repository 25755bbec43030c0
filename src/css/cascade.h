#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "css/element.h"
#include "css/matcher.h"
#include "css/stylesheet.h"

namespace druse::css {

/// Finds the declarations that apply to an element, in cascade order.
///
/// Each selector is filed under an id, class, attribute or type that its subject must have, and then under
/// an id or class that an ancestor must have, so an element meets only selectors that are likely to match.
/// It views `sheet`, and is stale once the sheet changes.
///
/// The user's rules count as the document's first, so that they can recolour presentation attributes;
/// with `!important` they beat everything.
class Cascade {
 public:
  /// `steps` outlives it. Once they are exhausted, results are incomplete.
  Cascade(const Stylesheet& sheet, Allowance& steps);

  /// Appends from the weakest to the strongest. `inline_style` is the element's `style` attribute.
  /// Selectors see nothing above or beside `tree_root`, if there is one.
  void collect(const Element& element, const Element* tree_root, std::span<const Declaration> inline_style,
               std::vector<const Declaration*>& declarations);
  /// Call after the document has changed.
  void restart() { matcher_ = Matcher(steps_); }

 private:
  struct Entry {
    const StyleRule* rule;
    const Selector* selector;
  };
  /// Indices into `entries_`.
  using Entries = std::vector<std::uint32_t>;
  template <typename T>
  using ByName = std::unordered_map<std::string_view, T>;
  struct Bucket {
    Entries anywhere;
    ByName<Entries> under_id;
    ByName<Entries> under_class;
  };

  Bucket& bucket_for(const CompoundSelector& subject);
  void gather(const Element& element);
  void gather_from(const Bucket& bucket, const Element& element);
  void append_important(bool from_user, std::vector<const Declaration*>& declarations) const;

  std::vector<Entry> entries_;  ///< In cascade order.
  ByName<Bucket> by_id_;
  ByName<Bucket> by_class_;
  ByName<Bucket> by_type_;
  ByName<ByName<Bucket>> by_attribute_;  ///< By name, then by exact value.
  Bucket universal_;
  Allowance& steps_;
  Matcher matcher_;
  Entries matched_;
  const StyleRule* first_rule_;
  Entries strongest_;  ///< For each rule, the last of its selectors that the latest element matched.
};

}  // namespace druse::css
