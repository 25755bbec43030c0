#include "css/tree_index.h"

#include <limits>

namespace druse::css {

TreeIndex::TreeIndex(std::span<const std::shared_ptr<const SelectorList>> relative_lists) {
  for (const auto& list : relative_lists) {
    for (const Selector& selector : *list) {
      for (const SimpleSelector& test : selector.compounds.back().tests) {
        const std::optional<Key> key = name_key(test);
        if (!key) continue;
        reader_.want_name(test);
        by_key_.try_emplace(*key);
      }
    }
  }
}

SiblingPosition TreeIndex::position(const Element& element, bool of_type, Allowance& steps) {
  const Element* parent = element.parent();
  if (parent == nullptr) return {1, 1};
  const auto [entry, added] = counts_.try_emplace(parent);
  ChildCounts& counts = entry->second;
  if (added) {
    for (const Element* child = parent->first_child(); child != nullptr; child = child->next_sibling())
      count(*child, counts);
    steps.spend(kStepsPerMemory * static_cast<std::uint64_t>(counts.all));
  }
  const Ordinals ordinals = ordinals_[&element];
  if (of_type) return {ordinals.of_type, counts.by_type[element.local_name()] + 1 - ordinals.of_type};
  return {ordinals.child, counts.all + 1 - ordinals.child};
}

void TreeIndex::count(const Element& child, ChildCounts& counts) {
  ordinals_[&child] = {++counts.all, ++counts.by_type[child.local_name()]};
}

const TreeIndex::Elements* TreeIndex::candidates(const CompoundSelector& subject, const Element& any,
                                                 Allowance& steps) {
  if (by_key_.empty()) return nullptr;
  if (!std::exchange(is_filed_, true)) {
    const Element* root = &any;
    while (root->parent() != nullptr) root = root->parent();
    for (const Element* element = root; element != nullptr; element = following(*element, *root)) {
      file(*element, true);
      steps.spend(1 + keys_.size());
    }
  }
  const Elements* fewest = nullptr;
  steps.spend(subject.tests.size());
  for (const SimpleSelector& test : subject.tests) {
    const std::optional<Key> key = name_key(test);
    const auto found = key ? by_key_.find(*key) : by_key_.end();
    if (found != by_key_.end() && (fewest == nullptr || found->second.size() < fewest->size()))
      fewest = &found->second;
  }
  return fewest;
}

void TreeIndex::file(const Element& element, bool present) {
  if (!is_filed_) return;
  // It is never left half done. Names take time in proportion to the element's text.
  Allowance unlimited(std::numeric_limits<std::uint64_t>::max());
  keys_.clear();
  reader_.read(element, unlimited, keys_);
  for (const Key key : keys_) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) continue;
    if (present) {
      found->second.insert(&element);
    } else {
      found->second.erase(&element);
    }
  }
}

void TreeIndex::forget_subtree(const Element& top) {
  if (const auto found = counts_.find(top.parent()); found != counts_.end()) {
    --found->second.all;
    --found->second.by_type[top.local_name()];
    if (top.next_sibling() != nullptr) counts_.erase(found);
  }
  for (const Element* element = &top; element != nullptr; element = following(*element, top)) {
    counts_.erase(element);
    ordinals_.erase(element);
    file(*element, false);
  }
}

void TreeIndex::learn_subtree(const Element& top) {
  if (const auto found = counts_.find(top.parent()); found != counts_.end()) {
    count(top, found->second);
    if (top.next_sibling() != nullptr) counts_.erase(found);
  }
  for (const Element* element = &top; element != nullptr; element = following(*element, top))
    file(*element, true);
}

}  // namespace druse::css
