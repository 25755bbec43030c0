#include "css/rule_index.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace druse::css {
namespace {

using Kind = SimpleSelector::Kind;
using Clue = RuleIndex::Clue;
using Relation = RuleIndex::Relation;

/// Every element has it.
constexpr Key kUniversalKey = 0;
/// Nested rules can name their parents exponentially often.
constexpr int kMostTestsForClues = 64;

/// The same for tests that count the same siblings with the same period.
Key way_of_counting(const SimpleSelector& test) {
  const Key siblings = combine(std::hash<const void*>{}(test.arguments.get()), std::to_underlying(test.kind));
  return combine(combine(siblings, test.from_end ? 1 : 0), static_cast<std::uint64_t>(std::abs(test.step)));
}

Key position_key(const SimpleSelector& test, std::int64_t position) {
  const std::int64_t period = std::abs(test.step);
  return combine(way_of_counting(test),
                 static_cast<std::uint64_t>(period != 0 ? (position % period + period) % period : position));
}

Key scope_root_key(const Element* root) { return combine(std::hash<const void*>{}(root), 1); }

/// What it costs to read such a key of every element, in selectors that could be tested instead.
std::uint32_t reading_cost(const Clue& clue) {
  if (clue.kind == Clue::Kind::kScopeRoot) return 0;
  const SimpleSelector& test = *clue.test;
  if (clue.kind == Clue::Kind::kPosition) return test.arguments ? 32 : 2 * kMostWalkedSiblings;
  if (clue.kind == Clue::Kind::kValue) return test.comparison == '*' ? 32 : 1;
  return test.kind == Kind::kId || test.kind == Kind::kClass ? 0 : 2;
}

class ClueFinder {
 public:
  /// They last until the next call.
  std::span<const Clue> find(const RuleSelector& entry) {
    clues_.clear();
    tests_left_ = kMostTestsForClues;
    is_scoped_ = entry.rule->scope != nullptr;
    add(*entry.selector, Relation::kSelf);
    for (const ScopeRule* scope = entry.rule->scope; scope != nullptr; scope = scope->outer) {
      if (!scope->start) {
        clues_.push_back({Relation::kAncestor, Clue::Kind::kScopeRoot, scope_root_key(scope->implicit_root)});
      } else if (scope->start->size() == 1) {
        add(scope->start->front(), Relation::kAncestor);
      }
    }
    return clues_;
  }

 private:
  void add(const Selector& selector, Relation relation) {
    for (std::size_t index = selector.compounds.size(); index-- > 0;) {
      const CompoundSelector& compound = selector.compounds[index];
      for (const SimpleSelector& test : compound.tests) {
        tests_left_ -= static_cast<std::int64_t>(1 + (test.name.size() + test.value.size()) / kBytesPerStep);
        if (tests_left_ < 0) return;
        add(test, relation);
      }
      const bool is_next = compound.combinator == Combinator::kNextSibling && relation == Relation::kSelf;
      relation = is_next ? Relation::kPrevious : Relation::kOther;
      if (!is_sibling(compound.combinator)) relation = Relation::kAncestor;
    }
  }

  void add(const SimpleSelector& test, Relation relation) {
    if ((test.kind == Kind::kIs || test.kind == Kind::kNthChild) && test.arguments &&
        test.arguments->size() == 1)
      add(test.arguments->front(), relation);
    if (relation == Relation::kOther) return;
    if (const std::optional<Key> key = name_key(test))
      clues_.push_back({relation, Clue::Kind::kName, *key, &test});
    if (const std::optional<Key> key = value_key(test))
      clues_.push_back({relation, Clue::Kind::kValue, *key, &test});
    // Which siblings count may depend on the scoping root, which is not known yet.
    if ((test.kind == Kind::kNthChild || test.kind == Kind::kNthOfType) && !(is_scoped_ && test.arguments))
      clues_.push_back({relation, Clue::Kind::kPosition, position_key(test, test.offset), &test});
  }

  std::vector<Clue> clues_;
  std::int64_t tests_left_ = 0;
  bool is_scoped_ = false;
};

Key related_key(const Clue& clue) { return combine(clue.key, std::to_underlying(clue.relation)); }

Key inner_key(Key outer, std::size_t relation, Key key) { return combine(combine(outer, relation + 1), key); }

}  // namespace

