#include "css/pseudo_elements.h"

#include <algorithm>

#include "css/ascii.h"

namespace druse::css {
namespace {

bool sets_content(const Declaration& declaration) {
  return equals_ignoring_case(declaration.name, "content") &&
         !Reader(declaration.value).take_keyword("none normal");
}

/// A clearfix has no text, and no property that paints or takes room.
bool is_part_of_clearfix(const Declaration& declaration) {
  if (!equals_ignoring_case(declaration.name, "content"))
    return Reader(declaration.name).take_keyword("display|clear");
  const Token text = Reader(declaration.value).next();
  return text.kind == TokenKind::kString && trimmed(text.text).empty();
}

/// The test for a pseudo-element that a browser would draw, if there is one.
const SimpleSelector* drawn_pseudo_element(const Selector& selector, bool has_content) {
  for (const SimpleSelector& test : selector.compounds.back().tests) {
    if (test.kind != SimpleSelector::Kind::kNever) continue;
    const bool is_generated = test.name == "before" || test.name == "after";
    if (is_generated ? has_content
                     : test.name == "marker" || test.name == "first-letter" || test.name == "first-line")
      return &test;
  }
  return nullptr;
}

std::uint64_t bytes_of(const Selector& selector) {
  std::uint64_t bytes = 0;
  for (const CompoundSelector& compound : selector.compounds) {
    for (const SimpleSelector& test : compound.tests)
      bytes += sizeof test + test.name.size() + test.value.size();
  }
  return bytes;
}

}  // namespace

SelectorList pseudo_element_hosts(const StyleRule& rule,
                                  const std::function<bool(std::uint64_t bytes)>& pay) {
  const bool has_content = std::ranges::any_of(rule.declarations, sets_content) &&
                           !std::ranges::all_of(rule.declarations, is_part_of_clearfix);
  SelectorList hosts;
  for (const Selector& selector : *rule.selectors) {
    const SimpleSelector* pseudo = drawn_pseudo_element(selector, has_content);
    if (pseudo == nullptr) continue;
    if (!pay(bytes_of(selector))) break;
    const auto index = static_cast<std::size_t>(pseudo - selector.compounds.back().tests.data());
    hosts.emplace_back(selector).compounds.back().tests[index] = {SimpleSelector::Kind::kNamespace,
                                                                  "http://www.w3.org/1999/xhtml"};
    if (pseudo->name == "marker")
      hosts.back().compounds.back().tests.push_back({SimpleSelector::Kind::kType, "li"});
  }
  return hosts;
}

}  // namespace druse::css
