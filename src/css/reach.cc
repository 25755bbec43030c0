#include "css/reach.h"

#include <algorithm>

#include "css/ascii.h"

namespace druse::css {
namespace {

using Kind = SimpleSelector::Kind;

void widen(Reach& reach, Reach least) { reach = std::max(reach, least); }

}  // namespace

SheetReach::SheetReach(const Stylesheet& sheet) {
  for (const StyleRule& rule : sheet.rules()) {
    add(*rule.selectors, Reach::kSubtree);
    for (const Declaration& declaration : rule.declarations) {
      if (declaration.important) important_.insert(to_lower(declaration.name));
    }
  }
  seen_.clear();
}

void SheetReach::add(const SelectorList& selectors, Reach outer) {
  if (!seen_.emplace(&selectors, outer).second) return;
  for (const Selector& selector : selectors) {
    Reach reach = outer;
    for (std::size_t index = selector.compounds.size(); index-- > 0;) {
      const CompoundSelector& compound = selector.compounds[index];
      for (const SimpleSelector& test : compound.tests) add(test, reach);
      if (compound.combinator != Combinator::kNextSibling && compound.combinator != Combinator::kLaterSibling)
        continue;
      widen(reach, Reach::kSiblings);
      widen(structure_, reach);
    }
  }
}

void SheetReach::add(const SimpleSelector& test, Reach reach) {
  const auto watch = [&](std::initializer_list<std::string> keys) {
    for (const std::string& key : keys) widen(attributes_[key], reach);
  };
  switch (test.kind) {
    case Kind::kId: return widen(ids_[test.name], reach);
    case Kind::kClass: return widen(classes_[test.name], reach);
    case Kind::kAttribute: return watch({test.name, "xlink:" + test.name, "xml:" + test.name});
    case Kind::kLink: return watch({"href", "xlink:href"});
    case Kind::kLanguage: return watch({"lang", "xml:lang"});
    case Kind::kEmpty:
    case Kind::kHas: reach = structure_ = Reach::kDocument; break;
    case Kind::kNthChild:
    case Kind::kNthOfType:
      widen(reach, Reach::kSiblings);
      widen(structure_, reach);
      break;
    default: break;
  }
  if (test.arguments) add(*test.arguments, reach);
}

Reach SheetReach::of_attribute(std::string_view key, std::string_view before, std::string_view after) const {
  Reach reach = Reach::kNone;
  const auto look_up = [&](const ByName& table, std::string_view name) {
    if (const auto found = table.find(name); found != table.end()) widen(reach, found->second);
  };
  look_up(attributes_, key);
  for (std::string_view value : {before, after}) {
    if (key == "id") look_up(ids_, value);
    while (key == "class" && !value.empty()) look_up(classes_, take_word(value));
  }
  return reach;
}

}  // namespace druse::css
