#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "css/stylesheet.h"

namespace druse::css {

/// Which elements may match other rules once one element has changed.
enum class Reach : std::uint8_t {
  kNone,
  kSubtree,   ///< The element and its descendants.
  kSiblings,  ///< All that its parent holds.
  kDocument,
};

/// What a style sheet's selectors look at. It errs towards too far.
class SheetReach {
 public:
  explicit SheetReach(const Stylesheet& sheet);

  /// For an attribute, named by its attribute_key(), that goes from one value to another.
  Reach of_attribute(std::string_view key, std::string_view before, std::string_view after) const;
  /// For an element that is inserted or removed.
  Reach of_structure() const { return structure_; }
  /// Whether any rule holds an important declaration of this property.
  bool has_important(std::string_view property) const { return important_.contains(property); }

 private:
  using ByName = std::map<std::string, Reach, std::less<>>;

  void add(const SelectorList& selectors, Reach outer);
  void add(const SimpleSelector& test, Reach reach);

  ByName attributes_;
  ByName classes_;
  ByName ids_;
  Reach structure_ = Reach::kNone;
  std::set<std::string, std::less<>> important_;
  std::set<std::pair<const SelectorList*, Reach>> seen_;  ///< Nested rules share their parents' lists.
};

}  // namespace druse::css
