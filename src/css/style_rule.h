#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/allowance.h"
#include "css/condition.h"
#include "css/declaration.h"
#include "css/scope_rule.h"
#include "css/selector.h"
#include "druse/result.h"

namespace druse::css {

/// The positions of a cascade layer and its ancestors among their siblings, outermost first.
using LayerPath = std::vector<std::uint32_t>;

/// Later layers are stronger, and a layer's own rules are stronger than those of the layers inside it.
bool is_weaker(const LayerPath& a, const LayerPath& b);

struct StyleRule {
  std::shared_ptr<const SelectorList> selectors;
  std::vector<Declaration> declarations;
  LayerPath layer;
  const ScopeRule* scope = nullptr;
  /// For a rule that is not supported: what to say, in place of applying it, when an element matches.
  const Warning* unapplied = nullptr;
  bool from_user = false;
};

/// One selector of a rule.
struct RuleSelector {
  const StyleRule* rule;
  const Selector* selector;
  std::uint32_t rank = 0;  ///< Rises with the layer, and then with specificity.
};

/// The rules' selectors, from the weakest to the strongest. It leaves out those that never match, and those
/// whose declarations are all overridden under the same selector, so a sheet that is repeated costs an
/// element no more than one. Identities are below `identity_count`.
std::vector<RuleSelector> order_selectors(std::span<const StyleRule> rules, std::uint32_t identity_count,
                                          const SupportTest& supports, Allowance& steps);

}  // namespace druse::css
