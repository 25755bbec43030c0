#include "svg/placement.h"

#include <algorithm>
#include <utility>

#include "scene/components.h"
#include "svg/dom/dom.h"

namespace druse::svg {
namespace {

constexpr Placement kNowhere;

bool has_site(const Origin& origin) { return !origin.instanced || origin.use != nullptr; }

}  // namespace

Placement& Placements::of(const Element& element) {
  if (element.index() >= by_element_.size()) by_element_.resize(element.dom().capacity());
  return by_element_[element.index()];
}

const Placement& Placements::of(const Element& element) const {
  return element.index() < by_element_.size() ? by_element_[element.index()] : kNowhere;
}

Placement& Placements::of(Site site) {
  return site.use != nullptr ? copies_.at(site.use).placements[site.element] : of(*site.element);
}

const Placement& Placements::of(Site site) const {
  if (site.use == nullptr) return of(*site.element);
  const auto copy = copies_.find(site.use);
  if (copy == copies_.end()) return kNowhere;
  const auto found = copy->second.placements.find(site.element);
  return found != copy->second.placements.end() ? found->second : kNowhere;
}

void Placements::erase(Site site) {
  if (site.use != nullptr) {
    copies_.at(site.use).placements.erase(site.element);
    return;
  }
  of(*site.element) = {};
  if (site.element->tag() == Tag::kUse) copies_.erase(site.element);
}

const Element* Placements::copy_target(const Element& use) const {
  const auto found = copies_.find(&use);
  return found != copies_.end() ? found->second.target : nullptr;
}

const Origin* Placements::origin(Node node) const {
  const std::uint32_t index = scene::index_of(node);
  return node && index < by_node_.size() && by_node_[index].node == node ? &by_node_[index] : nullptr;
}

void Placements::add(const Origin& origin) {
  const std::size_t index = scene::index_of(origin.node);
  if (by_node_.empty()) by_node_.reserve(origin.element->dom().capacity());
  if (index >= by_node_.size()) by_node_.resize(index + 1);
  by_node_[index] = origin;
  if (has_site(origin)) of(Site{origin.element, origin.use}).node = origin.node;
}

const Definition* Placements::definition(Node node) const {
  const std::uint32_t index = scene::index_of(node);
  return node && index < definitions_.size() && definitions_[index].node == node ? &definitions_[index]
                                                                                 : nullptr;
}

void Placements::define(Definition definition) {
  if (!definition.node) return;
  const std::size_t index = scene::index_of(definition.node);
  if (index >= definitions_.size()) definitions_.resize(index + 1);
  definitions_[index] = std::move(definition);
}

void Placements::replace(Node old, Node fresh) {
  if (const Definition* defined = definition(fresh)) {
    define({old, defined->element, defined->written});
  } else if (definition(old) != nullptr) {
    definitions_[scene::index_of(old)] = {};
  }
  const Origin* const known = origin(fresh);
  if (known == nullptr) {
    if (origin(old) != nullptr) by_node_[scene::index_of(old)] = {};
    return;
  }
  Origin made = *known;
  made.node = old;
  by_node_.resize(std::max<std::size_t>(by_node_.size(), scene::index_of(old) + 1));
  by_node_[scene::index_of(old)] = made;
  if (!has_site(made)) return;
  // A viewport's content is a node beside the element's own.
  Placement& placement = of(Site{made.element, made.use});
  if (placement.content == fresh) placement.content = old;
  if (placement.node == fresh) placement.node = old;
}

}  // namespace druse::svg
