#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace druse::css {

struct Selector;
using SelectorList = std::vector<Selector>;

/// One test of an element. Pseudo-classes that are shorthands become the general ones.
struct SimpleSelector {
  enum class Kind : std::uint8_t {
    kType,
    kNamespace,
    kId,
    kClass,
    kAttribute,
    kRoot,
    kEmpty,
    kLink,
    kLanguage,
    kIs,
    kNot,
    kHas,
    kNthChild,
    kNthOfType,
    kAnchor,  ///< The element whose :has() is being tested.
    kNever,   ///< States that a picture is never in, such as :hover, and pseudo-elements.
  };

  Kind kind = Kind::kNever;
  std::string name = {};

  char comparison = 0;  ///< The first character of an attribute's operator, or 0 to test presence.
  bool ignores_case = false;
  bool any_namespace = false;
  std::string value = {};

  /// The positions step * n + offset.
  std::int64_t step = 0;
  std::int64_t offset = 1;
  bool from_end = false;

  std::shared_ptr<const SelectorList> arguments = nullptr;
};

enum class Combinator : std::uint8_t { kDescendant, kChild, kNextSibling, kLaterSibling };

struct CompoundSelector {
  Combinator combinator = Combinator::kDescendant;  ///< Joins it to the compound on its left.
  std::vector<SimpleSelector> tests = {};
};

/// Ids, then classes, then types, in fields that compare as one number.
using Specificity = std::uint64_t;

struct Selector {
  std::vector<CompoundSelector> compounds;  ///< From left to right; never empty.
  Specificity specificity = 0;
};

/// From the prefixes of `@namespace` rules to their URIs. The default namespace has an empty prefix.
using Namespaces = std::map<std::string, std::string, std::less<>>;

/// Parses Selectors 4. Nothing if any selector is invalid. `parent` is that of a nested rule.
std::optional<SelectorList> parse_selectors(std::string_view text, const Namespaces& namespaces = {},
                                            const std::shared_ptr<const SelectorList>& parent = nullptr);

}  // namespace druse::css
