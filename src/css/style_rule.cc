#include "css/style_rule.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <string_view>
#include <tuple>
#include <utility>

#include "css/element.h"

namespace druse::css {
namespace {

/// A value that may be invalid falls back on an earlier one. This many of them in a row hide the rest.
constexpr int kMostFallbacks = 16;

bool never_matches(const Selector& selector) {
  return std::ranges::any_of(selector.compounds, [](const CompoundSelector& compound) {
    return std::ranges::contains(compound.tests, SimpleSelector::Kind::kNever, &SimpleSelector::kind);
  });
}

/// Sees rules from the strongest to the weakest, and knows what they have set under each selector.
class OverrideTracker {
 public:
  OverrideTracker(const SupportTest& supports, Allowance& steps) : supports_(supports), steps_(steps) {}

  /// Whether the entry sets anything that those before it have left open.
  bool add(const RuleSelector& entry) {
    bool counts = false;
    for (const Declaration& declaration : std::views::reverse(entry.rule->declarations)) {
      if (!steps_.spend(2 + (declaration.name.size() + declaration.value.size()) / kBytesPerStep))
        return true;
      // Among important declarations, a later layer is the weaker.
      const std::uint32_t rank = declaration.important ? entry.rank + 1 : 0;
      Setting& setting = settings_[{entry.selector->identity, rank, declaration.name}];
      if (setting.count == kMostFallbacks || (setting.count != 0 && setting.value == declaration.value))
        continue;
      counts = true;
      steps_.spend(2 * kStepsPerMemory + declaration.value.size());
      setting = {declaration.value, supports_(declaration) ? kMostFallbacks : setting.count + 1};
    }
    return counts;
  }

 private:
  struct Setting {
    std::string_view value;
    int count = 0;
  };

  const SupportTest& supports_;
  Allowance& steps_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::string_view>, Setting> settings_;
};

}  // namespace

bool is_weaker(const LayerPath& a, const LayerPath& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a != a.end() && (in_b == b.end() || *in_a < *in_b);
}

std::vector<RuleSelector> order_selectors(std::span<const StyleRule> rules, std::uint32_t identity_count,
                                          const SupportTest& supports, Allowance& steps) {
  struct Use {
    const StyleRule* latest = nullptr;
    bool is_repeated = false;
  };
  std::vector<Use> uses(identity_count);
  std::vector<RuleSelector> entries;
  for (const StyleRule& rule : rules) {
    for (const Selector& selector : *rule.selectors) {
      Use& use = uses[selector.identity];
      if (use.latest == &rule || never_matches(selector)) continue;
      use = {&rule, use.latest != nullptr};
      entries.push_back({&rule, &selector});
    }
  }
  const auto ranks_lower = [](const RuleSelector& a, const RuleSelector& b) {
    if (a.rule->layer != b.rule->layer) return is_weaker(a.rule->layer, b.rule->layer);
    return a.selector->specificity < b.selector->specificity;
  };
  std::ranges::stable_sort(entries, ranks_lower);
  for (std::size_t index = 1; index < entries.size(); ++index)
    entries[index].rank = entries[index - 1].rank + (ranks_lower(entries[index - 1], entries[index]) ? 1 : 0);

  OverrideTracker tracker(supports, steps);
  for (RuleSelector& entry : std::views::reverse(entries)) {
    if (uses[entry.selector->identity].is_repeated && !tracker.add(entry)) entry.rule = nullptr;
  }
  std::erase_if(entries, [](const RuleSelector& entry) { return entry.rule == nullptr; });
  return entries;
}

}  // namespace druse::css
