#include "css/pseudo_elements.h"

#include <algorithm>

#include "css/ascii.h"

namespace druse::css {
namespace {

bool sets_content(const Declaration& declaration) {
  return equals_ignoring_case(declaration.name, "content") &&
         !Reader(declaration.value).take_keyword("none normal");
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
  const bool has_content = std::ranges::any_of(rule.declarations, sets_content);
  SelectorList hosts;
  for (const Selector& selector : *rule.selectors) {
    const SimpleSelector* pseudo = drawn_pseudo_element(selector, has_content);
    if (pseudo == nullptr) continue;
    if (!pay(bytes_of(selector))) break;
    const auto index = static_cast<std::size_t>(pseudo - selector.compounds.back().tests.data());
    hosts.emplace_back(selector).compounds.back().tests[index] = {SimpleSelector::Kind::kNamespace,
                                                                  "http://www.w3.org/1999/xhtml"};
  }
  return hosts;
}

}  // namespace druse::css