RuleIndex::RuleIndex(std::span<const RuleSelector> selectors) {
  ClueFinder finder;
  std::unordered_map<Key, std::uint32_t> counts;
  for (const RuleSelector& entry : selectors) {
    for (const Clue& clue : finder.find(entry)) ++counts[related_key(clue)];
  }
  for (std::uint32_t index = 0; index < selectors.size(); ++index) {
    const std::span<const Clue> clues = finder.find(selectors[index]);
    // The rarest of those that are accepted, and that are worth reading to rule out `rivals` selectors.
    const auto choose = [&](std::size_t rivals, const auto& accepts) {
      const Clue* best = nullptr;
      std::uint32_t best_cost = 0;
      for (const Clue& clue : clues) {
        const std::uint32_t cost = counts[related_key(clue)] + reading_cost(clue);
        if (reading_cost(clue) >= rivals || !accepts(clue) || (best != nullptr && cost >= best_cost))
          continue;
        best = &clue;
        best_cost = cost;
      }
      if (best != nullptr) sources_[std::to_underlying(best->relation)].want(*best);
      return best;
    };
    const Clue* outer = choose(std::max<std::size_t>(selectors.size(), 3),
                               [](const Clue& clue) { return clue.relation == Relation::kSelf; });
    const std::size_t rivals = outer != nullptr ? counts[related_key(*outer)] : selectors.size();
    const Clue* inner = choose(rivals, [&](const Clue& clue) {
      return clue.relation != Relation::kSelf || (&clue != outer && rivals > 1);
    });
    Key key = outer != nullptr ? outer->key : kUniversalKey;
    if (inner != nullptr) {
      const std::size_t relation = std::to_underlying(inner->relation);
      buckets_[key].has_inner[relation] = true;
      key = inner_key(key, relation, inner->key);
    }
    buckets_[key].selectors.push_back(index);
  }
}

void RuleIndex::Source::want(const Clue& clue) {
  switch (clue.kind) {
    case Clue::Kind::kName: return reader.want_name(*clue.test);
    case Clue::Kind::kValue: return reader.want_value(*clue.test);
    case Clue::Kind::kScopeRoot: has_scope_roots = true; return;
    case Clue::Kind::kPosition:
      if (ways.insert(way_of_counting(*clue.test)).second) positions.push_back(clue.test);
  }
}

void RuleIndex::Source::read(const Element& element, Matcher& matcher, Allowance& steps) {
  reader.read(element, steps, keys);
  if (has_scope_roots) keys.push_back(scope_root_key(&element));
  for (const SimpleSelector* test : positions) {
    if (!steps.spend(1)) return;
    const SiblingPosition position = matcher.position(*test, element);
    keys.push_back(position_key(*test, test->from_end ? position.from_end : position.from_start));
  }
}

void RuleIndex::find(const Element& element, Matcher& matcher, Allowance& steps,
                     std::vector<std::uint32_t>& found) {
  std::array<bool, kRelations> is_read = {};
  const auto keys_of = [&](std::size_t relation) -> const std::vector<Key>& {
    Source& source = sources_[relation];
    if (std::exchange(is_read[relation], true)) return source.keys;
    source.keys.clear();
    const bool ascends = relation == std::to_underlying(Relation::kAncestor);
    const bool is_previous = relation == std::to_underlying(Relation::kPrevious);
    for (const Element* other = is_previous ? element.previous_sibling() : &element; other != nullptr;
         other = ascends && steps.spend(1) ? other->parent() : nullptr) {
      source.read(*other, matcher, steps);
    }
    return source.keys;
  };
  const auto take = [&](Key key) -> const Bucket* {
    const auto entry = buckets_.find(key);
    if (entry == buckets_.end() || !steps.spend(entry->second.selectors.size())) return nullptr;
    found.insert(found.end(), entry->second.selectors.begin(), entry->second.selectors.end());
    return &entry->second;
  };
  const auto visit = [&](Key outer) {
    const Bucket* bucket = take(outer);
    for (std::size_t relation = 0; bucket != nullptr && relation < kRelations; ++relation) {
      if (!bucket->has_inner[relation] || !steps.spend(keys_of(relation).size())) continue;
      for (const Key key : keys_of(relation)) take(inner_key(outer, relation, key));
    }
  };
  visit(kUniversalKey);
  for (const Key key : keys_of(std::to_underlying(Relation::kSelf))) visit(key);
}

}  // namespace druse::css
