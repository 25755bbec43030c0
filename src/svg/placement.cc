#include "svg/placement.h"

#include "scene/components.h"
#include "svg/dom/dom.h"

namespace druse::svg {

Placement& Placements::of(const Element& element) {
  if (element.index() >= by_element_.size()) by_element_.resize(element.dom().capacity());
  return by_element_[element.index()];
}

const Placement& Placements::of(const Element& element) const {
  static constexpr Placement kNowhere;
  return element.index() < by_element_.size() ? by_element_[element.index()] : kNowhere;
}

const Origin* Placements::origin(Node node) const {
  const std::uint32_t index = scene::index_of(node);
  return node && index < by_node_.size() && by_node_[index].node == node ? &by_node_[index] : nullptr;
}

void Placements::add(const Origin& origin) {
  const std::size_t index = scene::index_of(origin.node);
  if (index >= by_node_.size()) by_node_.resize(index + 1);
  by_node_[index] = origin;
  if (!origin.instanced) of(*origin.element).node = origin.node;
}

void Placements::replace(Node old, Node fresh) {
  const Origin* const known = origin(fresh);
  if (known == nullptr) {
    if (origin(old) != nullptr) by_node_[scene::index_of(old)] = {};
    return;
  }
  const Origin made = *known;
  if (!made.instanced && of(*made.element).content == fresh) of(*made.element).content = old;
  const Node own = made.instanced ? Node{} : of(*made.element).node;
  add({old, made.element, made.instanced});
  // A viewport's content is a node beside the element's own.
  if (!made.instanced && own != fresh) of(*made.element).node = own;
}

}  // namespace druse::svg
