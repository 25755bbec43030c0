#include "css/cascade.h"

#include <algorithm>

#include "css/ascii.h"

namespace druse::css {
namespace {

using Kind = SimpleSelector::Kind;

/// Later layers are stronger, and a layer's own rules are stronger than those of the layers inside it.
bool is_weaker(const LayerPath& a, const LayerPath& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a != a.end() && (in_b == b.end() || *in_a < *in_b);
}

const SimpleSelector* find_test(const CompoundSelector& compound, Kind kind) {
  const auto found = std::ranges::find(compound.tests, kind, &SimpleSelector::kind);
  return found != compound.tests.end() ? &*found : nullptr;
}

/// The nearest id or class that the selector asks of an ancestor.
const SimpleSelector* ancestor_test(const Selector& selector) {
  for (std::size_t index = selector.compounds.size() - 1; index > 0; --index) {
    const Combinator combinator = selector.compounds[index].combinator;
    if (combinator != Combinator::kDescendant && combinator != Combinator::kChild) continue;
    for (const Kind kind : {Kind::kId, Kind::kClass}) {
      if (const SimpleSelector* test = find_test(selector.compounds[index - 1], kind)) return test;
    }
  }
  return nullptr;
}

/// Visits what `by_id` and `by_class` hold for the element.
template <typename Map, typename Visit>
void visit_named(const Element& element, const Map& by_id, const Map& by_class, Allowance& steps,
                 const Visit& visit) {
  const auto look_up = [&](const Map& map, std::string_view name) {
    if (!steps.spend(1 + name.size() / kBytesPerStep)) return;
    if (const auto found = map.find(name); found != map.end()) visit(found->second);
  };
  if (!by_id.empty()) look_up(by_id, element.id().value_or(""));
  if (by_class.empty()) return;
  for (std::string_view classes = element.class_names(); !classes.empty() && !steps.exhausted();) {
    look_up(by_class, take_word(classes));
  }
}

void append(std::span<const Declaration> block, bool important,
            std::vector<const Declaration*>& declarations) {
  for (const Declaration& declaration : block) {
    if (declaration.important == important) declarations.push_back(&declaration);
  }
}

}  // namespace

Cascade::Cascade(const Stylesheet& sheet, Allowance& steps)
    : steps_(steps), matcher_(steps), first_rule_(sheet.rules().data()), strongest_(sheet.rules().size()) {
  for (const StyleRule& rule : sheet.rules()) {
    for (const Selector& selector : *rule.selectors) entries_.push_back({&rule, &selector});
  }
  std::ranges::stable_sort(entries_, [](const Entry& a, const Entry& b) {
    if (a.rule->layer != b.rule->layer) return is_weaker(a.rule->layer, b.rule->layer);
    return a.selector->specificity < b.selector->specificity;
  });
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    const Selector& selector = *entries_[index].selector;
    Bucket& bucket = bucket_for(selector.compounds.back());
    if (const SimpleSelector* test = ancestor_test(selector)) {
      (test->kind == Kind::kId ? bucket.under_id : bucket.under_class)[test->name].push_back(index);
    } else {
      bucket.anywhere.push_back(index);
    }
  }
}

Cascade::Bucket& Cascade::bucket_for(const CompoundSelector& subject) {
  if (const SimpleSelector* test = find_test(subject, Kind::kId)) return by_id_[test->name];
  if (const SimpleSelector* test = find_test(subject, Kind::kClass)) return by_class_[test->name];
  for (const SimpleSelector& test : subject.tests) {
    if (test.kind == Kind::kAttribute && test.comparison == '=' && !test.ignores_case &&
        !test.any_namespace) {
      return by_attribute_[test.name][test.value];
    }
  }
  if (const SimpleSelector* test = find_test(subject, Kind::kType)) return by_type_[test->name];
  return universal_;
}

void Cascade::collect(const Element& element, const Element* tree_root,
                      std::span<const Declaration> inline_style,
                      std::vector<const Declaration*>& declarations) {
  matched_.clear();
  matcher_.set_tree_root(tree_root);
  if (!entries_.empty()) gather(element);
  for (const std::uint32_t index : matched_) append(entries_[index].rule->declarations, false, declarations);
  append(inline_style, false, declarations);
  append_important(false, declarations);
  append(inline_style, true, declarations);
  append_important(true, declarations);
}

/// Among important declarations the order of layers is reversed.
void Cascade::append_important(bool from_user, std::vector<const Declaration*>& declarations) const {
  for (std::size_t end = matched_.size(); end > 0;) {
    const LayerPath& layer = entries_[matched_[end - 1]].rule->layer;
    std::size_t start = end - 1;
    while (start > 0 && entries_[matched_[start - 1]].rule->layer == layer) --start;
    for (const std::uint32_t index : std::span(matched_).subspan(start, end - start)) {
      const StyleRule& rule = *entries_[index].rule;
      if (rule.from_user == from_user) append(rule.declarations, true, declarations);
    }
    end = start;
  }
}

void Cascade::gather(const Element& element) {
  gather_from(universal_, element);
  visit_named(element, by_id_, by_class_, steps_,
              [&](const Bucket& bucket) { gather_from(bucket, element); });
  if (const auto found = by_type_.find(element.local_name()); found != by_type_.end()) {
    gather_from(found->second, element);
  }
  steps_.spend(by_attribute_.size());
  for (const auto& [name, by_value] : by_attribute_) {
    const std::optional<std::string_view> value = element.attribute_by_key(name);
    if (!value) continue;
    if (const auto found = by_value.find(*value); found != by_value.end())
      gather_from(found->second, element);
  }
  std::ranges::sort(matched_);
  matched_.erase(std::ranges::unique(matched_).begin(), matched_.end());
  std::erase_if(matched_,
                [&](std::uint32_t index) { return !matcher_.matches(*entries_[index].selector, element); });

  // A rule applies once, however many of its selectors match.
  const auto strongest = [&](std::uint32_t index) -> std::uint32_t& {
    return strongest_[static_cast<std::size_t>(entries_[index].rule - first_rule_)];
  };
  for (const std::uint32_t index : matched_) strongest(index) = index;
  std::erase_if(matched_, [&](std::uint32_t index) { return strongest(index) != index; });
}

void Cascade::gather_from(const Bucket& bucket, const Element& element) {
  const auto add = [&](const Entries& entries) {
    if (steps_.spend(entries.size())) matched_.insert(matched_.end(), entries.begin(), entries.end());
  };
  add(bucket.anywhere);
  if (bucket.under_id.empty() && bucket.under_class.empty()) return;
  for (const Element* ancestor = element.parent(); ancestor != nullptr && steps_.spend(1);
       ancestor = ancestor->parent()) {
    visit_named(*ancestor, bucket.under_id, bucket.under_class, steps_, add);
  }
}

}  // namespace druse::css
